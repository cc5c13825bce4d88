package dev.mcprace.campaign;

import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.model.Traces;
import dev.mcprace.workload.Aim;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A rival on another record that cannot pass a held call waits for a lock that is not the record's. The points that the call
 * then comes to before the rival stirs are a critical section. A rival that waits from one of them to another enters at the
 * same place from each point between.
 */
final class CriticalSections {
    /**
     * What became of a rival on another record.
     *
     * @param held false if the call did not come to the point
     * @param waitedAt that point and the later ones, for as long as the rival waited. Empty if it passed
     */
    record Meeting(boolean held, Set<String> waitedAt) {
        /** A rival that has touched a file before it waits may have met what differs from point to point. */
        static Meeting of(History history, Exchange first, Exchange rival) {
            long released = history.all(Event.Acted.class)
                    .filter(acted -> acted.action() == Action.RELEASE)
                    .mapToLong(Event::at)
                    .findFirst()
                    .orElse(Long.MAX_VALUE);
            List<Event.Traced> steps = history.all(Event.Traced.class).toList();
            long stirred = steps.stream()
                    .filter(step -> step.call().equals(rival.call())
                            && (step.at() > released || step.entry().isAccess()))
                    .mapToLong(Event::at)
                    .reduce(rival.endedAt(), Math::min);
            return new Meeting(
                    history.did(Action.HOLD),
                    steps.stream()
                            .filter(step -> rival.accepted() && stirred > released && step.at() < stirred)
                            .filter(step -> step.call().equals(first.call()))
                            .dropWhile(step -> !step.entry().held())
                            .map(step -> step.entry().point())
                            .collect(Collectors.toSet()));
        }
    }

    private record Point(String tool, String name) {}

    private final Traces traces;
    private final Duties duties;
    private final Shard shard;
    private final Map<Pair, Map<Point, Meeting>> meetings = new HashMap<>();

    /** The first meeting at each point in which any rival waited. */
    private final Map<Point, Meeting> locked = new HashMap<>();

    CriticalSections(Traces traces, Duties duties, Shard shard) {
        this.traces = traces;
        this.duties = duties;
        this.shard = shard;
    }

    /** The way that the pair should take next. Where a lock has been met, the holds that may spare others go first. */
    Aim next(Pair pair) {
        Aim usual = pair.owed.iterator().next();
        String tool = pair.held(usual);
        if (usual.point().isEmpty() || locked.keySet().stream().noneMatch(point -> point.tool.equals(tool))) {
            return usual;
        }
        Set<String> inside = between(pair, tool, locked);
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
        Map<Point, Meeting> own = meetings.computeIfAbsent(pair, any -> new HashMap<>());
        own.put(point, meeting);
        if (!meeting.waitedAt.isEmpty()) {
            locked.putIfAbsent(point, meeting);
        }
        Set<String> needless = between(pair, tool, own);
        pair.waive(other -> pair.held(other).equals(tool) && needless.contains(other.point()), duties, shard);
    }

    /**
     * The points between two of these meetings in one section. A thread may take a lock again ahead of one that waits for it, so
     * some rival must have waited at each point between too.
     */
    private Set<String> between(Pair pair, String tool, Map<Point, Meeting> ends) {
        Map<Point, Meeting> own = meetings.getOrDefault(pair, Map.of());
        Set<String> owed = pair.aims.stream()
                .filter(way -> pair.held(way).equals(tool))
                .map(Aim::point)
                .collect(Collectors.toSet());
        Set<String> inside = new HashSet<>();
        for (List<String> names : traces.paths(tool)) {
            List<Point> path = names.stream()
                    .filter(owed::contains)
                    .map(name -> new Point(tool, name))
                    .filter(point -> !own.containsKey(point) || own.get(point).held)
                    .toList();
            for (int first = 0; first < path.size(); first++) {
                Meeting start = ends.get(path.get(first));
                List<Point> section = path.stream()
                        .skip(first)
                        .takeWhile(point -> start != null
                                && start.waitedAt.contains(point.name)
                                && locked.containsKey(point)
                                && !(own.containsKey(point)
                                        && own.get(point).waitedAt.isEmpty()))
                        .toList();
                int last = section.stream().map(ends::containsKey).toList().lastIndexOf(true);
                section.stream()
                        .limit(Math.max(0, last))
                        .skip(1)
                        .map(Point::name)
                        .forEach(inside::add);
            }
        }
        return inside;
    }
}
