package dev.mcprace.transport;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.FrameBuffer;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Outgoing;
import dev.mcprace.world.Recorder;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Records for one connection, until that connection is discarded. */
public final class Tap {
    private final Recorder recorder;
    private final int connection;
    private volatile boolean muted;

    public Tap(Recorder recorder, int connection) {
        this.recorder = recorder;
        this.connection = connection;
    }

    void mute() {
        synchronized (recorder) {
            muted = true;
        }
    }

    void sent(int stream, Outgoing outgoing) {
        record(at -> new Event.Sent(at, connection, stream, outgoing.calls(), outgoing.frame()));
    }

    void received(int stream, Frame frame, @Nullable String eventId) {
        // On the reader's thread, which leaves the runner's free to pair what came before.
        frame.parse();

        record(at -> new Event.Received(at, connection, stream, frame, eventId));
    }

    /**
     * Frames that came in one read wake the runner once. It parses them from the first on, and this thread from the last
     * back. Only the first can be longer than a read, and so could fill the heap, which this thread reports.
     */
    void received(List<Frame> frames) {
        if (frames.isEmpty()) {
            return;
        }
        frames.get(0).parse();
        synchronized (recorder) {
            frames.forEach(frame -> record(at -> new Event.Received(at, connection, 0, frame, null)));
        }
        for (int i = frames.size() - 1; i > 0; i--) {
            frames.get(i).parse();
        }
    }

    /** The sink, with a note of each chunk that stops short of a line's end. */
    Valve.Sink watching(Valve.Sink sink) {
        return (bytes, length) -> {
            if (length > 0 && bytes[length - 1] != '\n') {
                recorder.heardPart();
            }
            sink.feed(bytes, length);
        };
    }

    void status(int stream, String method, int code, @Nullable String session, String detail) {
        record(at -> new Event.Status(at, connection, stream, method, code, session, detail));
    }

    void acted(Action action) {
        record(at -> new Event.Acted(at, connection, action));
    }

    /** A wait that the server has asked for is no silence of the server's. */
    void waitAsTold(long millis, BooleanSupplier cancelled) {
        waitAsTold(millis, Long.MAX_VALUE, cancelled);
    }

    /** It excuses only so much of one silence. */
    void waitAsTold(long millis, long excusing, BooleanSupplier cancelled) {
        Deadline enough = recorder.clock().in(millis);
        while (!enough.passed() && !cancelled.getAsBoolean()) {
            recorder.waitingAsTold(excusing);
            Threads.sleep(Math.min(Recorder.TOLD_WAIT_MILLIS / 4, enough.millisLeft() + 1));
        }
    }

    void ended(int stream, Event.Ending how, String detail) {
        record(at -> new Event.Ended(at, connection, stream, how, detail));
    }

    void failed(int stream, IOException failure) {
        Event.Ending how = failure instanceof FrameBuffer.TooLarge
                ? Event.Ending.LIMIT
                : failure instanceof ConnectException || failure instanceof UnknownHostException
                        ? Event.Ending.UNREACHABLE
                        : Event.Ending.BROKEN;
        ended(stream, how, SetupException.reason(failure));
    }

    /** A reader that died without a word would pass for a server that went silent. */
    void ranOutOfMemory(int stream) {
        ended(stream, Event.Ending.LIMIT, "a reply that fills the heap (JAVA_TOOL_OPTIONS=-Xmx2g raises it)");
    }

    private void record(LongFunction<Event> event) {
        synchronized (recorder) {
            if (!muted) {
                recorder.record(event);
            }
        }
    }
}
