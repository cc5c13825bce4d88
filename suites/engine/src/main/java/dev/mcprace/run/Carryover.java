package dev.mcprace.run;

import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Tells what a cheap reset has kept from noise that two cold starts happened to agree on, such as a duration of 0 or 1 ms.
 * What is kept never comes right twice in a row. Once proves nothing: a flag may flip back, and a new origin has nothing
 * to keep.
 */
public final class Carryover {
    private static final int MOST_RUNS = 8;

    /** Three cold starts often agree on a duration, and to give up cheap resets costs hundreds of them. */
    private static final int FURTHER_COLD_RUNS = 5;

    /** Each further one costs a cold start, for every server that does keep something in memory. */
    private static final int RESTORES = 3;

    private Carryover() {}

    /**
     * Whether a cheap reset has kept anything. Noise with many values, and a value that drifts as the free space of a disk does,
     * seldom come right either, so later cold starts have to give what the first ones gave.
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
        List<Observation> colder = new ArrayList<>(cold);
        for (int run = 0; run < FURTHER_COLD_RUNS; run++) {
            colder.add(coldAgain.get());
            if (Noise.of(colder, Map.of())
                    .differences(cheap, cold.get(0), Noise.View.MASKED)
                    .isEmpty()) {
                return false;
            }
        }
        return keepsDiffering(cheap, colder, cheapAgain);
    }

    /**
     * Whether a server whose files were put back under it answers as a cold one. What it keeps in memory shows at the first
     * restore of every server, and noise does not, so a difference is tried again on a new one.
     *
     * @param early the reads ahead of all writes, in which a marker can only be left from the run before
     * @param restored makes the same calls on the latest server; empty if its files could not be put back
     */
    public static boolean noneAfterRestore(
            List<Observation> cold,
            Predicate<String> early,
            Supplier<Optional<Observation>> restored,
            Supplier<Observation> coldAgain) {
        List<Observation> colder = new ArrayList<>(cold);
        for (int restore = 0; restore < RESTORES; restore++) {
            if (restore > 0) {
                colder.add(coldAgain.get());
            }
            Optional<Observation> seen = restored.get()
                    .filter(run -> run.markers(early).equals(cold.get(0).markers(early)));
            if (seen.isEmpty()) {
                return false;
            }
            if (Noise.of(colder, Map.of())
                    .differences(seen.get(), cold.get(0), Noise.View.MASKED)
                    .isEmpty()) {
                return true;
            }
        }
        return false;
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
