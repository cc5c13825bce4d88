package dev.mcprace.model;

import dev.mcprace.catalog.Tool;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What was seen of each tool, by its label.
 *
 * @param footprints the reads and the files that its calls changed
 * @param late those that are listed only after some call
 * @param withheld those that safety kept from being called
 * @param idle those that should write, and were seen to change nothing; each with what reads like its reason, if anything
 * @param furthest for those that were refused or idle. Format 2 has none
 * @param limitsUnknown the writes that learning had no time to search for a limit. Format 2 has none
 */
public record ToolFacts(
        Map<String, Set<String>> footprints,
        List<Tool> late,
        Set<String> withheld,
        Map<String, String> idle,
        @Nullable Map<String, FurthestAttempt> furthest,
        @Nullable List<String> limitsUnknown) {
    /** Ahead of a file's name, where reads and files are named side by side. */
    public static final String FILE = "file:";

    public static final ToolFacts NONE = new ToolFacts(Map.of(), List.of(), Set.of(), Map.of(), Map.of(), List.of());

    @Override
    public Map<String, FurthestAttempt> furthest() {
        return Objects.requireNonNullElse(furthest, Map.of());
    }

    @Override
    public List<String> limitsUnknown() {
        return Objects.requireNonNullElse(limitsUnknown, List.of());
    }

    /** Files that are named after a marker or a number count as one. */
    public static String pattern(String file) {
        return file.replaceAll("[^/]*(zq|\\d)[^/]*", "*");
    }

    /** Two writes conflict unless both have been seen to change different things. */
    public boolean conflict(String write, String other) {
        return !footprints.containsKey(write)
                || !footprints.containsKey(other)
                || !Collections.disjoint(footprints.get(write), footprints.get(other));
    }

    public boolean changesFiles(String write) {
        return !files(write).isEmpty();
    }

    private List<String> files(String write) {
        return footprints.getOrDefault(write, Set.of()).stream()
                .filter(item -> item.startsWith(FILE))
                .toList();
    }

    /** Whether the read has shown this write, or another write of the same files. */
    public boolean shows(String read, String write) {
        return footprints.entrySet().stream()
                .anyMatch(other -> other.getValue().contains(read)
                        && (other.getKey().equals(write) || !Collections.disjoint(other.getValue(), files(write))));
    }
}
