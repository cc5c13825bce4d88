package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.report.HistoryFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each check is the one that sees its fault in a recorded history, so a check that does nothing fails here at once. */
class RecordedFaultsTest {
    static final Path HISTORIES =
            Path.of(System.getProperty("mcprace.root"), "suites/report/src/test/resources/histories");

    static Stream<Check> checks() {
        return Stream.concat(Checks.ALL.stream(), ClientChecks.ALL.stream())
                .collect(Collectors.toMap(Object::getClass, check -> check, (one, same) -> one))
                .values()
                .stream();
    }

    /** The file is named after the check and the rule. */
    @ParameterizedTest
    @MethodSource("checks")
    void seesItsRecordedFault(Check check) throws IOException {
        String prefix = check.getClass().getSimpleName() + ".";
        try (Stream<Path> all = Files.list(HISTORIES)) {
            assertThat(all.filter(file -> file.getFileName().toString().startsWith(prefix)))
                    .isNotEmpty()
                    .allSatisfy(file -> {
                        Rule rule = Rule.byId(file.getFileName()
                                .toString()
                                .substring(prefix.length())
                                .replace(".jsonl", "")
                                .replaceFirst("-", "/"));
                        Evidence evidence = HistoryFile.read(file);

                        assertThat(check.judge(evidence).suspicions().stream().map(Suspicion::rule))
                                .contains(rule);
                        assertThat(Checks.judge(evidence).suspicions())
                                .extracting(Suspicion::rule)
                                .contains(rule);
                    });
        }
    }
}
