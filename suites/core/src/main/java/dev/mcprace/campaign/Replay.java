package dev.mcprace.campaign;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.check.Cast;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.client.ClientRunner;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Transport;
import dev.mcprace.learn.Discovery;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Runner;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.target.RealWorld;
import dev.mcprace.target.SystemClock;
import dev.mcprace.workload.Endpoint;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs a saved scenario again and again, and counts how often its fault shows. */
public final class Replay {
    private Replay() {}

    /** One after the other, as a regression suite. */
    public static CampaignResult all(List<Supplier<CampaignResult>> replays) {
        List<CampaignResult> outcomes = new ArrayList<>();
        for (Supplier<CampaignResult> replay : replays) {
            if (outcomes.stream()
                    .noneMatch(outcome -> outcome.interrupted()
                            || (outcome.settings().failFast() && outcome.verdict() == Verdict.FAIL))) {
                outcomes.add(replay.get());
            }
        }
        return CampaignResult.join(
                outcomes, outcomes.stream().mapToLong(CampaignResult::millis).sum());
    }

    /** A foreign scenario is one that this user has neither saved nor vouched for. */
    public static CampaignResult run(
            Settings settings,
            Transport transport,
            Suspicion kind,
            boolean serial,
            Scenario scenario,
            boolean foreign,
            Profiles profiles,
            int times,
            Progress progress) {
        settings.requireSafeWrites(
                scenario.calls().stream().anyMatch(call -> call.solo().writes()));

        long began = System.nanoTime();
        Stats stats = new Stats();

        try (Runner runner = scenario.has(Need.CLIENT)
                ? new ClientRunner(settings.target(), transport, settings.timeouts())
                : new ServerRunner(RealWorld.INSTANCE, settings.target(), transport, settings.timeouts())) {
            Endpoint endpoint = runner instanceof ClientRunner client
                    ? client.greet(scenario.revision())
                    : new Discovery((ServerRunner) runner, settings.timeouts(), scenario.revision()).first();
            if (!scenario.has(Need.CLIENT)) {
                requireAllowed(settings, scenario, foreign, endpoint.catalog());
            }
            List<String> doubts = new ArrayList<>();
            profiles.tools().keySet().stream()
                    .filter(tool -> endpoint.catalog().tool(tool).isEmpty() && !scenario.has(Need.COLD))
                    .forEach(tool -> doubts.add(
                            "The server no longer lists the tool '" + tool + "', so the scenario tests nothing."));
            Tester tester = new Tester(runner, stats, settings.policy());
            tester.use(profiles);
            List<Counterexample> counterexamples = new ArrayList<>();
            List<Exchange> raced = new ArrayList<>();
            int runs = 0;
            boolean interrupted = false;
            try {
                // A fault that costs a timeout each time needs no twenty of them once it has shown.
                Deadline enough = SystemClock.INSTANCE.in(settings.time());
                for (;
                        runs < times
                                && doubts.isEmpty()
                                && (counterexamples.isEmpty() || !(enough.passed() || settings.failFast()));
                        runs++) {
                    progress.status(
                            "replay " + (runs + 1) + " of " + times, stats, Math.min(1, counterexamples.size()));
                    Optional<Trial> trial = tester.carefully(() -> tester.again(
                            scenario, counterexamples.isEmpty() ? Patience.Level.FULL : Patience.Level.BRIEF));
                    if (trial.isEmpty()) {
                        if (counterexamples.isEmpty()) {
                            doubts.add("The server stopped taking connections.");
                        }
                        break;
                    }
                    raced.addAll(trial
                            .get()
                            .evidence()
                            .exchanges(Cast.labels(Cast.of(scenario).burst()))
                            .stream()
                            .filter(call -> call.isToolCall() && call.reply().isPresent())
                            .toList());
                    shown(trial.get(), kind)
                            .ifPresent(found -> counterexamples.add(
                                    new Counterexample(found, trial.get().evidence())));
                }
            } catch (Interrupted e) {
                interrupted = true;
            }
            if (counterexamples.isEmpty()
                    && !raced.isEmpty()
                    && raced.stream().allMatch(call -> !call.accepted() && profiles.knowsShapeOf(call.request()))) {
                doubts.add("The server now refuses every call of the race, so the scenario tests nothing. It said: "
                        + Text.clip(raced.get(0).outcome(), 200));
            }
            List<Finding> findings = counterexamples.isEmpty()
                            || settings.grading()
                                    .off()
                                    .contains(counterexamples.get(0).suspicion().rule())
                    ? List.of()
                    : List.of(new Finding(
                            counterexamples.get(0),
                            counterexamples.get(0),
                            serial,
                            counterexamples.size(),
                            runs,
                            List.of()));
            List<String> notes = counterexamples.isEmpty()
                    ? List.of(kind.rule().id() + " was reproduced 0 of " + runs + " times.")
                    : List.of();
            return new CampaignResult(
                    settings,
                    endpoint.catalog().serverName(),
                    runner.transport(),
                    List.of(scenario.revision()),
                    stats,
                    findings,
                    doubts,
                    Map.of(),
                    notes,
                    List.of(),
                    new Pairs(),
                    (System.nanoTime() - began) / 1_000_000,
                    interrupted);
        }
    }

    /** What a foreign file says of its tools is not believed: the server's own list decides, as it does in a run. */
    private static void requireAllowed(Settings settings, Scenario scenario, boolean foreign, Catalog catalog) {
        Policy given = settings.policy();
        Stream.concat(
                        settings.target().setup().calls().stream(),
                        scenario.calls().stream()
                                .filter(call -> call.method().equals("tools/call"))
                                .map(Call::params))
                .flatMap(params -> catalog.tool(params.path("name").asText()).stream())
                .forEach(tool -> {
                    Set<String> named = foreign || !given.only().isEmpty() ? given.only() : Set.of(tool.name());
                    new Policy(true, given.realState(), named, given.skipped())
                            .objection(tool)
                            .ifPresent(why -> {
                                throw new SetupException(
                                        "this finding calls '" + tool.name() + "', which may not be called: " + why);
                            });
                    settings.requireSafeWrites(foreign && given.writes(tool));
                });
    }

    /** The saved fault, or else any other error: a scenario that now fails in another way has not been fixed. */
    private static Optional<Suspicion> shown(Trial trial, Suspicion kind) {
        Stream<Suspicion> candidates = trial.suspicions().stream()
                .map(found -> kind.rule() == Rule.SLOW_CALL && found.proof() == Proof.TIMING
                        ? found.as(Rule.SLOW_CALL)
                        : found);
        return candidates
                .filter(found -> found.rule() == kind.rule()
                        || (found.rule().severity() == Severity.ERROR
                                && (found.proof() == Proof.FRAMES || found.proof() == Proof.SERIAL_RUNS)))
                .min(Comparator.comparing(found -> found.rule() != kind.rule()));
    }
}
