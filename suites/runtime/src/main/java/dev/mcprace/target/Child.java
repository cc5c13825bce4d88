package dev.mcprace.target;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A server that we started: a process tree, or a container. */
public interface Child {
    enum Signal {
        TERM,
        KILL
    }

    OutputStream stdin();

    InputStream stdout();

    InputStream stderr();

    CompletableFuture<Integer> exitCode();

    /** Whether {@link #freeze} works on this system. */
    boolean freezable();

    void freeze();

    default void keepToOneCore(boolean wanted) {}

    void thaw();

    /** To all of its processes. */
    void send(Signal signal);

    /** Makes the next signal quick. */
    default void prepareSignals() {}

    /** Those that still run, if they are this machine's. */
    default List<ProcessHandle> processes() {
        return List.of();
    }

    /** Ends it and all that it started, first politely. Safe to call twice and from any thread. */
    void stop();

    /** Ends it for good, with whatever it kept outside the scratch folder. */
    default void discard() {
        stop();
    }

    /** Brings the scratch folder up to date, where the server works on a copy. */
    default void fetchFiles() {}

    /** Empty where the system does not tell. */
    default Optional<Usage> usage() {
        return Optional.empty();
    }
}
