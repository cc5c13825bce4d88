package dev.mcprace.world;

/** What can be done to a server's processes. To a server that we did not launch it does nothing. */
public interface Nemesis {
    boolean canFreeze();

    void freeze();

    void thaw();

    /** Keeps all its threads to one core, as a container's limit may, or gives it back those that it had. */
    default void keepToOneCore(boolean wanted) {}

    /** SIGKILL. */
    void kill();

    /** SIGTERM. */
    void terminate();

    /** Runs the trigger, and sends SIGKILL the moment that a file in the store changes. False if none has in this time. */
    boolean killAtChange(Runnable trigger, long millis);

    /** Stops reading its stderr, so that the pipe fills. */
    void stallStderr();

    void resumeStderr();

    /** The next calls that the server makes to an upstream are all answered with 401, once. */
    default void expireUpstreamToken(boolean wanted) {}
}
