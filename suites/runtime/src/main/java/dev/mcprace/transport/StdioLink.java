package dev.mcprace.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Platform;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.LineFramer;
import dev.mcprace.world.Outgoing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** A connection over a child's stdin and stdout. Each has a thread, since a full pipe blocks beyond interruption. */
public final class StdioLink implements GatedLink {

    private interface Write {
        void run() throws IOException;
    }

    private final OutputStream stdin;
    private final InputStream stdout;
    private final Tap tap;
    private final Valve valve = new Valve();
    private final BlockingQueue<Write> writes = new LinkedBlockingQueue<>();
    private volatile boolean closed;
    private volatile boolean outputClosed;

    public StdioLink(OutputStream stdin, InputStream stdout, Tap tap) {
        this.stdin = stdin;
        this.stdout = stdout;
        this.tap = tap;
        Threads.start(this::writeLoop);
        Threads.start(this::readLoop);
    }

    @Override
    public void send(List<Outgoing> frames, Gate gate) {
        // Stamped here and not by the writer, so that the runner knows of a call that waits behind a full pipe.
        frames.forEach(frame -> tap.sent(0, frame));
        writes.add(() -> write(frames, gate));
    }

    /** Frames that are due at the same moment leave in one write. */
    private void write(List<Outgoing> frames, Gate gate) throws IOException {
        ByteArrayOutputStream due = new ByteArrayOutputStream();
        long delay = 0;
        gate.pass(0);
        for (Outgoing frame : frames) {
            byte[] bytes = frame.frame().text().getBytes(UTF_8);
            int ahead = frame.cutAt() > 0 ? frame.bytesAhead(bytes.length + 1) : 0;
            due.write(bytes, 0, ahead);
            if (frame.delayMicros() > delay) {
                flush(due);
                delay = frame.delayMicros();
                gate.pass(delay);
            }
            due.write(bytes, ahead, bytes.length - ahead);
            due.write('\n');
        }
        flush(due);
    }

    private void flush(ByteArrayOutputStream due) throws IOException {
        due.writeTo(stdin);
        stdin.flush();
        due.reset();
    }

    private void writeLoop() {
        while (!closed || !writes.isEmpty()) {
            try {
                writes.take().run();
            } catch (IOException e) {
                // The child is gone or has closed its stdin; the reader and the exit code say which.
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    private void readLoop() {
        List<Frame> frames = new ArrayList<>();
        LineFramer framer = new LineFramer(frames::add);
        try {
            valve.pump(stdout, tap.watching((bytes, length) -> {
                try {
                    framer.feed(bytes, length);
                } finally {
                    tap.received(frames);
                    frames.clear();
                }
            }));
            tap.ended(0, Event.Ending.COMPLETE, "");
        } catch (IOException e) {
            if (!outputClosed) {
                tap.failed(0, e);
            }
        } catch (OutOfMemoryError e) {
            tap.ranOutOfMemory(0);
        }
    }

    @Override
    public void perform(Action action) {
        switch (action) {
            case STALL -> valve.shut();
            case RESUME -> valve.open();
            case CLOSE_INPUT -> writes.add(stdin::close);
            case CLOSE_OUTPUT -> closeOutput();
            default -> {}
        }
    }

    private void closeOutput() {
        outputClosed = true;
        try {
            stdout.close();
            tap.ended(0, Event.Ending.DROPPED, "");
        } catch (IOException e) {
            tap.failed(0, e);
        }
    }

    @Override
    public boolean backedUp() {
        // available() would wait for a read in progress, so it gets a thread and a moment.
        CompletableFuture<Boolean> full = Threads.supply(() -> {
            try {
                return stdout.available() >= Platform.FULL_PIPE_BYTES;
            } catch (IOException e) {
                return false;
            }
        });
        return Threads.finishes(full, 20) && Threads.result(full);
    }

    @Override
    public void close() {
        tap.mute();
        valve.open();
        writes.add(() -> {
            closed = true;
            stdin.close();
        });
    }
}
