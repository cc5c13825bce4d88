package dev.mcprace.confirm;

import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** Where each tool's replies and each file have varied. Noise with few values hides in any two runs, but not in a hundred. */
final class NoiseMemory {
    private static final int MOST = 200;

    final Map<String, Set<String>> masks = new TreeMap<>();

    /** A backup shows as one only in a run in which its original changes twice. */
    private final Set<String> backups = new TreeSet<>();

    /**
     * The reads that show only some records, chosen anew each time, with the fewest markers that they then showed. Such a
     * choice comes out alike in several runs, sooner or later.
     */
    private final Map<String, Integer> choices = new TreeMap<>();

    NoiseMemory(Map<String, Set<String>> learned) {
        learned.forEach((kind, places) -> masks.put(kind, new TreeSet<>(places)));
    }

    /** Learns from these serial runs, and adds what earlier ones have taught. */
    Comparison comparison(
            Scenario scenario, Observation observed, List<Observation> serial, List<Observation> partial) {

        Map<String, String> kinds = learn(scenario, observed, serial);
        Map<String, Set<String>> known = new TreeMap<>();
        kinds.forEach((item, kind) ->
                Optional.ofNullable(masks.get(kind)).ifPresent(places -> known.put(item, new TreeSet<>(places))));
        // A read that takes a value from an overlapping call's reply asks another question in each run.
        List<String> burst = Call.labels(scenario.burst());
        scenario.reads().stream()
                .filter(read ->
                        read.references().values().stream().anyMatch(reference -> burst.contains(reference.call())))
                .forEach(read -> known.put(read.label(), Set.of(Profiles.ALL_BUT_MARKERS)));
        // Where all that was written fits into its reply, it has nothing to choose.
        long written = scenario.calls().stream()
                .filter(call -> call.solo().writes())
                .flatMap(call -> call.givenMarkers().stream())
                .distinct()
                .count();
        scenario.reads().stream()
                .filter(read -> written > choices.getOrDefault(kinds.get(read.label()), Integer.MAX_VALUE))
                .forEach(read -> known.put(read.label(), Set.of(Profiles.ALL)));
        // Two empty files are alike too, so only a copy of what we wrote is remembered.
        serial.stream()
                .flatMap(run -> run.backups().stream()
                        .filter(file -> !Markers.in(run.item(file)).isEmpty()))
                .filter(file -> Markers.in(file).isEmpty())
                .forEach(backups::add);
        return new Comparison(
                observed, serial.stream().map(run -> run.withBackups(backups)).toList(), partial, known);
    }

    /** Notes where equal runs differ, and gives the kind of each item. */
    Map<String, String> learn(Scenario scenario, Observation observed, List<Observation> serial) {
        Map<String, String> kinds = new LinkedHashMap<>();
        observed.items().keySet().forEach(item -> kinds.put(item, Markers.blanked(item)));
        scenario.calls().forEach(call -> kinds.put(call.label(), Profiles.key(call.method(), call.params())));
        Noise noise = Noise.of(serial, Map.of());
        kinds.forEach((item, kind) -> {
            Set<String> varying = noise.varyingValues(item);
            if (!varying.isEmpty() && masks.size() < MOST) {
                Set<String> places = masks.computeIfAbsent(kind, key -> new TreeSet<>());
                varying.stream().limit(Math.max(0, MOST - places.size())).forEach(places::add);
            }
        });
        scenario.reads().stream()
                .filter(read -> !scenario.lags() && noise.markersVary(read.label()) && showsOtherRecords(read, serial))
                .forEach(read -> serial.forEach(run -> choices.merge(
                        kinds.get(read.label()),
                        Markers.in(run.item(read.label())).size(),
                        Math::min)));
        return kinds;
    }

    /** Whether each of two equal runs shows something that the other does not. */
    private static boolean showsOtherRecords(Call read, List<Observation> serial) {
        Function<Observation, Set<String>> shown = run -> run.markers(read.label()::equals);
        return serial.stream()
                .anyMatch(one -> serial.stream()
                        .anyMatch(other -> one.order().equals(other.order())
                                && one.failed().equals(other.failed())
                                && !shown.apply(one).containsAll(shown.apply(other))
                                && !shown.apply(other).containsAll(shown.apply(one))));
    }
}
