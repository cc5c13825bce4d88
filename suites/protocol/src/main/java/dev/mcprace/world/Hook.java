package dev.mcprace.world;

import dev.mcprace.history.TraceEntry;
import java.util.List;

/**
 * Our way to look inside a server that we launched. It sees and delays nothing but between {@link #begin} and {@link #end}.
 * Calls are let in one at a time, each after {@link #admit}, so a hook needs to understand no request to know whose step it
 * sees.
 */
public interface Hook {
    Hook NONE = new Hook() {
        @Override
        public boolean begin(String point, boolean truncated, long millis) {
            return false;
        }

        @Override
        public List<Seen> take() {
            return List.of();
        }

        @Override
        public void release() {}

        @Override
        public void end() {}
    };

    /** One entry, with the label of its call. That is empty if the hook cannot tell. */
    record Seen(String call, TraceEntry entry) {}

    /** What a call is doing. If several processes tell of it, the first of these counts. */
    enum Activity {
        /** It is sure to take another step: a short timer is running, or an operation on this machine. */
        BUSY,
        /** It waits for something that may be slow, or may be blocked: another system, a thread or a child. */
        WAITING,
        /** Nothing that it has started can wake it. If it is not answered, another call is in its way. */
        IDLE,
        /** Its request has not reached the hook. */
        EXPECTING,
        /** The hook does not follow the steps of this server. */
        UNSEEN
    }

    /**
     * Starts to trace. The first call waits at the point for at most this long. False if there is no hook.
     *
     * @param truncated whether a write that begins by emptying its file waits only after that
     */
    boolean begin(String point, boolean truncated, long millis);

    /**
     * The next request to arrive is this call's.
     *
     * @param horizonMillis for how long in all its timers count as {@link Activity#BUSY}
     */
    default void admit(String call, long horizonMillis) {}

    /** Whether it is inside the server's runtime, and does not only look on from outside. */
    default boolean inside() {
        return false;
    }

    /** What it has seen since it was last asked. */
    List<Seen> take();

    /** That of the latest call, or of all after the release, as of the last {@link #take}. */
    default Activity activity() {
        return Activity.UNSEEN;
    }

    /** Why it sees less of this server than it could, in sentences for the user. */
    default List<String> excuses() {
        return List.of();
    }

    /** Ends the wait. */
    void release();

    void end();
}
