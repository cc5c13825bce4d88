package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.check.Cast;
import dev.mcprace.check.Rule;
import dev.mcprace.report.FindingFile;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Files of every released format version, which every later release must open. Never edit them. */
class StoredFormatsTest {
    private static final Path VERSION_1 = Fixtures.ROOT.resolve("suites/cli/src/test/resources/formats/1");

    @Test
    void aVersion1FindingOpensWhole() {
        FindingFile finding = FindingFile.read(VERSION_1.resolve("finding.json"));

        assertThat(finding.rule()).isEqualTo(Rule.LOST_UPDATE);
        assertThat(finding.target().env()).containsEntry("MEMORY_FILE_PATH", "{dir}/memory.jsonl");
        assertThat(Cast.of(finding.scenario()).burst()).hasSize(2);
    }

    @Test
    void aVersion1HistoryIsJudgedAsItWas() {
        assertThat(Fixtures.mcprace("check", VERSION_1.resolve("history.jsonl")).out())
                .endsWith(": not-linearizable\n");
    }
}
