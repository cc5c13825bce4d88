package dev.mcprace.world;

/** What can be done to a server's processes. To a server that we did not launch it does nothing. */
public interface Nemesis {
    boolean canFreeze();

    void freeze();

    void thaw();

    /** Stops reading its stderr, so that the pipe fills. */
    void stallStderr();

    void resumeStderr();
}
