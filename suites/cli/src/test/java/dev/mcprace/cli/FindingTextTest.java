package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.check.Rule;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.TerminalReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The findings that published servers give most. Write the files anew with {@code UPDATE_DOCS=1}, and read the difference. */
class FindingTextTest {
    private static final Path GOLDEN = Fixtures.ROOT.resolve("suites/cli/src/test/resources/golden/findings");

    @ParameterizedTest
    @CsvSource({
        "state/lost-update, state, --fault lost-update",
        "state/duplicate, state, --fault check-then-insert",
        "state/not-linearizable, state, --fault unlocked-sum",
        "state/error-under-overlap, state, --fault fails-under-overlap",
        "state/two-processes, state, --fault process-lock-only",
        "artifact/unparsable, state, --fault torn-file",
        "artifact/diverged, state, --fault unlocked-project",
        "reply/wrong-caller, mixed, --fault shared-serializer",
        "liveness/exit, cancel, --fault crash-after-cancel",
        "liveness/lost-reply, mixed, --fault lock-order"
    })
    void fitsAScreen(String rule, String suite, String fixture) throws IOException {
        CampaignResult result = Fixtures.searchFor(Rule.byId(rule), Fixtures.settings(fixture, suite, null, 100, 3));
        List<Path> files = result.findings().stream()
                .map(found ->
                        Path.of("reports/mcprace/findings", found.rule().id().replace('/', '-') + "-1.json"))
                .toList();
        String printed = TerminalReport.render(
                result, files, new Secrets(result.settings().target()));
        String finding = Pattern.compile("(?ms)^\\w+ " + rule + " .*?mcprace replay [^\n]*\n")
                .matcher(printed)
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(printed))
                .group();
        Path golden = GOLDEN.resolve(rule.replace('/', '-') + ".txt");
        if (System.getenv("UPDATE_DOCS") != null) {
            Files.createDirectories(GOLDEN);
            Files.writeString(golden, finding);
        }

        assertThat(golden).hasContent(finding);
        assertThat(finding.lines()).hasSizeLessThanOrEqualTo(25).allMatch(line -> line.length() <= 80);
        assertThat(finding).doesNotContain("zq");
    }
}
