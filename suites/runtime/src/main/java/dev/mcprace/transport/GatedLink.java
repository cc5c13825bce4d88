package dev.mcprace.transport;

import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import java.util.List;

/** A link whose frames can be made ready ahead, so that several links release theirs together. */
public interface GatedLink extends Link {
    /** Prepares the frames, which leave when the gate opens. */
    void send(List<Outgoing> frames, Gate gate);

    @Override
    default void send(List<Outgoing> frames) {
        send(frames, Gate.alreadyOpen());
    }
}
