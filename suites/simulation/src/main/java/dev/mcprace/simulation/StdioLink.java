package dev.mcprace.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.SetupException;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.wire.FrameBuffer;
import dev.mcprace.wire.LineFramer;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A connection over a simulated process's stdin and stdout. */
final class StdioLink implements Link {
    private static final int FULL_PIPE_BYTES = 48 * 1024;

    /** Bytes to write no sooner than {@code due}, or with none the end of the input. */
    private record Write(long due, @Nullable ByteArrayOutputStream bytes) {}

    private final VirtualClock clock;
    private final Pipe stdin;
    private final Pipe stdout;
    private final Tap tap;
    private final Valve valve = new Valve();
    private final LineFramer framer;
    private final Queue<Write> writes = new ArrayDeque<>();

    StdioLink(VirtualClock clock, SimulatedProcess process, Tap tap) {
        this.clock = clock;
        this.stdin = process.stdin;
        this.stdout = process.stdout;
        this.tap = tap;
        this.framer = new LineFramer(frame -> tap.received(0, frame, null));
        read();
    }

    /** Frames that are due at the same moment leave in one write. */
    @Override
    public void send(List<Outgoing> frames) {
        ByteArrayOutputStream due = new ByteArrayOutputStream();
        long delay = 0;
        for (Outgoing frame : frames) {
            tap.sent(0, frame);
            byte[] bytes = frame.frame().text().getBytes(UTF_8);
            int ahead = frame.cutAt() > 0 ? frame.bytesAhead(bytes.length + 1) : 0;
            due.write(bytes, 0, ahead);
            if (frame.delayMicros() > delay) {
                queue(delay, due);
                due = new ByteArrayOutputStream();
                delay = frame.delayMicros();
            }
            due.write(bytes, ahead, bytes.length - ahead);
            due.write('\n');
        }
        queue(delay, due);
    }

    private void queue(long delayMicros, @Nullable ByteArrayOutputStream bytes) {
        writes.add(new Write(clock.nanos() + delayMicros * 1000, bytes));
        if (writes.size() == 1) {
            scheduleWrite();
        }
    }

    private void scheduleWrite() {
        Write write = writes.element();
        clock.after(write.due - clock.nanos(), () -> {
            if (write.bytes == null) {
                stdin.closeWriter();
                wrote();
            } else {
                stdin.write(write.bytes.toByteArray(), taken -> wrote());
            }
        });
    }

    private void wrote() {
        writes.remove();
        if (!writes.isEmpty()) {
            scheduleWrite();
        }
    }

    private void read() {
        stdout.read(Tap.READ_BYTES, bytes -> {
            if (bytes.length == 0) {
                tap.ended(0, Event.Ending.COMPLETE, "");
                return;
            }
            try {
                tap.heard(bytes);
                framer.feed(bytes, bytes.length);
                valve.pass(this::read);
            } catch (FrameBuffer.TooLarge e) {
                tap.ended(0, Event.Ending.LIMIT, SetupException.reason(e));
            }
        });
    }

    @Override
    public void perform(Action action) {
        switch (action) {
            case STALL -> valve.shut();
            case RESUME -> valve.open();
            case CLOSE_INPUT -> queue(0, null);
            case CLOSE_OUTPUT -> {
                stdout.closeReader();
                tap.ended(0, Event.Ending.DROPPED, "");
            }
            default -> {}
        }
    }

    @Override
    public boolean backedUp() {
        return stdout.available() >= FULL_PIPE_BYTES;
    }

    @Override
    public void close() {
        tap.mute();
        valve.open();
        queue(0, null);
    }
}
