package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Limit;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Event;
import dev.mcprace.transport.Valve;
import dev.mcprace.world.Recorder;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Drains a server's stderr, which would otherwise stall it, keeping the end for messages and lines for the history. */
final class StderrWatch {
    private static final int TAIL_CHARS = 4000;
    private static final int TAIL_LINES = 15;

    final Valve valve = new Valve();
    private volatile Recorder recorder;
    private final StringBuilder tail = new StringBuilder();
    private final AtomicLong allowance = new AtomicLong(Limit.STDERR_BYTES.get());
    private final CompletableFuture<Boolean> drained;

    StderrWatch(InputStream stderr, Recorder recorder) {
        this.recorder = recorder;
        this.drained = Threads.supply(() -> drain(stderr, valve, true));
    }

    /** An HTTP server's stdout is only a log too. */
    void alsoDrain(InputStream stdout) {
        Threads.start(() -> drain(stdout, new Valve(), false));
    }

    private boolean drain(InputStream in, Valve through, boolean recorded) {
        try {
            through.pump(in, (bytes, length) -> {
                String text = new String(bytes, 0, length, UTF_8);
                remember(text);
                if (recorded && allowance.addAndGet(-length) > 0) {
                    recorder.record(at -> new Event.Stderr(at, text));
                }
            });
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private synchronized void remember(String text) {
        tail.append(text).delete(0, Math.max(0, tail.length() - TAIL_CHARS));
    }

    /** For the next life of a process that is reloaded. */
    synchronized StderrWatch handedTo(Recorder next) {
        recorder = next;
        tail.setLength(0);
        return this;
    }

    void renewAllowance() {
        allowance.set(Limit.STDERR_BYTES.get());
    }

    /** The last lines, once a server that has exited has been read to its end. */
    String lastWords() {
        valve.open();
        Threads.finishes(drained, 300);
        return tail();
    }

    synchronized String tail() {
        List<String> lines = tail.toString().strip().lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }
}
