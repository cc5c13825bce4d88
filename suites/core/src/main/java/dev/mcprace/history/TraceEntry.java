package dev.mcprace.history;

/**
 * One thing that a hook saw the server do.
 *
 * @param path of the file that it read or wrote, within {dir}
 * @param file the server's source file, which is empty if the hook cannot tell
 * @param point names the place for a hold or a kill; empty if it is none
 * @param rank lower for a place that is nearer to the tool's own function
 * @param truncates whether the write begins by emptying its file
 * @param blocking whether no other call could run while it waits here
 * @param held whether it is waiting here now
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
        boolean held) {
    public enum Kind {
        READ,
        WRITE,
        /** The first line since the last such place, ahead of each {@link #SWITCH}. */
        RAN,
        /** A place where a thread can lose its turn. */
        SWITCH
    }

    /** Whether another call can pass one that is held here. */
    public boolean canHold() {
        return !point.isEmpty() && !blocking;
    }
}
