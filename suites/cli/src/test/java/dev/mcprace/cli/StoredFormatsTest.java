package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.check.Rule;
import dev.mcprace.report.BaselineFile;
import dev.mcprace.report.CorpusFolder;
import dev.mcprace.report.FindingFile;
import dev.mcprace.report.HistoryFile;
import dev.mcprace.report.Stored;
import dev.mcprace.report.StoredReport;
import dev.mcprace.scenario.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files of every released format version, which every later release must open. Never edit them. */
class StoredFormatsTest {
    static final Path VERSION_1 = Fixtures.ROOT.resolve("suites/cli/src/test/resources/formats/1");
    private static final Path VERSION_2 = VERSION_1.resolveSibling("2");

    @Test
    void aVersion1FindingOpensWhole() {
        FindingFile finding = FindingFile.read(VERSION_1.resolve("finding.json"));

        assertThat(finding.rule()).isEqualTo(Rule.LOST_UPDATE);
        assertThat(finding.target().env()).containsEntry("MEMORY_FILE_PATH", "{dir}/memory.jsonl");
        assertThat(finding.scenario().burst()).hasSize(2);
    }

    @Test
    void aVersion1HistoryIsJudgedAsItWas() {
        assertThat(Fixtures.mcprace("check", VERSION_1.resolve("history.jsonl")).out())
                .endsWith(": not-linearizable\n");
    }

    @Test
    void aVersion1ClientFindingOpensWhole() {
        FindingFile finding = FindingFile.read(VERSION_1.resolve("client-finding.json"));

        assertThat(finding.rule()).isEqualTo(Rule.REQUEST_AS_REPLY);
        assertThat(finding.scenario().steps()).hasAtLeastOneElementOfType(Step.Serve.class);
    }

    @Test
    void aVersion1ReportMergesAndItsBaselineStillKnowsIt(@TempDir Path out) {
        CampaignResult outcome = new StoredReport(VERSION_1.resolve("report")).result();

        assertThat(BaselineFile.read(VERSION_1.resolve("baseline.json"))
                        .knows(outcome.findings().get(0).smallest()))
                .isTrue();
        assertThat(Fixtures.mcprace("merge", "--out", out, VERSION_1.resolve("report"))
                        .out())
                .contains("KNOWN state/lost-update", "create_entities");
    }

    @Test
    void aVersion1CorpusEntryAndConfigurationOpen() {
        assertThat(CorpusFolder.read(VERSION_1.resolve("corpus-entry.json"))
                        .scenario()
                        .calls())
                .isNotEmpty();
        assertThat(new Configuration(VERSION_1.resolve("mcprace.yaml")).hints().masks())
                .contains("revision");
    }

    @Test
    void version2FilesOpenWhole() {
        assertThat(FindingFile.read(VERSION_2.resolve("report/findings/state-lost-update-1.json"))
                        .scenario()
                        .burst())
                .hasSize(2);
        assertThat(FindingFile.read(VERSION_2.resolve("client-finding.json"))
                        .scenario()
                        .testsClient())
                .isTrue();
        assertThat(CorpusFolder.read(VERSION_2.resolve("corpus-entry.json"))
                        .scenario()
                        .calls())
                .isNotEmpty();
        assertThat(BaselineFile.read(VERSION_2.resolve("baseline.json")).gaps()).contains("probe state");
        assertThat(Fixtures.mcprace("check", VERSION_2.resolve("report/histories/state-lost-update-1.jsonl"))
                        .out())
                .endsWith(": not-linearizable\n");
    }

    @Test
    void aReportWithDutiesAndAModelMerges(@TempDir Path out) {
        assertThat(Fixtures.mcprace("merge", "--out", out, VERSION_2.resolve("report"))
                        .out())
                .contains("ERROR state/lost-update", "of 2 write tools");
        assertThat(new StoredReport(out).result().model().writers()).isNotEmpty();
    }

    @Test
    void aNewerVersionIsRefusedByName(@TempDir Path folder) throws IOException {
        Map<String, Consumer<Path>> readers = Map.of(
                "finding.json",
                FindingFile::read,
                "history.jsonl",
                HistoryFile::read,
                "baseline.json",
                BaselineFile::read,
                "corpus-entry.json",
                CorpusFolder::read,
                "report/report.json",
                StoredReport::new,
                "mcprace.yaml",
                Configuration::new);
        for (Map.Entry<String, Consumer<Path>> reader : readers.entrySet()) {
            Path newer = Files.writeString(
                    folder.resolve("newer"),
                    Stored.text(VERSION_1.resolve(reader.getKey())).replaceFirst("(formatVersion\"? ?: ?)1", "$199"));

            assertThatThrownBy(() -> reader.getValue().accept(newer))
                    .hasMessageContaining("format version 99")
                    .hasMessageContaining("Upgrade mcprace");
        }
    }
}
