package dev.mcprace.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a server's state behaves.
 *
 * @param writers calls that change something
 * @param readers calls whose replies show the change
 * @param settleMillis how long a write takes to show, as measured or declared
 * @param readsLag false only if the files alone are late, by much, and calls that did not wait for them lost nothing
 * @param files whether the state is in {dir} or a database
 * @param documents the files with a structure that the server makes there, such as JSON or SQLite
 * @param sharable whether a second process can be started on the same folder
 * @param verify the user's own check of {dir}
 */
public record StateFacts(
        List<CallTemplate> writers,
        List<CallTemplate> readers,
        Reset reset,
        long settleMillis,
        boolean readsLag,
        boolean files,
        Set<String> documents,
        boolean sharable,
        @Nullable String verify,
        Traces traces) {

    public static final String NOTHING_CHANGED =
            "No write was seen to change a read or a file, so only their own replies were compared. If the server does store things, give it arguments that work under 'values' in mcprace.yaml.";
    public static final StateFacts NONE = withoutWriters(false);

    /** How every scenario can start from the same state, which serial orders need. */
    public enum Reset {
        NONE,
        /** A new process, or the user's command. */
        RESTART,
        /** Putting the files and the rows back does the same. */
        RESTORE,
        /** Nothing is undone. Each run makes records of its own, and reads only those. */
        FRESH_KEYS
    }

    public static StateFacts withoutWriters(boolean sharable) {
        return new StateFacts(List.of(), List.of(), Reset.NONE, 0, false, false, Set.of(), sharable, null, Traces.NONE);
    }

    /** How long a write takes to show to the next call. */
    public long readLagMillis() {
        return readsLag ? settleMillis : 0;
    }

    public boolean resettable() {
        return reset != Reset.NONE;
    }

    public List<CallTemplate> writersOf(String tool) {
        return writers.stream()
                .filter(writer -> writer.tool().equals(tool) && !writer.takesLastPlace())
                .toList();
    }

    /** Those that were seen to change something, if there are any. */
    public List<CallTemplate> provenWriters() {
        List<CallTemplate> proven = writers.stream()
                .filter(writer -> !writer.is(CallTemplate.Trait.QUIET) && !writer.takesLastPlace())
                .toList();
        return proven.isEmpty() ? writers : proven;
    }
}
