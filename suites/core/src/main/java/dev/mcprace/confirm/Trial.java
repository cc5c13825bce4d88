package dev.mcprace.confirm;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.check.Checks;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.compare.Comparison;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Scenario;
import java.util.List;
import java.util.Optional;

/** One run of a scenario, and what the checks made of it. */
public record Trial(Evidence evidence, List<Suspicion> suspicions, boolean complete, Run.Age age) {
    public Scenario scenario() {
        return evidence.scenario();
    }

    /** Whether it came to a verdict, or to an end that we brought about. */
    public boolean finished() {
        Ledger ledger = evidence.ledger();
        if (!evidence.unauthorized().isEmpty()) {
            return false;
        }
        return complete
                || !suspicions.isEmpty()
                || ledger.connectionsHungUp()
                || ledger.anyBreach()
                || !ledger.exchanges().stream()
                        .allMatch(exchange -> exchange.id().wellTyped());
    }

    public Optional<Counterexample> shows(Suspicion kind) {
        return suspicions.stream()
                .filter(kind::sameKindAs)
                .findFirst()
                .map(found -> new Counterexample(found, evidence));
    }

    /** A run that needs no serial runs, checked. */
    public static Trial of(Run run, Profiles profiles) {
        Evidence evidence = new Evidence(run.scenario(), run.history(), run.ledger(), profiles, null, null);
        return of(run, evidence);
    }

    /** A run, checked against the serial runs that its oracle needs. */
    static Trial judged(Run run, Profiles profiles, SerialOracle oracle, boolean careful) {
        Scenario scenario = run.scenario();
        if (!scenario.oracle().comparesRuns()
                || !profiles.unauthorized(scenario, run.ledger()).isEmpty()
                || !run.complete()
                || scenario.burst().isEmpty()) {
            return of(run, profiles);
        }
        Snapshot files = run.snapshots().isEmpty()
                ? null
                : run.snapshots().get(run.snapshots().size() - 1);
        Optional<Comparison> comparison = oracle.compare(run, careful);
        Trial trial =
                of(run, new Evidence(scenario, run.history(), run.ledger(), profiles, comparison.orElse(null), files));
        return comparison.isPresent() ? trial : new Trial(trial.evidence(), trial.suspicions(), false, run.age());
    }

    private static Trial of(Run run, Evidence evidence) {
        List<Suspicion> suspicions = Checks.inspect(evidence);
        // A banner, and a detector's report, come once in a process's life, so only a new process can show them again.
        boolean atStart = suspicions.stream()
                .anyMatch(suspicion -> suspicion.rule().family().equals("race")
                        || (suspicion.rule() == Rule.STRAY_OUTPUT
                                && run.ledger().find(Labels.handshake(0)).isPresent()
                                && run.ledger().connection(0).transport() == Transport.STDIO));
        Scenario scenario = atStart ? run.scenario().starting(start -> start.cold(true)) : run.scenario();
        return new Trial(
                new Evidence(
                        scenario,
                        evidence.history(),
                        evidence.ledger(),
                        evidence.profiles(),
                        evidence.comparison(),
                        evidence.files()),
                suspicions,
                run.complete() && evidence.unauthorized().isEmpty(),
                run.age());
    }
}
