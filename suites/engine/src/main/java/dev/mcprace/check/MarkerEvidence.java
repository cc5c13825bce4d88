package dev.mcprace.check;

import dev.mcprace.compare.Noise.View;
import dev.mcprace.compare.Observation;
import dev.mcprace.compare.Places;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the markers say of a run that no serial order explains: that a write is gone, or is there twice. */
final class MarkerEvidence {
    private MarkerEvidence() {}

    /** A log would hold the marker of a write that the store has lost, so reads speak first. */
    private static List<Predicate<String>> places(SerialRuns runs) {
        return List.of(item -> runs.isFinalRead(item) && !runs.excused.contains(item), runs::isDataFile);
    }

    /** An acknowledged write is gone that every serial run keeps, with or without the writes whose outcome is unknown. */
    static Optional<Suspicion> erased(SerialRuns runs, StateDiff diff) {
        return places(runs).stream()
                .filter(where -> runs.acknowledgedWrites().stream()
                        .flatMap(call -> runs.scenario.ownMarkers(call).stream())
                        .anyMatch(marker -> !runs.observed.markers(where).contains(marker)
                                && runs.serial.stream()
                                        .allMatch(run -> run.markers(where).contains(marker))))
                .findFirst()
                .map(where -> diff.suspect(
                        Rule.LOST_UPDATE,
                        whatIsLost(runs, diff, where),
                        runs.differences(runs.closest(), View.UNORDERED, where)));
    }

    /**
     * A write reports as its own a part of its rival's work, as it does in no serial run, and the rival is then refused. Writes
     * that share a save may name each other too, but then both succeed.
     */
    static Optional<Suspicion> takenOver(SerialRuns runs, StateDiff diff) {
        Set<String> stored =
                runs.observed.markers(item -> runs.isStored(item) && !runs.isLog(item) && !runs.excused.contains(item));
        return runs.burst.stream()
                .filter(loser -> loser.solo().writes()
                        && runs.observed.flagged(loser.label())
                        && runs.serial.stream().noneMatch(run -> run.flagged(loser.label())))
                .flatMap(loser -> runs.acknowledgedWrites().stream()
                        .flatMap(taker -> runs.scenario.ownMarkers(loser).stream()
                                .filter(marker -> stored.contains(marker) && claims(runs, taker, marker))
                                .map(marker -> diff.suspect(
                                        Rule.NOT_LINEARIZABLE,
                                        diff.call(taker) + " took in the value " + marker + " of " + diff.call(loser)
                                                + ", which was then refused. One at a time, neither is.",
                                        List.of(taker.label())))))
                .findFirst();
    }

    /** Whether its reply has this marker in a field where, serially, it has its own and never this one. */
    private static boolean claims(SerialRuns runs, Call write, String marker) {
        Function<String, Set<String>> serialFields = wanted -> runs.serial.stream()
                .flatMap(run -> fieldsWith(wanted, write, run))
                .collect(Collectors.toSet());
        return fieldsWith(marker, write, runs.observed)
                .anyMatch(field -> !serialFields.apply(marker).contains(field)
                        && runs.scenario.ownMarkers(write).stream()
                                .anyMatch(own -> serialFields.apply(own).contains(field)));
    }

    /** A text is one field, whatever its words and lines. */
    private static Stream<String> fieldsWith(String marker, Call call, Observation run) {
        return Places.of(Map.of(call.label(), run.item(call.label()))).entrySet().stream()
                .filter(place -> place.getValue().contains(marker))
                .map(place -> place.getKey().field().replaceFirst("(/\\*)?( word \\d+)?$", ""));
    }

    /** The writes succeeded, a marker is gone or has come back, and no serial run has both. */
    static Optional<Suspicion> lostUpdate(SerialRuns runs, StateDiff diff) {
        List<String> succeeded = Call.labels(runs.acknowledgedWrites());
        // One write may rightly overwrite the other.
        if (succeeded.size() < 2
                || runs.serial.stream()
                        .anyMatch(run -> Collections.disjoint(run.failed(), succeeded)
                                && !run.markers(runs::isStored).isEmpty()
                                && places(runs).stream()
                                        .allMatch(where -> run.markers(where).equals(runs.observed.markers(where))))) {
            return Optional.empty();
        }
        return places(runs).stream()
                .filter(where -> lost(runs, succeeded, where) || cameBack(runs, where))
                .findFirst()
                .map(where -> diff.suspect(
                        Rule.LOST_UPDATE,
                        whatIsLost(runs, diff, where),
                        runs.differences(runs.closest(), View.UNORDERED, item -> true)));
    }

    private static String whatIsLost(SerialRuns runs, StateDiff diff, Predicate<String> where) {
        return runs.acknowledgedWrites().stream()
                .flatMap(call -> runs.scenario.ownMarkers(call).stream()
                        .filter(marker ->
                                !runs.observed.markers(where).contains(marker) && inSomeRun(runs, where, marker))
                        .map(marker -> "A write is lost: " + diff.call(call) + " succeeded, but its value " + marker
                                + " is gone"
                                + (runs.scenario.observation().contains(new Step.Restart())
                                        ? " after an orderly restart."
                                        : ".")))
                .findFirst()
                .orElse("A write is lost: " + diff.writes() + " succeeded, but one is undone.");
    }

    /** Two records under one id hide each other from a read by that id, while nothing is lost. */
    static boolean allStored(SerialRuns runs) {
        Set<String> stored = runs.observed.markers(item -> runs.isStored(item) && !runs.isLog(item));
        return runs.acknowledgedWrites().stream()
                .map(runs.scenario::ownMarkers)
                .allMatch(own -> !Collections.disjoint(own, stored));
    }

    private static boolean lost(SerialRuns runs, List<String> succeeded, Predicate<String> where) {
        Set<String> present = runs.observed.markers(where);
        List<Observation> allSucceed = runs.serial.stream()
                .filter(run -> Collections.disjoint(run.failed(), succeeded))
                .toList();
        return allSucceed.isEmpty()
                ? runs.acknowledgedWrites().stream()
                        .flatMap(call -> runs.scenario.ownMarkers(call).stream())
                        .anyMatch(marker -> !present.contains(marker) && inSomeRun(runs, where, marker))
                : allSucceed.stream().noneMatch(run -> present.containsAll(run.markers(where)));
    }

    private static boolean cameBack(SerialRuns runs, Predicate<String> where) {
        Set<String> present = runs.observed.markers(where);
        return Step.calls(runs.scenario.setUp()).stream()
                .flatMap(call -> Markers.in(call.params()).stream())
                .anyMatch(marker -> present.contains(marker) && !inSomeRun(runs, where, marker));
    }

    private static boolean inSomeRun(SerialRuns runs, Predicate<String> where, String marker) {
        return runs.serial.stream().anyMatch(run -> run.markers(where).contains(marker));
    }

    static Optional<Suspicion> duplicate(SerialRuns runs, StateDiff diff) {
        Set<String> markers = runs.observed.markers(runs::isFinal);
        return runs.observed.items().keySet().stream()
                .filter(item -> runs.isStored(item) && !runs.isLog(item) && !runs.excused.contains(item))
                .flatMap(item -> markers.stream()
                        .filter(marker -> runs.observed.occurrences(item, marker) > 1
                                && runs.serial.stream()
                                        .allMatch(run -> run.occurrences(item, marker)
                                                < runs.observed.occurrences(item, marker)))
                        .map(marker -> diff.suspect(
                                Rule.DUPLICATE,
                                "The value " + marker + " is stored more often than any serial order allows:",
                                List.of(item))))
                .findFirst();
    }
}
