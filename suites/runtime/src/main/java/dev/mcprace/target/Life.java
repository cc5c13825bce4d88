package dev.mcprace.target;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A server that came of a cheap reset: a fork of its origin, or a reload inside it. Signals go to the origin's whole
 * group of processes.
 *
 * @param end ends this life and keeps the origin
 */
record Life(
        Child origin,
        OutputStream stdin,
        InputStream stdout,
        InputStream stderr,
        CompletableFuture<Integer> exitCode,
        Runnable end)
        implements Child {
    @Override
    public boolean freezable() {
        return origin.freezable();
    }

    @Override
    public void keepToOneCore(boolean wanted) {
        origin.keepToOneCore(wanted);
    }

    @Override
    public void freeze() {
        origin.freeze();
    }

    @Override
    public void thaw() {
        origin.thaw();
    }

    @Override
    public void send(Signal signal) {
        origin.send(signal);
    }

    @Override
    public List<ProcessHandle> processes() {
        return origin.processes();
    }

    @Override
    public void stop() {
        end.run();
    }
}
