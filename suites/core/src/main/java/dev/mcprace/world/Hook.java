package dev.mcprace.world;

import dev.mcprace.history.TraceEntry;
import java.util.List;

/** Our way to look inside a server that we launched. It sees and delays nothing but between {@link #begin} and {@link #end}. */
public interface Hook {
    Hook NONE = new Hook() {
        @Override
        public boolean begin(String point, boolean truncated, long millis) {
            return false;
        }

        @Override
        public List<TraceEntry> take() {
            return List.of();
        }

        @Override
        public void release() {}

        @Override
        public void end() {}
    };

    /**
     * Starts to trace. Whoever first reaches the point waits there for at most this long. False if there is no hook.
     *
     * @param truncated whether a write that begins by emptying its file waits only after that
     */
    boolean begin(String point, boolean truncated, long millis);

    /** What it has seen since it was last asked. */
    List<TraceEntry> take();

    /** Ends the wait. */
    void release();

    void end();
}
