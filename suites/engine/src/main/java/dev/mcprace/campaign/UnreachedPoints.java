package dev.mcprace.campaign;

import dev.mcprace.workload.Aim;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A tool may have come to a point only in the state in which it was profiled. A hold there is then no race, and its further
 * rivals are spared it. Its holds against itself are not, and {@link LaterPaths} repeats those where it did come there.
 */
final class UnreachedPoints {
    /** Each rival brings a set-up of its own, so this many have to miss a point, and none to reach it. */
    private static final int RIVALS = 8;

    private record Point(String tool, String name, Aim.Keys keys) {
        Point(Pair pair, Aim way) {
            this(pair.held(way), way.point(), way.keys());
        }
    }

    private final Collection<Pair> pairs;
    private final Duties duties;
    private final Shard shard;
    private final Set<Point> reached = new HashSet<>();
    private final Map<Point, Set<List<String>>> missedBy = new HashMap<>();

    UnreachedPoints(Collection<Pair> pairs, Duties duties, Shard shard) {
        this.pairs = pairs;
        this.duties = duties;
        this.shard = shard;
    }

    /** Hears of a try, and whether its first call came to the point of its hold. */
    void note(Pair tried, Aim aim, boolean held) {
        Point point = new Point(tried, aim);
        if (held || aim.point().isEmpty()) {
            reached.add(point);
            return;
        }
        Set<List<String>> missed = missedBy.computeIfAbsent(point, any -> new HashSet<>());
        if (!tried.self() && missed.add(tried.tools) && missed.size() == RIVALS && !reached.contains(point)) {
            pairs.stream()
                    .filter(pair -> !pair.self())
                    .forEach(pair -> pair.waive(way -> point.equals(new Point(pair, way)), duties, shard));
        }
    }
}
