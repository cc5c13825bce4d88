package dev.mcprace.run;

import dev.mcprace.compare.Observation;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Tells what a cheap reset has kept from noise that two cold starts happened to agree on, such as a duration of 0 or 1 ms.
 * What is kept never comes right twice in a row. Once proves nothing: a flag may flip back, and a new origin has nothing
 * to keep.
 */
public final class Carryover {
    private static final int MOST_RUNS = 8;

    private Carryover() {}

    /**
     * Whether any of these was kept.
     *
     * @param differing the replies and files in which a cheap server differed from a cold one
     * @param again runs a further cheap server, and gives the same of that
     */
    public static boolean among(Set<String> differing, Supplier<Set<String>> again) {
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
