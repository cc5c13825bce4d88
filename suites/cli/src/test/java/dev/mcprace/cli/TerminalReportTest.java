package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a run prints, to the letter. Write the files anew with {@code UPDATE_DOCS=1}, and read the difference. */
class TerminalReportTest {
    private static final Path GOLDEN = Fixtures.ROOT.resolve("suites/cli/src/test/resources/golden");

    @TempDir
    Path out;

    private String printed(String options, String fixture) {

        return Fixtures.mcprace("run", "--seed", 1, "--out", out, List.of(options.split(" ")), Fixtures.words(fixture))
                .out()
                .replace(out.toString(), "reports");
    }

    @ParameterizedTest
    @CsvSource({
        "pass, --revision 2025-11-25, --twin lost-update",
        "lost-update, --allow-writes --suite state --fail-fast, --fault lost-update",
        "wrong-caller, --suite mixed --fail-fast, http --fault shared-buffer",
        "stays-broken, --allow-writes --suite state --fail-fast, --generated fault=token-spent-twice",
        "warning, --allow-writes --suite state --time 5s, --generated awkward:occ:saved",
        "inconclusive, --revision 2025-11-25 --skip-tool list_notes, --generated awkward:plain"
    })
    void printsWhatItDid(String name, String options, String fixture) throws IOException {
        String printed = printed(options, fixture);
        if (System.getenv("UPDATE_DOCS") != null) {
            Files.writeString(Files.createDirectories(GOLDEN).resolve(name + ".txt"), printed);
        }

        assertThat(GOLDEN.resolve(name + ".txt")).hasContent(printed);
    }
}
