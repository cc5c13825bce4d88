package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Stats;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.run.Cost;
import dev.mcprace.simulation.SimulatedWorld;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a pass costs where a start takes 2 s. The simulated world has no forks or reloads, so each new server is a cold start. */
class CostTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            store=list,storage=memory,traits=echo   | 62  | 2200 | 3 | 75
            store=list,storage=uncached,traits=echo | 52  | 2000 | 3 | 60
            store=records,traits=more-tools+http    | 100 | 7700 | 2 | 115
            """)
    void aCorrectServerPassesWithinItsBounds(String server, int starts, int calls, double slept, int seconds) {
        SimulatedWorld world = new SimulatedWorld(1).startingIn(Duration.ofSeconds(2));
        CampaignResult result =
                Campaign.run(world, Fixtures.settings("--generated " + server, "all", null, 0, 10), new Progress() {});
        Cost cost = result.stats().costs().total();

        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
        assertThat(cost.coldStarts()).isEqualTo(world.starts()).isLessThanOrEqualTo(starts);
        assertThat(cost.calls()).isLessThanOrEqualTo(calls);
        assertThat(cost.sleptSeconds()).isLessThanOrEqualTo(slept);
        assertThat(cost.seconds()).isLessThanOrEqualTo(seconds);
        assertThat(result.stats().costs().secondsUntilFirstRace().orElseThrow()).isLessThan(10 * 2);
    }

    @Test
    void whereOnlyTheFilesAreLateNoCallWaitsForThem() {
        CampaignResult result = Campaign.run(
                new SimulatedWorld(1),
                Fixtures.settings("--generated store=list,storage=write-behind,size=1000", "state", null, 0, 10),
                new Progress() {});
        Cost races = result.stats().costs().byKind().get("state");

        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
        assertThat(races.sleptSeconds()).isLessThan(90);
    }

    @Test
    void learningThatWasCutShortGoesOnWhenTheDutiesLeaveTime() {
        SimulatedWorld world = new SimulatedWorld(1);
        AtomicBoolean stalled = new AtomicBoolean();
        Progress stallingOnce = new Progress() {
            @Override
            public void status(String doing, Stats stats, int findings) {
                if (doing.contains("learning") && !stalled.getAndSet(true)) {
                    world.clock().sleep(120_000);
                }
            }
        };
        CampaignResult result =
                Campaign.run(world, Fixtures.settings("--twin lost-update", "state", null, 0, 10), stallingOnce);

        assertThat(stalled).isTrue();
        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
        assertThat(result.duties().totals(result.settings().shard()).writeToolsRaced())
                .isEqualTo(2);
        assertThat(result.model().cutShortAtMillis()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {15, 20, 25})
    void learningThatGoesOnAndRunsOutOfTimeLosesNoWriteThatWorked(int runsBeforeTheStall) {
        SimulatedWorld world = new SimulatedWorld(1);
        AtomicInteger runs = new AtomicInteger();
        AtomicBoolean raced = new AtomicBoolean();
        AtomicInteger laterRuns = new AtomicInteger();
        Progress stallingTwice = new Progress() {
            @Override
            public void status(String doing, Stats stats, int findings) {
                boolean learning = doing.contains("learning");
                raced.compareAndSet(false, !learning && runs.get() > runsBeforeTheStall);
                if (learning && runs.incrementAndGet() == runsBeforeTheStall) {
                    world.clock().sleep(120_000);
                } else if (learning && raced.get() && laterRuns.incrementAndGet() == 1) {
                    world.clock().sleep(100_000);
                }
            }
        };

        CampaignResult result = Campaign.run(
                world,
                Fixtures.settings("--twin unlocked-book --twin unlocked-quota", "state", null, 0, 10),
                stallingTwice);

        List<Duty> duties = result.duties().all();
        List<String> racedWithItself = duties.stream()
                .filter(duty -> duty.kind() == Duty.Kind.PAIR
                        && duty.done() > 0
                        && Set.copyOf(duty.names()).size() == 1)
                .map(duty -> duty.names().get(0))
                .toList();
        assertThat(laterRuns).hasPositiveValue();
        assertThat(racedWithItself).isNotEmpty();
        assertThat(duties)
                .filteredOn(duty -> duty.kind() == Duty.Kind.WRITE && racedWithItself.containsAll(duty.names()))
                .allMatch(duty -> duty.done() > 0);
    }

    @Test
    void warningsThatTakeManyStartsDoNotHoldUpAPass() {
        CampaignResult result = Campaign.run(
                new SimulatedWorld(1).startingIn(Duration.ofSeconds(2)),
                Fixtures.settings(
                        "--fault saves-in-place --fault outlives-input --fault locks-folder", "all", null, 0, 10),
                new Progress() {});

        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
        assertThat(result.findings()).isNotEmpty();
        assertThat(result.notes())
                .as(Fixtures.describe(result))
                .anyMatch(note -> note.contains("before these possible warnings were checked"));
    }
}
