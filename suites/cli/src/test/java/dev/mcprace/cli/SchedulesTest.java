package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Replay;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Rule;
import dev.mcprace.client.ClientRunner;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.confirm.HitRate;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.simulation.SimulatedWorld;
import dev.mcprace.world.TargetSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds and their replay, in the simulated world. */
class SchedulesTest {
    private static final String FAULT = " --fault lost-update";

    private static CampaignResult replay(
            long seed, TargetSpec target, Counterexample seen, Scenario scenario, HitRate rate) {
        Settings settings = Fixtures.settings(target, "state", null, 0, 10);
        Replay.Case saved = new Replay.Case(
                seen.suspicion(),
                false,
                scenario,
                seen.evidence().profiles(),
                seen.evidence().ledger().connection(0).transport(),
                rate,
                false);
        return Replay.run(new SimulatedWorld(seed), ClientRunner::new, settings, saved, null, new Progress() {});
    }

    private static Counterexample found(String transport) {
        return Fixtures.searchFor(Rule.LOST_UPDATE, Fixtures.settings(transport + FAULT, "state", null, 60, 10))
                .findings()
                .stream()
                .filter(finding -> finding.rule() == Rule.LOST_UPDATE)
                .findFirst()
                .orElseThrow()
                .smallest();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "http"})
    void oneTryReplaysAHoldWhateverTheTimingAndASweepFindsOneThatHasMoved(String transport) {
        Counterexample seen = found(transport);
        TargetSpec faulty = Fixtures.target(transport + FAULT);
        assertThat(seen.scenario().hold()).isPresent();

        for (long seed = 0; seed < 200; seed++) {
            assertThat(replay(seed, faulty, seen, seen.scenario(), null).findings())
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.attempts()).isOne());
        }
        Scenario moved = seen.scenario().holding(Step.Hold.at("writeFile store.js:47 1"));
        assertThat(replay(1, faulty, seen, moved, null).verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void aServerThatLogsToItsStdoutGetsAllOfItsSchedules() {
        String server = "--generated store=list,locking=queue";
        CampaignResult quiet = Fixtures.run(Fixtures.settings(server, "state", null, 0, 10));
        CampaignResult logging =
                Fixtures.run(Fixtures.settings(server + " --fault logs-to-stdout", "state", null, 0, 10));

        assertThat(quiet.verdict()).isEqualTo(Verdict.PASS);
        assertThat(logging.findings())
                .filteredOn(finding -> finding.rule().family().equals("frame"))
                .extracting(Finding::rule)
                .containsExactly(Rule.STRAY_OUTPUT);
        assertThat(logging.stats().schedules())
                .isGreaterThan(1)
                .isEqualTo(quiet.stats().schedules());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "http"})
    void aPassSaysWhatItIsWorth(String transport) {
        Counterexample seen = found(transport);
        TargetSpec fixed = Fixtures.target(transport + " --twin lost-update");
        CampaignResult swept = replay(1, fixed, seen, seen.scenario(), null);
        CampaignResult sampled =
                replay(1, fixed.withoutHooks(), seen, seen.scenario().holding(null), new HitRate(2, 20));
        CampaignResult blind = replay(1, fixed.withoutHooks(), seen, seen.scenario(), null);

        assertThat(swept.verdict()).isEqualTo(Verdict.PASS);
        assertThat(swept.notes())
                .singleElement()
                .asString()
                .endsWith("0 of 2 times. Neither call waits for anything now.");
        assertThat(sampled.notes()).singleElement().asString().containsPattern("0 of 7\\d times.*2 of 20.*99%");
        assertThat(blind.notes()).singleElement().asString().contains("proves little");
    }
}
