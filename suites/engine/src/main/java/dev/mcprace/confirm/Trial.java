package dev.mcprace.confirm;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.check.Checks;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Judgement;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Scenario;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of a scenario, and what the checks made of it. */
public record Trial(Evidence evidence, Judgement judgement, boolean complete, Run.Age age) {
    public List<Suspicion> suspicions() {
        return judgement.suspicions();
    }

    public Scenario scenario() {
        return evidence.scenario();
    }

    /** Why it cannot be said to hold, though it raised no suspected error. An end that we brought about is no such reason. */
    public Optional<String> unknown() {
        Ledger ledger = evidence.ledger();
        return judgement.unknown().stream()
                .findFirst()
                .or(() -> Optional.of("a reply did not come within --timeout")
                        .filter(why ->
                                !complete && !silenceExplained() && !ledger.connectionsHungUp() && !ledger.anyBreach()))
                .filter(why -> suspicions().stream().noneMatch(found -> found.severity() == Severity.ERROR));
    }

    /** A warning that names the silence is the verdict on it. */
    private boolean silenceExplained() {
        return suspicions().stream()
                        .anyMatch(found -> Checks.explainsSilence(found)
                                || found.rule() == Rule.AFTER_BREACH
                                || found.rule() == Rule.UNNOTICED_END
                                || (found.rule() == Rule.LOST_REPLY
                                        && !found.cause().isEmpty()))
                && !scenario().oracle().comparesRuns();
    }

    Trial without(Rule rule) {
        return new Trial(
                evidence,
                new Judgement(
                        suspicions().stream()
                                .filter(found -> found.rule() != rule)
                                .toList(),
                        judgement.unknown()),
                complete,
                age);
    }

    public Optional<Counterexample> shows(Suspicion kind) {
        return suspicions().stream()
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
        Observation observed = run.observation(profiles.hints());
        Function<@Nullable Comparison, Trial> against =
                comparison -> of(run, new Evidence(scenario, run.history(), run.ledger(), profiles, comparison, files));
        Optional<Comparison> quick =
                careful ? Optional.empty() : oracle.withoutRestart(scenario, run.ledger(), observed);
        return quick.map(against)
                .filter(trial -> trial.judgement.equals(Judgement.HOLDS))
                .or(() -> oracle.compare(scenario, run.ledger(), observed, careful)
                        .map(against))
                .orElseGet(() -> {
                    Trial trial = against.apply(null);
                    return new Trial(trial.evidence(), trial.judgement(), false, run.age());
                });
    }

    private static Trial of(Run run, Evidence evidence) {
        Judgement judgement = Checks.judge(evidence);
        // A banner, and a detector's report, come once in a process's life, so only a new process can show them again.
        boolean atStart = judgement.suspicions().stream()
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
                judgement,
                run.complete() && evidence.unauthorized().isEmpty(),
                run.age());
    }
}
