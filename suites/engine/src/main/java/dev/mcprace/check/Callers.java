package dev.mcprace.check;

import static java.util.Objects.requireNonNullElse;

import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.TraceEntry.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lines that called for a read and for the write that follows it, in the innermost function that did both. A lock
 * has to span these: the helpers that load and save are shared by every tool. Null where no helper came between.
 */
record Callers(@Nullable Frame ofRead, @Nullable Frame ofWrite) {
    static final Callers NONE = new Callers(null, null);

    static Callers of(TraceEntry read, TraceEntry write) {
        return of(stack(read), stack(write));
    }

    /** Each stack has its innermost frame first. */
    static Callers of(List<Frame> read, List<Frame> write) {
        for (int w = 0; w < write.size(); w++) {
            for (int r = 0; r < read.size(); r++) {
                if (read.get(r).inSameFunction(write.get(w))) {
                    // A handler that returns its last promise is gone from the stack, which leaves the line that calls
                    // every handler.
                    boolean dispatches = read.get(r).line() == write.get(w).line() && r + w > 2;
                    return dispatches ? NONE : new Callers(r == 0 ? null : read.get(r), w == 0 ? null : write.get(w));
                }
            }
        }
        return NONE;
    }

    /** The line that called the function which made this access. */
    static @Nullable Frame nearest(TraceEntry access) {
        return stack(access).stream().skip(1).findFirst().orElse(null);
    }

    /** The line of this source file that led to an access which was made in another. */
    static @Nullable Frame inFile(TraceEntry access, String file) {
        return stack(access).stream()
                .filter(frame -> frame.file().equals(file) && !access.file().equals(file))
                .findFirst()
                .orElse(null);
    }

    private static List<Frame> stack(TraceEntry access) {
        return requireNonNullElse(access.stack(), List.of());
    }
}
