package dev.mcprace.workload;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the survey found out about a server's state.
 *
 * @param writers calls that change something
 * @param readers calls whose replies show the change
 * @param resettable whether every scenario can start from the same state, which serial orders need
 * @param settleMillis how long a write takes to show, as measured or declared
 * @param files whether the state is in {dir}
 * @param sharable whether a second process can be started on the same folder
 */
public record StateFacts(
        List<CallTemplate> writers,
        List<CallTemplate> readers,
        boolean resettable,
        long settleMillis,
        boolean files,
        boolean sharable,
        @Nullable String verify) {
    public static final StateFacts NONE = new StateFacts(List.of(), List.of(), false, 0, false, false, null);

    /** Those that were seen to change something, if there are any. */
    List<CallTemplate> provenWriters() {
        List<CallTemplate> proven = writers.stream()
                .filter(writer -> !writer.is(CallTemplate.Trait.QUIET))
                .toList();
        return proven.isEmpty() ? writers : proven;
    }
}
