package dev.mcprace.learn;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.model.ToolFacts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells whether a write has changed the files. One that most refused calls change too is a log, and does not count. A store
 * is changed by a few of them, such as the first, which sets it up.
 */
final class ChangedFiles {
    private final Map<String, Integer> byRefusals = new HashMap<>();
    private int refusals;

    boolean between(Snapshot before, Snapshot after, boolean refused) {
        List<String> changed = after.changedSince(before).stream()
                .map(ToolFacts::pattern)
                .distinct()
                .toList();
        if (refused) {
            refusals++;
            changed.stream()
                    .filter(name -> before.files().containsKey(name))
                    .forEach(name -> byRefusals.merge(name, 1, Integer::sum));
        }
        return changed.stream().anyMatch(name -> 2 * byRefusals.getOrDefault(name, 0) <= refusals)
                || !before.folders().equals(after.folders());
    }
}
