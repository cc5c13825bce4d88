package dev.mcprace.run;

import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells what a cheap reset has kept from noise that two cold starts happened to agree on, such as a duration of 0 or 1 ms.
 * What is kept never comes right twice in a row. Once proves nothing: a flag may flip back, and a new origin has nothing
 * to keep.
 */
public final class Carryover {
    private static final int MOST_RUNS = 8;

    private Carryover() {}

    /**
     * Whether a cheap reset has kept anything. A value that drifts, such as the free space of a disk, never comes right again
     * either, so a later cold start has to give what the first ones gave.
     *
     * @param cold two runs after cold starts
     * @param cheapAgain makes the same calls on a further cheap server, and {@code coldAgain} on a cold one
     */
    public static boolean in(
            Observation cheap,
            List<Observation> cold,
            Supplier<Observation> cheapAgain,
            Supplier<Observation> coldAgain) {
        if (!keepsDiffering(cheap, cold, cheapAgain)) {
            return false;
        }
        Observation later = coldAgain.get();
        return Noise.of(cold, Map.of())
                        .differences(later, cold.get(0), Noise.View.MASKED)
                        .isEmpty()
                || keepsDiffering(
                        cheapAgain.get(),
                        Stream.concat(Stream.of(later), cold.stream()).toList(),
                        cheapAgain);
    }

    private static boolean keepsDiffering(Observation cheap, List<Observation> cold, Supplier<Observation> again) {
        Noise noise = Noise.of(cold, Map.of());
        return among(
                noise.differences(cheap, cold.get(0), Noise.View.MASKED),
                () -> noise.differences(again.get(), cold.get(0), Noise.View.MASKED));
    }

    /**
     * Whether any of these was kept.
     *
     * @param differing the replies and files in which a cheap server differed from a cold one
     * @param again runs a further cheap server, and gives the same of that
     */
    static boolean among(Set<String> differing, Supplier<Set<String>> again) {
        Set<String> suspects = withoutCounts(differing);
        Set<String> before = Set.copyOf(suspects);
        for (int run = 0; run < MOST_RUNS && !suspects.isEmpty(); run++) {
            Set<String> earlier = before;
            Set<String> now = withoutCounts(again.get());
            suspects.removeIf(item -> !earlier.contains(item) && !now.contains(item));
            before = now;
        }
        return !suspects.isEmpty();
    }

    /** A count that is kept may give a file another name each time. */
    private static Set<String> withoutCounts(Set<String> items) {
        return items.stream()
                .map(item -> Observation.isFile(item) ? item.replaceAll("\\d+", "0") : item)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
