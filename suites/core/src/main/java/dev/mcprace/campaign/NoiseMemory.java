package dev.mcprace.campaign;

import dev.mcprace.catalog.Profiles;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Where each tool's replies and each file have varied. Noise with few values hides in any two runs, but not in a hundred. */
final class NoiseMemory {
    private static final int MOST = 200;

    private final Map<String, Set<String>> masks = new HashMap<>();

    /** Learns from these serial runs, and adds what earlier ones have taught. */
    Comparison comparison(Scenario scenario, Observation observed, List<Observation> serial) {
        Map<String, String> kinds = new HashMap<>();
        observed.items().keySet().forEach(item -> kinds.put(item, Markers.blanked(item)));
        scenario.calls().forEach(call -> kinds.put(call.label(), Profiles.key(call.method(), call.params())));
        Noise noise = Noise.of(serial, Map.of());
        Map<String, Set<String>> known = new TreeMap<>();
        kinds.forEach((item, kind) -> {
            Set<String> varying = noise.varyingValues(item);
            if (!varying.isEmpty() && masks.size() < MOST) {
                Set<String> places = masks.computeIfAbsent(kind, key -> new TreeSet<>());
                varying.stream().limit(MOST - places.size()).forEach(places::add);
            }
        });
        kinds.forEach((item, kind) ->
                Optional.ofNullable(masks.get(kind)).ifPresent(places -> known.put(item, new TreeSet<>(places))));
        return new Comparison(observed, serial, known);
    }
}
