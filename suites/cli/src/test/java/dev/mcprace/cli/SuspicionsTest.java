package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Baseline;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Gap;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Finding;
import dev.mcprace.report.FindingFile;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What was seen is never dropped: it is confirmed from the state in which it was seen, refuted, or left open. */
class SuspicionsTest {
    private static final String ONCE = "--fault unlocked-sum --only-once";

    @TempDir
    Path out;

    private Fixtures.Result run(String fixture, Object... options) {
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

    @Test
    void anErrorThatNeverShowsAgainIsAnOpenDutyInEveryReport() throws IOException {
        Fixtures.Result result = run(ONCE);

        assertThat(result.code()).as(result.out()).isEqualTo(3);
        assertThat(Fixtures.report(out).at("/coverage/gaps").findValuesAsText("id"))
                .containsExactly("suspicion state/not-linearizable");
        assertThat(out.resolve("histories/unconfirmed-state-not-linearizable.jsonl"))
                .exists();
        assertThat(result.out()).contains("suspected state/not-linearizable");
        for (String file : List.of("summary.md", "report.html", "junit.xml", "report.sarif")) {
            assertThat(Files.readString(out.resolve(file))).as(file).contains("suspected state/not-linearizable");
        }
    }

    @Test
    void noBaselineAcceptsAnOpenSuspicion() {
        assertThat(run(ONCE, "--baseline", out.resolve("known.json"), "--update-baseline")
                        .code())
                .isEqualTo(3);
        assertThat(run(ONCE, "--baseline", StoredFormatsTest.VERSION_1.resolve("baseline.json"))
                        .code())
                .isEqualTo(3);
    }

    @Test
    void aFindingThatDoesNotFailTheRunSettlesNoOtherJobsSuspicion() {
        Settings open = Fixtures.settings(ONCE, "state", null, 0, 10);
        CampaignResult unsettled = Fixtures.run(open);
        CampaignResult confirmed = Fixtures.searchFor(
                Rule.NOT_LINEARIZABLE, Fixtures.settings("--fault unlocked-sum", "state", null, 0, 10));
        Grading lowered = Grading.of(Severity.ERROR, List.of("state/not-linearizable=warning"), Baseline.EMPTY);

        assertThat(CampaignResult.join(List.of(unsettled, confirmed), 0).gaps())
                .extracting(Gap::id)
                .doesNotContain("suspicion state/not-linearizable");
        assertThat(CampaignResult.join(List.of(unsettled.with(open.graded(lowered)), confirmed), 0)
                        .gaps())
                .extracting(Gap::id)
                .contains("suspicion state/not-linearizable");
    }

    @Test
    void aHangThatNeedsAnEarlierCallIsShrunkToThatCallAndItsPromptIsAGap() {
        CampaignResult result = Fixtures.run(Fixtures.settings("--fault leaked-lock", "mixed", "2025-11-25", 0, 3));

        assertThat(result.findings())
                .as(Fixtures.describe(result))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.rule()).isEqualTo(Rule.HANG);
                    assertThat(finding.smallest().scenario().calls())
                            .extracting(Call::method)
                            .containsExactly("tools/list", "prompts/get");
                });
        assertThat(result.gaps()).extracting(Gap::id).containsExactly("prompt greet");
    }

    @Test
    void aReplyThatComesAfterTheTimeoutIsNoLostOne() {
        CampaignResult result = Fixtures.run(Fixtures.settings("--slow-in-a-crowd", "mixed", "2025-11-25", 0, 3));

        assertThat(result.findings()).as(Fixtures.describe(result)).isEmpty();
        assertThat(result.gaps())
                .as(Fixtures.describe(result))
                .isNotEmpty()
                .allMatch(gap -> gap.duty().kind() == Duty.Kind.PROBE);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void anExitLongAfterACancellationIsPutDownToItAndReplays(int seed) {
        Fixtures.mcprace(
                "run", "--fail-fast", "--seed", seed, "--out", out, Fixtures.words("--fault crash-long-after-cancel"));
        Path finding = out.resolve("findings/liveness-exit-1.json");

        assertThat(FindingFile.read(finding).scenario().overlap()).anyMatch(Step.Cancel.class::isInstance);
        assertThat(Fixtures.mcprace("replay", finding, "--times", 1, "--out", out.resolve("again"))
                        .code())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"--fault, 1", "--twin, 0"})
    void aServerWithNoHookIsFrozenInACrowd(String kind, int code) {
        Fixtures.Result result = Fixtures.mcprace(
                "run",
                "--no-hooks",
                "--suite",
                "freezes",
                "--seed",
                1,
                "--out",
                out,
                Fixtures.words(kind + " drops-after-pause --only-in-a-crowd"));

        assertThat(result.code()).as(result.out()).isEqualTo(code);
        assertThat(Fixtures.report(out).path("findings").findValuesAsText("rule"))
                .isEqualTo(Collections.nCopies(code, "liveness/lost-reply"));
    }

    @Test
    void aReadThatSeesPartOfABatchIsAWarning() {
        CampaignResult result = Fixtures.run(Fixtures.settings("--batches", "state", null, 0, 10));

        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
        assertThat(result.findings()).extracting(Finding::rule).contains(Rule.TORN_READ);
    }

    @Test
    void everyListedToolHasARow() {
        run("--twin lost-update --twin unlocked-book", "--skip-tool", "get_note");

        Map<String, String> status = Fixtures.report(out)
                .at("/coverage/tools")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.path("tool").asText(),
                        row -> row.path("status").asText()));
        assertThat(status)
                .containsEntry("add_note", "done")
                .containsEntry("get_note", "waived")
                .containsEntry("book (send)", "withheld");
    }
}
