package dev.mcprace.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Finding;
import dev.mcprace.history.Transport;
import dev.mcprace.wire.Revision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures without their faults raise nothing, not even a warning, and all that we send them is legal. */
class CorrectTwinsTest {
    @TempDir
    Path out;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            --twin banner --twin shared-serializer --twin lock-order --logs-race | STDIO | 2025-11-25 2026-07-28 2025-03-26
            --twin answers-in-order --twin broadcast --twin shared-task-input --stops-reading | STDIO | 2025-11-25 2026-07-28 2025-03-26
            --twin shared-argument --era handshake | STDIO | 2025-11-25 2025-03-26
            --era stateless --one-at-a-time | STDIO | 2026-07-28
            --era stateless --twin late-redemption | STDIO | 2026-07-28
            http --twin answers-in-order --twin broadcast --twin shared-task-input | HTTP | 2025-11-25 2026-07-28 2025-03-26
            http --twin banner --twin half-built-result --json --sessionless | HTTP | 2025-11-25 2026-07-28 2025-03-26
            http --twin banner --polling --era handshake | HTTP | 2025-11-25 2025-03-26
            sse --twin answers-in-order --twin broadcast | SSE | 2025-11-25 2025-03-26
            """)
    void passesInEveryRevisionThatItSpeaks(String fixture, Transport transport, String revisions) {
        CampaignResult outcome = Fixtures.run(Fixtures.settings(fixture, "all", null, 0, 10));

        assertThat(outcome.findings()).as(Fixtures.describe(outcome)).isEmpty();
        assertThat(outcome.verdict()).as(Fixtures.describe(outcome)).isEqualTo(Verdict.PASS);
        assertThat(outcome.transport()).isEqualTo(transport);
        assertThat(outcome.revisions().stream().map(Revision::toString).collect(joining(" ")))
                .isEqualTo(revisions);
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(
            strings = {
                "--twin lost-update",
                "--twin unlocked-quota",
                "--twin late-switch",
                "http --twin lazy-open --twin debounced-registry --twin unlocked-sum",
                "--twin unlocked-project --twin unlocked-book",
                "--generated traits=token-at-start+token-by-count,storage=memory",
                "--twin lost-update --noisy"
            })
    void aCorrectStorePasses(String fixture) {
        CampaignResult outcome = Fixtures.run(Fixtures.settings(fixture, "state", null, 0, 10));

        // Two shuffles can agree by chance, and then a third differs in order alone.
        assertThat(outcome.findings())
                .as(Fixtures.describe(outcome))
                .allMatch(finding -> fixture.contains("noisy") && finding.rule() == Rule.ORDER_ONLY);
        assertThat(outcome.verdict()).as(Fixtures.describe(outcome)).isEqualTo(Verdict.PASS);
        assertThat(outcome.notes()).noneMatch(note -> note.contains("cannot be reset"));
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(
            strings = {
                "--twin saves-in-place",
                "http --twin saves-in-two-steps",
                "--twin locks-folder --twin outlives-input"
            })
    void aStoreThatRenamesItsFileSurvivesAKillAndLeavesNothingBehind(String fixture) {
        CampaignResult outcome = Fixtures.run(Fixtures.settings(fixture, "crash lifecycle", null, 0, 10));
        assertThat(outcome.findings()).as(Fixtures.describe(outcome)).isEmpty();
        assertThat(outcome.verdict()).as(Fixtures.describe(outcome)).isEqualTo(Verdict.PASS);
        assertThat(outcome.stats().scenariosByWorkload()).containsKeys("crash", "lifecycle");
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource({
        "state, add_card rename_card list_cards",
        "state, add_card delete_card get_stats",
        "state, start_job list_results",
        "cancel, add_card cancel_booking"
    })
    void looseRepliesAndBackupsAreNoErrors(String suite, String tools) {
        Fixtures.Result result = Fixtures.mcprace(
                "run",
                "--allow-writes",
                "--seed",
                1,
                "--revision",
                "2025-11-25",
                "--suite",
                suite,
                "--out",
                out,
                Stream.of(tools.split(" ")).map(tool -> "--tool=" + tool).toList(),
                Fixtures.words("--loose"));

        assertThat(result.code()).as(result.out()).isZero();
        assertThat(result.out()).doesNotContain("Not tested: " + tools.split(" ", -1)[1] + " ");
    }

    @Test
    void aLimiterThatWaitsLosesNoReply() {
        CampaignResult outcome =
                Fixtures.searchFor(Rule.SLOW_CALL, Fixtures.settings("--rate-limited", "mixed", "2025-11-25", 90, 3));

        assertThat(outcome.findings())
                .as(Fixtures.describe(outcome))
                .extracting(Finding::rule)
                .containsOnly(Rule.SLOW_CALL);
    }

    @ParameterizedTest
    @CsvSource({"protocol, --twin shared-buffer --twin shared-typed-serializer", "state, --twin unlocked-project"})
    void refusingOverlapIsAWarningUntilTheUserDeclaresIt(String suite, String tools) throws IOException {
        List<Object> run = List.of(
                "run", "--allow-writes", "--suite", suite, "--seed", 1, "--revision", "2025-11-25", "--out", out);

        Path settings = Files.writeString(out.resolve("mcprace.yaml"), "busy: [busy]");

        assertThat(Fixtures.mcprace(run, Fixtures.words("--refuse-overlap " + tools))
                        .code())
                .isZero();
        assertThat(Fixtures.report(out).path("findings").findValuesAsText("rule"))
                .containsExactly("state/error-under-overlap");
        assertThat(Fixtures.mcprace(run, "--settings", settings, Fixtures.words("--refuse-overlap " + tools))
                        .code())
                .isZero();
        assertThat(Fixtures.report(out).path("findings")).isEmpty();
    }
}
