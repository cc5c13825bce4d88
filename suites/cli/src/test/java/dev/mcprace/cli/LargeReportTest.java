package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.check.Evidence;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.report.HistoryFile;
import dev.mcprace.report.ReplayLine;
import dev.mcprace.report.ReportFolder;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.StoredReport;
import dev.mcprace.wire.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The verdict is written first, and histories of megabytes only while there is time. */
class LargeReportTest {
    private static final CampaignResult SMALL =
            new StoredReport(StoredFormatsTest.VERSION_1.resolveSibling("2/report")).result();
    private static final CampaignResult LARGE = withLargeReplies();
    private static final String HISTORY = "histories/state-lost-update-1.jsonl";

    @TempDir
    Path out;

    private static CampaignResult withLargeReplies() {
        Counterexample small = SMALL.findings().get(0).smallest();
        History history = new History(small.evidence().history().events().stream()
                .map(event -> event instanceof Event.Received got
                        ? new Event.Received(got.at(), got.connection(), got.stream(), padded(got.frame()), null)
                        : event)
                .toList());
        Interim interim = new Interim();
        interim.confirmed(new Counterexample(
                small.suspicion(),
                Evidence.of(small.scenario(), history, small.evidence().profiles())));
        return interim.result(SMALL.settings(), 0);
    }

    private static Frame padded(Frame frame) {
        return Frame.of(
                frame.text().replace("\"result\":{", "\"result\":{\"pad\":\"" + "word ".repeat(100_000) + "\","));
    }

    private ReportFolder folder(BooleanSupplier outOfTime) {
        return new ReportFolder(out, new Secrets(SMALL.settings().target()), ReplayLine.PLAIN, outOfTime);
    }

    @Test
    void withTimeTheHistoryIsWhole() {
        folder(() -> false).write(LARGE);

        assertThat(HistoryFile.readWhole(out.resolve(HISTORY)).history().events())
                .hasSameSizeAs(
                        LARGE.findings().get(0).smallest().evidence().history().events());
        assertThat(out.resolve(HISTORY).toFile().length()).isGreaterThan(1_000_000);
    }

    @Test
    void whenTimeRunsOutHalfWayTheVerdictStandsAndNoFileIsHalfWritten(@TempDir Path merged) throws IOException {
        AtomicInteger asked = new AtomicInteger();
        folder(() -> {
                    assertThat(Fixtures.report(out).path("verdict").asText()).isEqualTo("fail");
                    return asked.incrementAndGet() > 3;
                })
                .write(LARGE);

        assertThat(asked).hasValueGreaterThan(3);
        try (Stream<Path> files = Files.walk(out)) {
            assertThat(files).allSatisfy(file -> {
                assertThat(file.toString()).doesNotEndWith(".tmp");
                assertThat(Files.size(file)).isLessThan(200_000);
            });
        }
        assertThat(Json.elements(Fixtures.report(out).path("files")))
                .allSatisfy(name -> assertThat(out.resolve(name.asText())).exists());
        assertThat(Fixtures.mcprace("merge", "--out", merged, out).out()).contains("ERROR state/lost-update");
        for (Path report : List.of(out, merged)) {
            assertThat(Fixtures.mcprace("check", report.resolve(HISTORY)).err()).contains("is abridged");
        }
    }

    @Test
    void anInterimReportGivesWayToTheRunsOwnAndNeverReplacesIt() {
        ReportFolder folder = folder(() -> true);

        folder.writeInterim(new Interim().result(SMALL.settings(), 0));
        assertThat(Fixtures.report(out).path("verdict").asText()).isEqualTo("inconclusive");
        folder.writeInterim(LARGE);
        assertThat(Fixtures.report(out).path("verdict").asText()).isEqualTo("fail");
        folder.write(SMALL);
        folder.writeInterim(LARGE);
        assertThat(Fixtures.report(out).path("server").asText()).isEqualTo(SMALL.server());
    }
}
