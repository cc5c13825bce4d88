package dev.mcprace.campaign;

import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.model.Traces;
import dev.mcprace.workload.Aim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A rival on another record that cannot pass a held call waits for a lock that is not the record's. Points in a row at which
 * that happens are a critical section. A rival that waits at two of them has the same schedule at each point between.
 */
final class CriticalSections {
    /** What became of a rival on another record. */
    enum Meeting {
        WAITED,
        PASSED,
        /** The call did not come to the point. */
        NONE
    }

    private record Point(String tool, String name) {}

    private final Traces traces;
    private final Duties duties;
    private final Shard shard;
    private final Map<Pair, Map<Point, Meeting>> meetings = new HashMap<>();
    private final Set<Point> locked = new HashSet<>();

    CriticalSections(Traces traces, Duties duties, Shard shard) {
        this.traces = traces;
        this.duties = duties;
        this.shard = shard;
    }

    /** Of a hold with one rival. One that has read a file before it waits may have seen what differs from point to point. */
    static Meeting meeting(History history, Exchange rival) {
        return history.all(Event.Acted.class)
                .filter(acted -> acted.action() == Action.RELEASE)
                .findFirst()
                .map(release -> rival.accepted()
                                && rival.endedAt() > release.at()
                                && history.all(Event.Traced.class)
                                        .noneMatch(step -> step.at() < release.at()
                                                && step.call().equals(rival.call())
                                                && step.entry().kind() == TraceEntry.Kind.READ)
                        ? Meeting.WAITED
                        : Meeting.PASSED)
                .orElse(Meeting.NONE);
    }

    /** The way that the pair should take next. Where a lock has been met, the holds that may spare others go first. */
    Aim next(Pair pair) {
        Aim usual = pair.owed.iterator().next();
        String tool = pair.held(usual);
        if (usual.point().isEmpty() || locked.stream().noneMatch(point -> point.tool.equals(tool))) {
            return usual;
        }
        Set<String> inside = between(pair, tool, point -> true);
        return pair.owed.stream()
                .filter(way -> tells(way) && pair.held(way).equals(tool) && !inside.contains(way.point()))
                .findFirst()
                .orElse(usual);
    }

    static boolean tells(Aim way) {
        return way.keys() == Aim.Keys.APART && way.round() == 0 && !way.point().isEmpty();
    }

    /** Hears of a way that {@link #tells}, and that has passed. */
    void note(Pair pair, Aim way, Meeting meeting) {
        String tool = pair.held(way);
        Point point = new Point(tool, way.point());
        meetings.computeIfAbsent(pair, any -> new HashMap<>()).put(point, meeting);
        if (meeting == Meeting.WAITED) {
            locked.add(point);
        }
        Set<String> needless = between(pair, tool, end -> met(pair, end, Meeting.WAITED));
        pair.waive(other -> pair.held(other).equals(tool) && needless.contains(other.point()), duties, shard);
    }

    private boolean met(Pair pair, Point point, Meeting meeting) {
        return meetings.getOrDefault(pair, Map.of()).get(point) == meeting;
    }

    /** The points that lie between two such ends of one section. */
    private Set<String> between(Pair pair, String tool, Predicate<Point> isEnd) {
        Set<String> owed = pair.aims.stream()
                .filter(way -> pair.held(way).equals(tool))
                .map(Aim::point)
                .collect(Collectors.toSet());
        Set<String> inside = new HashSet<>();
        for (List<String> path : traces.paths(tool)) {
            // From the first end of the present section on.
            List<String> section = new ArrayList<>();
            for (String name : path) {
                Point point = new Point(tool, name);
                if (!owed.contains(name) || met(pair, point, Meeting.NONE)) {
                    continue;
                }
                if (!locked.contains(point) || met(pair, point, Meeting.PASSED)) {
                    section.clear();
                } else if (isEnd.test(point) || !section.isEmpty()) {
                    section.stream().skip(1).filter(any -> isEnd.test(point)).forEach(inside::add);
                    section.add(name);
                }
            }
        }
        return inside;
    }
}
