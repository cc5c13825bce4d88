package dev.mcprace.target;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A server that we started: a process tree, or a container. */
public interface Child {
    OutputStream stdin();

    InputStream stdout();

    InputStream stderr();

    CompletableFuture<Integer> exitCode();

    /** Whether {@link #freeze} works on this system. */
    boolean freezable();

    void freeze();

    void thaw();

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
