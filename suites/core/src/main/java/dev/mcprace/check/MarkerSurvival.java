package dev.mcprace.check;

import static java.util.Objects.requireNonNull;

import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The test for wide batches, which have too many orders to try: if every write's marker survives the serial controls,
 * every acknowledged one must survive the batch. It needs no reset.
 */
public final class MarkerSurvival {
    private MarkerSurvival() {}

    private static List<Predicate<String>> places(Scenario scenario) {
        // One process need not see what another has written, as long as the folder keeps it.
        Predicate<String> reads = Call.labels(scenario.reads())::contains;
        return scenario.start().twoProcesses() ? List.of(Observation::isFile) : List.of(reads, Observation::isFile);
    }

    /** Whether anything is missing, and so whether the controls have to run. */
    public static boolean needsControls(Scenario scenario, Observation observed) {

        List<Set<String>> acknowledged = scenario.burst().stream()
                .filter(call -> !observed.failed().contains(call.label()))
                .map(scenario::ownMarkers)
                .toList();
        // The writes are alike, so a place that shows as many markers of each has lost none of them.
        return observed.problems().values().stream().anyMatch(problem -> !problem.isEmpty())
                || places(scenario).stream()
                        .map(observed::markers)
                        .anyMatch(present -> acknowledged.stream()
                                        .map(own -> own.stream()
                                                .filter(present::contains)
                                                .count())
                                        .distinct()
                                        .count()
                                > 1);
    }

    static Optional<Suspicion> inspect(SerialRuns runs, StateDiff diff) {
        Scenario scenario = runs.scenario;
        List<Call> writes = runs.burst;
        Map<Call, Set<String>> own = new HashMap<>();
        writes.forEach(call -> own.put(call, scenario.ownMarkers(call)));
        if (runs.serial.stream()
                .anyMatch(run -> writes.stream().anyMatch(call -> run.failed().contains(call.label())))) {
            return Optional.empty();
        }
        for (Predicate<String> place : places(scenario)) {
            Set<String> surviving = new HashSet<>(runs.serial.get(0).markers(place));
            runs.serial.forEach(run -> surviving.retainAll(run.markers(place)));
            Set<String> present = runs.observed.markers(place);
            // A page shows only the writes in the middle in both orders, so each is held to what the least visible one
            // keeps.
            long kept = own.values().stream()
                    .mapToLong(markers ->
                            markers.stream().filter(surviving::contains).count())
                    .min()
                    .orElse(0);
            List<Call> lost = writes.stream()
                    .filter(call -> !runs.excused.contains(call.label())
                            && requireNonNull(own.get(call)).stream()
                                            .filter(present::contains)
                                            .count()
                                    < kept)
                    .toList();
            boolean readsFailed = scenario.reads().stream()
                    .map(Call::label)
                    .anyMatch(label -> place.test(label)
                            && (runs.observed.unknown().contains(label)
                                    || runs.observed.busy().contains(label))
                            && scenario.call(label).orElseThrow().references().values().stream()
                                    .noneMatch(reference -> runs.excused.contains(reference.call())));
            if (!lost.isEmpty() && !readsFailed) {
                Set<String> gone = requireNonNull(own.get(lost.get(0)));
                List<String> where = runs.serial.get(0).items().keySet().stream()
                        .filter(place)
                        .filter(item -> !Collections.disjoint(runs.serial.get(0).markers(item::equals), gone))
                        .limit(1)
                        .toList();
                return Optional.of(diff.suspect(
                        Rule.LOST_UPDATE,
                        lost.size() + " of " + runs.acknowledgedWrites().size() + " acknowledged writes "
                                + (lost.size() == 1 ? "is" : "are")
                                + " gone. One at a time, in either order, all of them stay:",
                        where));
            }
        }
        return Optional.empty();
    }
}
