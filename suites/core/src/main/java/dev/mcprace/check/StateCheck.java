package dev.mcprace.check;

import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Noise.View;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Linearizability with no model: some serial order of the same calls must give the same replies and the same files.
 * Where none does, this names what went wrong.
 */
final class StateCheck implements Check {

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Comparison comparison = evidence.comparison();
        if (comparison == null) {
            return FailedReads.inspect(evidence).stream();
        }
        if (comparison.serial().isEmpty()) {
            return Stream.empty();
        }
        SerialRuns runs = new SerialRuns(evidence.scenario(), comparison);
        StateDiff diff = new StateDiff(evidence.scenario(), runs);
        Optional<Suspicion> main = ArtifactCheck.unparsable(runs, diff)
                .or(() -> ArtifactCheck.failedCheck(
                        Observation.RESTART,
                        Rule.RESTART_FAILS,
                        "The server cannot restart on what it left.",
                        runs,
                        diff))
                .or(() -> !evidence.scenario().has(Need.WIDE)
                        ? narrow(runs, diff)
                        : MarkerSurvival.inspect(runs, diff, evidence.scenario()));
        return Stream.concat(
                main.stream(),
                ArtifactCheck.failedCheck(
                        Observation.VERIFY,
                        Rule.VERIFY_FAILS,
                        "Your --verify command fails, and passes after every serial run.",
                        runs,
                        diff)
                        .stream());
    }

    private static Optional<Suspicion> narrow(SerialRuns runs, StateDiff diff) {
        if (runs.identical()) {
            return Optional.empty();
        }
        List<Call> strange = runs.strangeFailures();
        List<Observation> agreeing = runs.agreeing(View.MASKED, item -> true);
        if (!agreeing.isEmpty() && !runs.explained()) {
            return Optional.of(diff.suspect(
                    Rule.REFUSAL_TOOK_EFFECT, "A call that was refused as busy took effect all the same.", List.of()));
        }
        // A write that failed may have done part of its work, so nothing else about the state is proved.
        if (!strange.isEmpty()
                && (!agreeing.isEmpty()
                        || strange.stream().anyMatch(call -> call.solo().writes()))) {
            return strange.stream()
                    .filter(call -> !runs.observed.item(call.label()).asText().equals("no reply"))
                    .findFirst()
                    .map(call -> diff.suspect(
                            Rule.ERROR_UNDER_OVERLAP,
                            "A call to " + call.subject() + " failed under overlap, and in no serial order.",
                            List.of(call.label())));
        }
        if (!agreeing.isEmpty()) {
            return Optional.empty();
        }
        List<String> differing = runs.differences(runs.closest(), View.UNORDERED, item -> !runs.failed.contains(item));
        if (differing.isEmpty()) {
            return Optional.of(diff.suspect(
                    Rule.ORDER_ONLY,
                    "The result differs from a serial one in order alone.",
                    runs.differences(runs.closest(), View.MASKED, item -> true)));
        }
        if (!runs.agreeing(View.UNORDERED, item -> !Observation.isFile(item)).isEmpty()) {
            return Optional.of(ArtifactCheck.filesAlone(runs, diff));
        }
        Set<String> restless = runs.restlessReads();
        if (!runs.agreeingInSubstance(item -> !restless.contains(item)).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(lostUpdate(runs, diff)
                .or(() -> duplicate(runs, diff))
                .or(() -> overlappingRepliesAlone(runs, diff))
                .or(() -> ArtifactCheck.blend(runs, diff))
                .orElseGet(() -> WriteReplies.alike(runs)
                        ? diff.suspect(
                                Rule.LOST_UPDATE,
                                "Two writes gave the same reply, as if each had been alone, and no serial order explains the result:",
                                differing)
                        : diff.suspect(Rule.NOT_LINEARIZABLE, "No serial order explains the result:", differing)));
    }

    /** A write succeeded, its marker is gone, and no serial run has both. */
    private static Optional<Suspicion> lostUpdate(SerialRuns runs, StateDiff diff) {
        List<String> succeeded = runs.succeededWrites();
        // One write may rightly overwrite the other.
        if (runs.agreeing(View.UNORDERED, runs::isStored).stream()
                .anyMatch(run -> Collections.disjoint(run.failed(), succeeded)
                        && !run.markers(runs::isStored).isEmpty())) {
            return Optional.empty();
        }
        List<Observation> alike = runs.serial.stream()
                .filter(run -> runs.differences(run, View.UNORDERED, succeeded::contains)
                        .isEmpty())
                .toList();
        // A log would hold the marker of a write that the store has lost, so reads speak first.
        for (Predicate<String> where :
                List.<Predicate<String>>of(item -> !Observation.isFile(item) && runs.isFinal(item), runs::isDataFile)) {
            Set<String> present = runs.observed.markers(where);
            Set<String> inEveryRun = new HashSet<>(runs.serial.get(0).markers(where));
            runs.serial.forEach(run -> inEveryRun.retainAll(run.markers(where)));
            Set<String> inSomeRun = runs.serial.stream()
                    .flatMap(run -> run.markers(where).stream())
                    .collect(Collectors.toSet());
            boolean lost = !alike.isEmpty()
                    ? alike.stream().noneMatch(run -> present.containsAll(run.markers(where)))
                    : !present.containsAll(inEveryRun)
                            || runs.cast.burst().stream()
                                    .filter(call -> succeeded.contains(call.label()))
                                    .anyMatch(call -> runs.cast.ownMarkers(call).stream()
                                            .anyMatch(
                                                    marker -> inSomeRun.contains(marker) && !present.contains(marker)));
            boolean cameBack = runs.cast.prefix().stream()
                    .flatMap(call -> Markers.in(call.params()).stream())
                    .anyMatch(marker -> present.contains(marker) && !inSomeRun.contains(marker));
            if ((lost || cameBack) && succeeded.size() > 1) {
                List<String> differing = new ArrayList<>(
                        runs.differences(runs.closest(), View.UNORDERED, item -> !runs.failed.contains(item)));
                return Optional.of(diff.suspect(
                        Rule.LOST_UPDATE,
                        (succeeded.size() == 2 ? "Both" : "The")
                                + " writes succeeded, but one is undone. No serial order does that:",
                        differing));
            }
        }
        return Optional.empty();
    }

    private static Optional<Suspicion> duplicate(SerialRuns runs, StateDiff diff) {
        Set<String> markers = runs.observed.markers(runs::isFinal);
        return runs.observed.items().keySet().stream()
                .filter(runs::isFinal)
                .filter(item -> markers.stream()
                        .anyMatch(marker -> occurrences(runs.observed, item, marker) > 1
                                && runs.serial.stream()
                                        .allMatch(run -> occurrences(run, item, marker)
                                                < occurrences(runs.observed, item, marker))))
                .findFirst()
                .map(item -> diff.suspect(
                        Rule.DUPLICATE, "Something is stored more often than in any serial order:", List.of(item)));
    }

    private static long occurrences(Observation run, String item, String marker) {
        return Pattern.compile(marker)
                .matcher(run.item(item).toString())
                .results()
                .count();
    }

    /** The final state is a serial one; only what the overlapping calls replied is not. */
    private static Optional<Suspicion> overlappingRepliesAlone(SerialRuns runs, StateDiff diff) {
        Set<String> readers = runs.cast.burst().stream()
                .filter(call -> !call.solo().writes())
                .map(Call::label)
                .collect(Collectors.toSet());
        return runs.agreeingInSubstance(item -> !readers.contains(item)).stream()
                .findFirst()
                .map(run -> {
                    List<String> differing = runs.differences(run, View.UNORDERED, readers::contains);
                    boolean severalFiles = runs.observed.items().keySet().stream()
                                    .filter(item -> runs.isDataFile(item)
                                            && !runs.observed
                                                    .markers(item::equals)
                                                    .isEmpty())
                                    .count()
                            > 1;
                    return severalFiles
                            ? diff.suspect(
                                    Rule.MULTI_FILE_READ,
                                    "A read of a store with several files saw a state that no serial order has:",
                                    differing)
                            : diff.suspect(Rule.TORN_READ, "A read saw a state that no serial order has:", differing);
                })
                .or(() -> runs.agreeing(View.UNORDERED, runs::isStored).stream()
                        .findFirst()
                        .map(run -> WriteReplies.judge(runs, run, diff)));
    }
}
