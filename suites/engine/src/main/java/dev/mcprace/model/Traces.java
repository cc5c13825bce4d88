package dev.mcprace.model;

import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.TraceEntry.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a hook saw each tool do when it was called alone: for the first time, and then again warm. Lines move with the code,
 * so this is not saved.
 */
public record Traces(Map<String, List<TraceEntry>> byTool) {
    public static final Traces NONE = new Traces(Map.of());
    /** Real calls have up to a few dozen gates. One with more has a loop, and is sampled besides. */
    private static final int MOST_GATES = 64;

    private static final int MOST_SWITCHES = 12;
    private static final int FIRST_PASSES = 2;
    private static final Pattern NUMBERED = Pattern.compile(".*:\\d+ \\d{1,9}");

    public List<TraceEntry> of(String tool) {
        return byTool.getOrDefault(tool, List.of());
    }

    public boolean isEmpty() {
        return byTool.values().stream().allMatch(List::isEmpty);
    }

    public CallClass classOf(String tool) {
        return classOf(of(tool));
    }

    public static CallClass classOf(List<TraceEntry> trace) {
        Set<Kind> kinds = trace.stream().map(TraceEntry::kind).collect(Collectors.toSet());
        if (ungated(trace).isPresent()) {
            return CallClass.UNKNOWN;
        }
        if (kinds.contains(Kind.THREAD)) {
            return CallClass.THREADS;
        }
        if (!kinds.contains(Kind.BEGAN)) {
            return CallClass.UNKNOWN;
        }
        if (trace.stream().anyMatch(TraceEntry::canHold)) {
            return CallClass.YIELDS;
        }
        return kinds.contains(Kind.TICK) ? CallClass.ONE_TURN : CallClass.ATOMIC;
    }

    /** What the call depends on that its points do not cover, such as "a child process". */
    public static Optional<String> ungated(List<TraceEntry> trace) {
        return trace.stream()
                .filter(entry -> entry.kind() == Kind.UNGATED)
                .map(TraceEntry::path)
                .findFirst()
                .or(() -> Optional.of("more waits than are held")
                        .filter(any -> gates(trace).count() > MOST_GATES));
    }

    /** Every single preemption of a call that did this, the likeliest first: its gates, and then between its lines. */
    public static List<String> holdPoints(List<TraceEntry> trace) {
        return Stream.concat(
                        gates(trace).limit(MOST_GATES),
                        trace.stream()
                                .filter(entry -> entry.kind() == Kind.SWITCH)
                                .sorted(Comparator.comparingInt(TraceEntry::rank))
                                .map(TraceEntry::point)
                                .distinct()
                                .limit(MOST_SWITCHES))
                .toList();
    }

    /** The points of each of its calls, in the order in which it came to them. */
    public List<List<String>> paths(String tool) {
        List<List<String>> paths = new ArrayList<>();
        for (TraceEntry entry : of(tool)) {
            if (paths.isEmpty() || entry.kind() == Kind.BEGAN) {
                paths.add(new ArrayList<>());
            }
            if (entry.canHold()) {
                paths.get(paths.size() - 1).add(entry.point());
            }
        }
        return paths;
    }

    /** Of a call that only reads, as a search through many files does. Each loop is held in its first passes and its last. */
    public static List<String> withoutLoops(List<String> points) {
        Map<String, Integer> passes = new HashMap<>();
        points.forEach(point -> passes.merge(place(point), pass(point), Math::max));
        return points.stream()
                .filter(point -> pass(point) <= FIRST_PASSES || pass(point) == passes.getOrDefault(place(point), 0))
                .toList();
    }

    /** A place at which a call can be held, and whether it goes on to write. */
    public record Wait(String place, boolean beforeWrite) {}

    /** Of one call or of several in a row. A new one means a new path through the code. */
    public static Set<Wait> waits(List<TraceEntry> trace) {
        Set<Wait> waits = new HashSet<>();
        boolean writes = false;
        for (int i = trace.size() - 1; i >= 0; i--) {
            TraceEntry entry = trace.get(i);
            writes = entry.kind() == Kind.WRITE || (writes && entry.kind() != Kind.BEGAN);
            if (entry.canHold() && entry.kind() != Kind.SWITCH) {
                // A call that is refused there takes no new way to a write.
                waits.add(new Wait(place(entry.point()), false));
                waits.add(new Wait(place(entry.point()), writes));
            }
        }
        return waits;
    }

    /** A point without its number, since a longer loop has no new place. */
    public static String place(String point) {
        return NUMBERED.matcher(point).matches() ? point.substring(0, point.lastIndexOf(' ')) : point;
    }

    private static int pass(String point) {
        return NUMBERED.matcher(point).matches() ? Integer.parseInt(point.substring(point.lastIndexOf(' ') + 1)) : 1;
    }

    /** The first and the last write come first, since any read is then behind. A wait in a library alone comes last. */
    private static Stream<String> gates(List<TraceEntry> trace) {
        List<TraceEntry> gates = trace.stream()
                .filter(entry -> entry.canHold() && entry.kind() != Kind.SWITCH)
                .toList();
        List<String> writes = gates.stream()
                .filter(entry -> entry.kind() == Kind.WRITE)
                .map(TraceEntry::point)
                .distinct()
                .toList();
        return Stream.concat(
                        writes.isEmpty() ? Stream.empty() : Stream.of(writes.get(0), writes.get(writes.size() - 1)),
                        gates.stream()
                                .sorted(Comparator.comparing((TraceEntry entry) ->
                                                entry.file().isEmpty())
                                        .thenComparingInt(TraceEntry::rank))
                                .map(TraceEntry::point))
                .distinct();
    }

    /** Whether either writes a file that the other reads or writes, which no difference in the files need show. */
    public boolean conflict(String one, String other) {
        Predicate<TraceEntry> writes = entry -> entry.kind() == Kind.WRITE;
        return !Collections.disjoint(files(one, writes), files(other, TraceEntry::isAccess))
                || !Collections.disjoint(files(other, writes), files(one, TraceEntry::isAccess));
    }

    private Set<String> files(String tool, Predicate<TraceEntry> wanted) {
        return of(tool).stream()
                .filter(wanted.and(entry -> !entry.path().isEmpty()))
                .map(entry -> ToolFacts.pattern(entry.path()))
                .collect(Collectors.toSet());
    }
}
