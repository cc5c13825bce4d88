package dev.mcprace.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a hook saw the server do.
 *
 * @param path of the file that it read or wrote, within {dir}; for a wait, what it waited for
 * @param file the server's source file, which is empty if the hook cannot tell
 * @param point names the place for a hold or a kill; empty if it is none
 * @param rank lower for a place where a hold is likelier to show a race
 * @param truncates whether the write begins by emptying its file
 * @param blocking whether no other call could run while it waits here
 * @param held whether it is waiting here now
 * @param awaits where it is held, or where a held call overtakes it: the server's own functions that await each other there, the outermost first
 * @param stack for a read or a write: the server's own functions that led to it, the innermost first
 */
public record TraceEntry(
        Kind kind,
        String path,
        String file,
        int line,
        String point,
        int rank,
        boolean truncates,
        boolean blocking,
        boolean held,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Await> awaits,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Frame> stack) {
    public enum Kind {
        READ,
        WRITE,
        /** The first line since the last such place, ahead of each {@link #SWITCH}. */
        RAN,
        /** A place where a thread can lose its turn. */
        SWITCH,
        /** The call has arrived, and the hook follows its steps. */
        BEGAN,
        /** As it arrived, the server had no timer running, and so nothing that could change its state by itself. */
        AT_REST,
        /** A wait for an outside event, which passes a gate. */
        WAIT,
        /** Own code gave up its turn, though only within one step. */
        TICK,
        /** Own code ran on a worker thread. */
        THREAD,
        /** The call depends on something that the hook cannot schedule. */
        UNGATED,
        /** Own code compared a value of ours, which is the point, with the word that is the path. */
        WANTED_VALUE,
        /** The same for a key that it looked for beside that value. */
        WANTED_KEY,
        /** The same for a file that was named after that value, and was not there. */
        WANTED_FILE
    }

    /** A line that awaits. {@code next} is the line that follows it, or 0 if its function has none or that is not known. */
    public record Await(String file, int line, String function, int next) {}

    /** A line of a function that is running. {@code start} is the same for all lines of that function. */
    public record Frame(String file, int line, int start) {
        public boolean inSameFunction(Frame other) {
            return file.equals(other.file) && start == other.start;
        }
    }

    /** A read or a write that is seen from outside the process, and so has no line. */
    public static TraceEntry access(Kind kind, String path, String point, boolean held) {
        return new TraceEntry(kind, path, "", 0, point, 0, false, false, held, null, null);
    }

    /** The same place, with no call waiting there. */
    public TraceEntry released() {
        return new TraceEntry(kind, path, file, line, point, rank, truncates, blocking, false, awaits, stack);
    }

    /** Its own line stands in where the hook told no awaits. */
    public List<Await> awaitsOrItself() {
        return awaits == null || awaits.isEmpty() ? List.of(new Await(file, line, "", 0)) : awaits;
    }

    public boolean isAccess() {
        return kind == Kind.READ || kind == Kind.WRITE;
    }

    /** Whether another call can pass one that is held here. */
    public boolean canHold() {
        return !point.isEmpty() && !blocking;
    }
}
