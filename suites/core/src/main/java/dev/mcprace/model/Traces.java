package dev.mcprace.model;

import dev.mcprace.history.TraceEntry;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a hook saw each tool do when it was called alone. Lines move with the code, so this is not saved. */
public record Traces(Map<String, List<TraceEntry>> byTool) {
    public static final Traces NONE = new Traces(Map.of());
    private static final int MOST_SWITCHES = 12;

    public List<TraceEntry> of(String tool) {
        return byTool.getOrDefault(tool, List.of());
    }

    public boolean isEmpty() {
        return byTool.values().stream().allMatch(List::isEmpty);
    }

    /** Where to hold a call that did this, the likeliest first: its first and its last write, and then between its lines. */
    public static List<String> holdPoints(List<TraceEntry> trace) {
        List<TraceEntry> writes = trace.stream()
                .filter(entry -> entry.canHold() && entry.kind() == TraceEntry.Kind.WRITE)
                .toList();
        return Stream.concat(
                        writes.isEmpty() ? Stream.empty() : Stream.of(writes.get(0), writes.get(writes.size() - 1)),
                        trace.stream()
                                .filter(entry -> entry.kind() == TraceEntry.Kind.SWITCH)
                                .sorted(Comparator.comparingInt(TraceEntry::rank))
                                .limit(MOST_SWITCHES))
                .map(TraceEntry::point)
                .distinct()
                .toList();
    }

    /** Whether either writes a file that the other reads or writes, which no difference in the files need show. */
    public boolean conflict(String one, String other) {
        Predicate<TraceEntry> writes = entry -> entry.kind() == TraceEntry.Kind.WRITE;
        return !Collections.disjoint(files(one, writes), files(other, entry -> true))
                || !Collections.disjoint(files(other, writes), files(one, entry -> true));
    }

    private Set<String> files(String tool, Predicate<TraceEntry> wanted) {
        return of(tool).stream()
                .filter(wanted.and(entry -> !entry.path().isEmpty()))
                .map(entry -> ToolFacts.pattern(entry.path()))
                .collect(Collectors.toSet());
    }
}
