package dev.mcprace.bench;

import dev.mcprace.campaign.Baseline;
import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.SharedModel;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.campaign.Stats;
import dev.mcprace.catalog.Policy;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.fixtures.FixtureServer;
import dev.mcprace.fuzz.Corpus;
import dev.mcprace.learn.Learner;
import dev.mcprace.run.Timeouts;
import dev.mcprace.target.RealWorld;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.TargetSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Scenarios until the first suspicion on a deep fixture, the survey left out and minimizing counted. Arguments: the
 * fault, the mode, the seed, and the count at which to give up. {@code guided} is the fuzzer, {@code blind} is what
 * {@code run} generates, and {@code forgetful} has the fuzzer's mutations and keeps nothing.
 */
public final class SearchBench implements Progress {
    private final long most;
    private long scenarios;

    private SearchBench(long most) {
        this.most = most;
    }

    public static void main(String[] args) {
        Settings settings = new Settings(
                new TargetSpec(FixtureServer.command("--fault", args[0]), null, Map.of(), Map.of(), null),
                new Policy(false, false, Set.of(), Set.of()),
                Duration.ofMinutes(10),
                Long.parseLong(args[2]),
                Set.of(),
                Revision.V2025_11_25,
                new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(30)),
                Grading.of(
                        Severity.ERROR,
                        Stream.of(Rule.values())
                                .filter(rule -> rule.severity() == Severity.WARNING)
                                .map(rule -> rule.id() + "=off")
                                .toList(),
                        Baseline.EMPTY),
                true,
                StateOptions.NONE);
        SearchBench counter = new SearchBench(Long.parseLong(args[3]));
        if (args[1].equals("blind")) {
            Campaign.run(RealWorld.INSTANCE, settings, counter);
        } else {
            Campaign.fuzz(
                    RealWorld.INSTANCE,
                    settings,
                    counter,
                    SharedModel.none(),
                    new Corpus(List.of(), Corpus.Store.NOWHERE),
                    args[1].equals("guided"));
        }
    }

    @Override
    public void status(String doing, Stats stats, int findings) {
        scenarios = stats.scenarios()
                - stats.scenariosByWorkload().getOrDefault(Learner.NAME, 0L)
                - stats.scenariosByWorkload().getOrDefault(Learner.UNJUDGED, 0L);
        if (scenarios >= most) {
            end();
        }
    }

    @Override
    public void suspected(Counterexample counterexample) {
        scenarios++;
        end();
    }

    private void end() {
        System.out.println(scenarios);
        System.exit(0);
    }
}
