package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Folders;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Gap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pass needs its duties done, and a run that leaves some says which, why, and how to go on. */
class DutiesTest {
    private static final String NOTES = "--twin lost-update";

    @TempDir
    Path out;

    private Fixtures.Result run(String fixture, Object... options) {
        // A saved model would leave a short run more time.
        Folders.delete(out.resolve("mcprace-model.json"));
        return Fixtures.mcprace(
                "run",
                "--allow-writes",
                "--suite",
                "state",
                "--seed",
                1,
                "--out",
                out,
                List.of(options),
                Fixtures.words(fixture));
    }

    private JsonNode coverage() {
        return Fixtures.report(out).path("coverage");
    }

    @Test
    void withNoTimeARunEndsWhenItsDutiesAreDoneAndEveryReportSaysHowMany() throws IOException {
        Fixtures.Result result = run(NOTES);
        long pairs = coverage().path("pairsDue").asLong();
        String figures = "raced 2 of 2 write tools, " + pairs + " of " + pairs + " conflicting pairs";

        assertThat(result.code()).as(result.out()).isZero();
        assertThat(pairs).isGreaterThanOrEqualTo(3);
        assertThat(Fixtures.report(out).at("/stats/millis").asLong()).isLessThan(60_000);
        assertThat(coverage().path("gaps")).isEmpty();
        assertThat(List.of(
                        result.out(),
                        Files.readString(out.resolve("summary.md")),
                        Files.readString(out.resolve("report.html"))))
                .allSatisfy(text -> assertThat(text).contains(figures));
    }

    @Test
    void aRunThatIsTooShortIsInconclusiveUntilABaselineAcceptsItsGaps() {
        Path baseline = out.resolve("known.json");
        Fixtures.Result cut = run(NOTES, "--time", "1s");

        assertThat(cut.code()).as(cut.out()).isEqualTo(3);
        assertThat(cut.out()).contains("Left undone:", "the time ran out", "\ntime: 1m\n");
        assertThat(coverage().path("gaps").findValuesAsText("id")).contains("pairs add_note");
        assertThat(run(NOTES, "--time", "1s", "--baseline", baseline, "--update-baseline")
                        .code())
                .isZero();
        assertThat(run(NOTES, "--time", "1s", "--baseline", baseline).out()).contains("PASS", "known gap");
        assertThat(run(NOTES + " --twin unlocked-sum", "--time", "1s", "--baseline", baseline)
                        .code())
                .isEqualTo(3);
    }

    @Test
    void spareTimeOpensNoDutyAgain() {
        assertThat(Fixtures.run(Fixtures.settings("--generated store=records,traits=more-tools", "state", null, 60, 10))
                        .gaps())
                .isEmpty();
    }

    @Test
    void aWorkloadThatOnlyWarnsIsADutyOnlyIfItIsNamed() {
        Function<String, CampaignResult> run = suites -> Fixtures.run(Fixtures.settings(NOTES, suites, null, 2, 10));
        CampaignResult unnamed = run.apply("all");
        assertThat(unnamed.gaps()).extracting(Gap::id).isNotEmpty().doesNotContain("probe crash", "probe lifecycle");
        assertThat(unnamed.notes()).anyMatch(note -> note.startsWith("The crash workload did not finish"));
        assertThat(run.apply("all crash").duties().all())
                .anyMatch(duty -> duty.names().contains("crash"));
    }

    @Test
    void aBaselineOfFormat1GivesNoticesForGaps() {
        Fixtures.Result result =
                run(NOTES, "--time", "1s", "--baseline", StoredFormatsTest.VERSION_1.resolve("baseline.json"));

        assertThat(result.code()).as(result.out()).isZero();
        assertThat(result.out()).contains("Notice: the gap 'pairs add_note'");
    }

    @Test
    void aToolThatNeverWorksIsAGapAndThePrintedCommentCanWaiveIt() throws IOException {
        Path settings = Files.writeString(out.resolve("mcprace.yaml"), "failed: [deleted]");
        Fixtures.Result open = run(NOTES, "--settings", settings);

        assertThat(open.code()).as(open.out()).isEqualTo(3);
        assertThat(coverage().path("gaps")).map(gap -> gap.path("id").asText()).containsExactly("tool delete_note");

        Files.writeString(
                settings,
                "failed: [deleted]\n" + coverage().at("/gaps/0/remedy").asText().replace("# skip-tool", "skip-tool"));
        assertThat(run(NOTES, "--settings", settings).out()).contains("PASS", "raced 1 of 1 write tool");
    }

    @Test
    void aMergedReportKeepsTheUsersOwnSkipsInItsLine() throws IOException {
        Path settings = Files.writeString(out.resolve("mcprace.yaml"), "failed: [deleted]");
        run(NOTES, "--settings", settings, "--skip-tool", "get_note");

        assertThat(Fixtures.mcprace("merge", "--out", out.resolve("all"), out).out())
                .contains("\n# skip-tool: [\"get_note\",\"delete_note\"]");
    }

    @Test
    void aWithheldToolIsNamedAndAGlobAllowsItBesideTheOthers() {
        assertThat(run("--twin unlocked-book").out()).containsPattern("PASS: .*; withheld book \\(send\\)");

        run("--twin unlocked-book", "--allow-tool", "b*k", "--time", "5s");
        assertThat(coverage().path("withheld")).isEmpty();
        assertThat(run("--twin unlocked-book", "--allow-tool", "boko").err())
                .contains("no tool 'boko'", "Did you mean 'book'?");
    }

    @Test
    void shardsOweTheirShareAndAddUpToTheWhole() {
        for (int shard = 1; shard <= 2; shard++) {
            assertThat(Fixtures.mcprace(
                                    "run",
                                    "--allow-writes",
                                    "--suite",
                                    "state",
                                    "--seed",
                                    1,
                                    "--shard",
                                    shard + "/2",
                                    "--out",
                                    out.resolve("s" + shard),
                                    Fixtures.words(NOTES))
                            .code())
                    .isZero();
        }

        assertThat(Fixtures.mcprace("merge", "--out", out, out.resolve("s1"), out.resolve("s2"))
                        .out())
                .contains("PASS", "raced 2 of 2 write tools");
        assertThat(Fixtures.mcprace("merge", "--out", out, out.resolve("s1")).out())
                .contains("INCONCLUSIVE", "Left undone:");
    }
}
