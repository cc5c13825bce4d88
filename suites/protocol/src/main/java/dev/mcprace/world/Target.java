package dev.mcprace.world;

import java.util.List;
import java.util.Map;

/** Hands out instances of the thing under test. */
public interface Target extends AutoCloseable {
    /** A new process on a new state store, or else the server that was already running. */
    Instance fresh();

    /** Its way to new servers without a cold start. */
    default CheapResets cheapResets() {
        return CheapResets.NONE;
    }

    /** Another process on the same store, whose events go into the same history. */
    Instance beside(Instance first);

    /** Hears that an instance has finished a handshake, so that what it does from now on is done for us. */
    default void opened(Instance instance) {}

    /** Ends an instance and discards its store, perhaps in the background. */
    void retire(Instance instance);

    /** Keeps this many instances started ahead, where two can be up at once. */
    void startAhead(int count);

    /** How many processes it has launched, those started ahead included. */
    int coldStarts();

    /** Whether two instances can be up at once. */
    boolean sideBySide();

    /** Stops starting ahead, for a server that turns out to hold a lock or a port. False if that was not being done. */
    boolean oneAtATime();

    /** Releases frames on several of its links at one moment. */
    void sendTogether(Map<Link, List<Outgoing>> frames);

    @Override
    void close();
}
