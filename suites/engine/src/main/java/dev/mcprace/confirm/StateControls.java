package dev.mcprace.confirm;

import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import dev.mcprace.run.Patience;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Rivals;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Varies a race that has harmed the state, to tell what the harm amounts to. */
record StateControls(Tester tester) {
    /**
     * Two equal writes leave no markers of their own, so a count of saves which they shared looks like a lost increment.
     * If distinct writes are all there and that count is short too, it is masked from now on.
     */
    boolean sharedASave(Counterexample seen) {
        Scenario scenario = seen.scenario();
        List<Call> burst = scenario.burst();
        if (!Causes.apply(seen)
                || burst.size() != 2
                || !burst.get(0).params().equals(burst.get(1).params())) {
            return false;
        }
        Set<String> own = new HashSet<>(Markers.in(burst.get(1).params()));
        Step.calls(scenario.setUp()).forEach(call -> own.removeAll(Markers.in(call.params())));
        if (own.isEmpty()) {
            return false;
        }
        Optional<Counterexample> bookkeeping = firstShown(
                        Rivals.renewed(scenario, burst.get(0), burst.get(1), own)
                                .holding(scenario.hold().orElse(null)),
                        found -> true)
                .filter(shown -> shown.suspicion().rule() == Rule.NOT_LINEARIZABLE
                        && shown.suspicion().severity() == Severity.WARNING);
        bookkeeping.ifPresent(shown -> tester.maskDifferences(shown.evidence()));
        return bookkeeping.isPresent() && tester.explainsOnSecondLook(seen);
    }

    /**
     * The files lack a write that the reads show. If an orderly restart then loses it, that is the plainer finding.
     *
     * @param small what it was shrunk to, which may have no read left
     */
    Optional<Counterexample> lostAtRestart(Counterexample seen, Scenario small) {
        Comparison comparison = seen.evidence().comparison();
        Scenario scenario = seen.scenario();
        if (seen.suspicion().rule() != Rule.DIVERGED
                || comparison == null
                || !tester.runner().spec().launched()
                || scenario.reads().isEmpty()
                || scenario.observation().contains(new Step.Restart())
                || comparison
                        .observed()
                        .markers(Observation::isFile)
                        .containsAll(comparison.observed().markers(Call.labels(scenario.reads())::contains))) {
            return Optional.empty();
        }
        return firstShown(
                Slices.withoutOrphans(small.observing(scenario.observation())).restarting(),
                found -> found.rule() == Rule.LOST_UPDATE && found.severity() == Severity.ERROR);
    }

    private Optional<Counterexample> firstShown(Scenario scenario, Predicate<Suspicion> wanted) {
        return IntStream.range(0, scenario.hold().isPresent() ? 1 : Confirmation.QUICK_TRIES)
                .boxed()
                .flatMap(n -> tester.again(scenario, Patience.BRIEF, false).stream())
                .flatMap(trial -> trial.suspicions().stream()
                        .filter(wanted)
                        .map(found -> new Counterexample(found, trial.evidence())))
                .findFirst();
    }
}
