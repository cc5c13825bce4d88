package dev.mcprace.catalog;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tools that an editor's configuration has turned on or off. Unlike {@code --tool}, turning one on does not vouch for it.
 *
 * @param enabled null if all are
 */
public record ToolFilter(@Nullable Set<String> enabled, Set<String> disabled) {
    public static final ToolFilter NONE = new ToolFilter(null, Set.of());

    boolean excludes(String tool) {
        return disabled.contains(tool) || (enabled != null && !enabled.contains(tool));
    }
}
