package dev.mcprace.campaign;

import dev.mcprace.base.Interrupted;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.check.Checks;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Transport;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Run;
import dev.mcprace.run.Runner;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a scenario, with the serial runs that it needs, and checks the result. */
final class Tester {
    private final Runner runner;
    private final Stats stats;
    private final SerialOracle oracle;
    private final @Nullable LeakWatch leaks;
    private final SplittableRandom salts = new SplittableRandom(1);
    private Profiles profiles = Profiles.of(List.of());
    private boolean careful;
    private @Nullable Scenario latest;
    private @Nullable Scenario previous;

    Tester(Runner runner, Stats stats, Policy policy) {
        this.runner = runner;
        this.stats = stats;
        this.leaks = runner.spec().throwaway() && !policy.realState() ? new LeakWatch() : null;
        this.oracle = new SerialOracle(
                runner.world().clock(),
                serial -> {
                    runner.renewSessions();
                    return counted(runner.run(serial, profiles, Patience.BRIEF));
                },
                () -> profiles);
    }

    void use(Profiles learned) {
        profiles = learned;
    }

    /** On fresh processes and with long settling times, as a state finding has to be confirmed. */
    <T> T carefully(Supplier<T> work) {
        careful = true;
        runner.careful(true);
        try {
            return work.get();
        } finally {
            careful = false;
            runner.careful(false);
        }
    }

    /** On new sessions where they are cheap, so that the scenario alone explains what happens. */
    Trial examine(Scenario scenario, Patience.Level level) {
        // State that outlives the run would hold this seed's markers from the last time.
        return run(
                runner.spec().throwaway()
                                || scenario.calls().stream()
                                        .noneMatch(call -> call.solo().writes())
                        ? scenario
                        : renewed(scenario),
                level);
    }

    /** Runs it once more. Empty if the target would not even open a connection. */
    Optional<Trial> again(Scenario scenario, Patience.Level level) {
        try {
            return Optional.of(run(renewed(scenario), level));
        } catch (NotOpened e) {
            return Optional.empty();
        }
    }

    /** Runs it once more, and gives the same kind of fault if that shows. */
    Optional<Counterexample> seenAgain(Suspicion kind, Scenario scenario, Patience.Level level) {
        return again(scenario, level)
                .flatMap(trial -> trial.shows(kind).map(found -> new Counterexample(found, trial.evidence())));
    }

    /** The scenario that ran before the latest. */
    Optional<Scenario> previous() {
        return Optional.ofNullable(previous);
    }

    boolean restarts() {
        return runner.spec().launched();
    }

    private Scenario renewed(Scenario scenario) {
        return scenario.has(Need.PRISTINE) ? scenario : scenario.salted(salts.nextLong());
    }

    private Trial run(Scenario scenario, Patience.Level level) {
        runner.renewSessions();
        Run run = runner.run(
                scenario,
                profiles,
                new Patience(
                        level,
                        history -> Checks.inspect(Evidence.of(scenario, history, profiles)).stream()
                                .anyMatch(Checks::explainsSilence)));
        Trial trial = judge(run);
        if (!(scenario.has(Need.SERIAL_ORDERS) || scenario.has(Need.WIDE)) || !run.complete()) {
            return trial;
        }
        return oracle.compare(run, careful)
                .map(comparison -> {
                    Evidence compared = trial.evidence()
                            .compared(
                                    comparison,
                                    run.snapshots().isEmpty()
                                            ? null
                                            : run.snapshots()
                                                    .get(run.snapshots().size() - 1));
                    return new Trial(compared, Checks.inspect(compared), true);
                })
                .orElse(new Trial(trial.evidence(), trial.suspicions(), false));
    }

    Trial judge(Run run) {
        counted(run);
        Evidence evidence = new Evidence(run.scenario(), run.history(), run.ledger(), profiles, null, null);
        List<Suspicion> suspicions = Checks.inspect(evidence);
        // A banner, and a detector's report, come once in a process's life, so only a new process can show them again.
        boolean atStart = suspicions.stream()
                .anyMatch(suspicion -> suspicion.rule().family().equals("race")
                        || (suspicion.rule() == Rule.STRAY_OUTPUT
                                && run.ledger().find(Labels.handshake(0)).isPresent()
                                && runner.transport() == Transport.STDIO));
        return new Trial(
                atStart ? Evidence.of(run.scenario().needing(Need.COLD), run.history(), profiles) : evidence,
                suspicions,
                run.complete());
    }

    private Run counted(Run run) {
        if (runner.world().exiting()) {
            throw new Interrupted(new InterruptedException("the server was stopped by our own exit"));
        }
        stats.add(run.scenario(), run.ledger());
        previous = latest;
        latest = run.scenario();
        if (leaks != null) {
            leaks.inspect(run);
        }
        return run;
    }
}
