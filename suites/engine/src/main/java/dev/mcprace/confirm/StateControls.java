package dev.mcprace.confirm;

import dev.mcprace.check.Evidence;
import dev.mcprace.check.Rule;
import dev.mcprace.check.SerialRuns;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import dev.mcprace.run.WaitLimit;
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
import java.util.stream.Stream;

/** Varies a race that has harmed the state, to tell what the harm amounts to. */
public record StateControls(Tester tester) {
    private static final int RESTARTS = 2;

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
        Scenario apart = Rivals.renewed(scenario, burst.get(0), burst.get(1), own)
                .holding(scenario.hold().orElse(null));
        return shown(apart, scenario.hold().isPresent() ? 1 : Confirmation.QUICK_TRIES, false, found -> true)
                .findFirst()
                .filter(control ->
                        control.suspicion().severity() == Severity.WARNING && onlyCountsAreShort(control.evidence()))
                .filter(control -> tester.explainsWithMasksOf(control.evidence(), seen))
                .isPresent();
    }

    /**
     * Equal calls that got the same numbers may share an id, or may both have filled a cache. An id is another for each
     * further call. Numbers that stay as they are after the first call only count its work, and are masked from now on.
     */
    boolean countedWorkDoneOnce(Counterexample seen) {
        Scenario scenario = seen.scenario();
        Comparison compared = seen.evidence().comparison();
        List<Call> burst = scenario.burst();
        if (seen.suspicion().rule() != Rule.DUPLICATE
                || compared == null
                || burst.stream()
                                .map(call -> List.of(call.params(), call.references()))
                                .distinct()
                                .count()
                        != 1
                || compared.serial().stream().anyMatch(run -> !run.failed().isEmpty())
                || !new SerialRuns(scenario, compared).endExplained()) {
            return false;
        }
        Call first = burst.get(0).labelled(burst.get(0).label() + ".first").withId(null);
        Scenario later = scenario.holding(null)
                .settingUp(Stream.concat(scenario.setUp().stream(), Step.inTurn(List.of(first)).stream())
                        .toList());
        return tester.again(later, WaitLimit.BRIEF, false)
                        .map(trial -> trial.evidence().comparison())
                        .filter(warm -> new SerialRuns(later, warm).answerAlike())
                        .isPresent()
                && tester.explainsWithoutPlacesOfOrder(seen);
    }

    private static boolean onlyCountsAreShort(Evidence evidence) {
        Comparison comparison = evidence.comparison();
        return comparison != null
                && !comparison.serial().isEmpty()
                && new SerialRuns(evidence.scenario(), comparison).onlyCountsAreShort();
    }

    /** The files lack a write that the reads showed. If an orderly restart then loses it, that is the plainer finding. */
    public Optional<Finding> lostAtRestart(Finding finding) {
        Counterexample seen = finding.first();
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
        // What it was shrunk to may have no read left.
        Scenario restarted = Slices.withoutOrphans(finding.smallest().scenario().observing(scenario.observation()))
                .restarting();
        List<Counterexample> losses = shown(
                        restarted,
                        RESTARTS,
                        true,
                        found -> found.rule() == Rule.LOST_UPDATE && found.severity() == Severity.ERROR)
                .toList();
        return losses.stream()
                .findFirst()
                .map(loss -> new Finding(loss, seen, false, losses.size(), RESTARTS, List.of()));
    }

    private Stream<Counterexample> shown(Scenario scenario, int tries, boolean careful, Predicate<Suspicion> wanted) {
        return IntStream.range(0, tries)
                .boxed()
                .flatMap(n -> tester.again(scenario, WaitLimit.BRIEF, careful).stream())
                .flatMap(trial -> trial.suspicions().stream()
                        .filter(wanted)
                        .limit(1)
                        .map(found -> new Counterexample(found, trial.evidence())));
    }
}
