package dev.mcprace.check;

import static java.util.Objects.requireNonNull;

import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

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

    /** Whether more of the writes succeeded than in this serial run, which they must not where there is a quota. */
    public static boolean moreSucceeded(Scenario scenario, Observation observed, Observation serial) {
        return succeeded(scenario.burst(), observed).size()
                > succeeded(scenario.burst(), serial).size();
    }

    /** Whether the same number of writes succeed in each of these serial runs, and they are the first. */
    public static boolean endAlike(Scenario scenario, List<Observation> serial) {
        long most = serial.stream()
                .mapToLong(run -> succeeded(scenario.burst(), run).size())
                .max()
                .orElse(0);
        return most > 0 && serial.stream().allMatch(run -> endsAt(most, scenario.burst(), run));
    }

    private static List<Call> succeeded(List<Call> writes, Observation run) {
        return writes.stream()
                .filter(call -> !run.failed().contains(call.label()))
                .toList();
    }

    /** A limit lets the first so many through, and then none. A flaky tool fails anywhere, and a limiter refills. */
    private static boolean endsAt(long limit, List<Call> writes, Observation serial) {
        List<String> labels = Call.labels(writes);
        List<String> inOrder = serial.order().stream().filter(labels::contains).toList();
        return IntStream.range(0, inOrder.size())
                .allMatch(i -> serial.failed().contains(inOrder.get(i)) == (i >= limit));
    }

    static Judgement judge(SerialRuns runs, StateDiff diff) {
        Scenario scenario = runs.scenario;
        List<Call> writes = runs.burst;
        Map<Call, Set<String>> own = new HashMap<>();
        writes.forEach(call -> own.put(call, scenario.ownMarkers(call)));
        long most = runs.serial.stream()
                .mapToLong(run -> succeeded(writes, run).size())
                .max()
                .orElseThrow();
        List<Call> winners = succeeded(writes, runs.observed);
        if (winners.size() > most
                && endAlike(scenario, runs.serial)
                && scenario.start().pristine()
                && !scenario.start().twoProcesses()) {
            return Judgement.violated(diff.suspect(
                    Rule.NOT_LINEARIZABLE,
                    "A limit is exceeded: " + winners.size()
                            + " overlapping writes succeeded. One at a time, only " + most
                            + (most == 1 ? " does:" : " do:"),
                    runs.differences(runs.closest(), Noise.View.UNORDERED, runs::isFinal)));
        }
        if (most == 0) {
            return Judgement.unknown("every write of the batch fails one at a time too");
        }
        Judgement judgement = Judgement.HOLDS;
        for (Predicate<String> place : places(scenario)) {

            Set<String> present = runs.observed.markers(place);
            // A page shows only the writes in the middle in both orders, so each is held to what the least visible one
            // keeps.
            long kept = runs.serial.stream()
                    .flatMapToLong(run -> {
                        Set<String> surviving = run.markers(place);
                        return succeeded(writes, run).stream()
                                .mapToLong(call -> requireNonNull(own.get(call)).stream()
                                        .filter(surviving::contains)
                                        .count());
                    })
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
            if (!lost.isEmpty() && readsFailed) {
                judgement = Judgement.unknown("a read that should show the writes failed");
            } else if (!lost.isEmpty()) {
                Set<String> gone = requireNonNull(own.get(lost.get(0)));
                List<String> where = runs.serial.get(0).items().keySet().stream()
                        .filter(place)
                        .filter(item -> !Collections.disjoint(runs.serial.get(0).markers(item::equals), gone))
                        .limit(1)
                        .toList();
                return Judgement.violated(diff.suspect(
                        Rule.LOST_UPDATE,
                        lost.size() + " of " + runs.acknowledgedWrites().size() + " acknowledged writes "
                                + (lost.size() == 1 ? "is" : "are")
                                + " gone. One at a time, all of them stay:",
                        where));
            }
        }
        return judgement;
    }
}
