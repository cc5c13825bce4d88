package dev.mcprace.simulation;

import dev.mcprace.history.Event;
import dev.mcprace.wire.Frame;
import dev.mcprace.world.Outgoing;
import dev.mcprace.world.Recorder;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Records for one connection, until that connection is discarded. */
final class Tap {
    /** The size of the real links' reads. */
    static final int READ_BYTES = 16 * 1024;

    private final Recorder recorder;
    private final int connection;
    private boolean muted;

    Tap(Recorder recorder, int connection) {
        this.recorder = recorder;
        this.connection = connection;
    }

    void mute() {
        muted = true;
    }

    void sent(int stream, Outgoing outgoing) {
        record(at -> new Event.Sent(at, connection, stream, outgoing.calls(), outgoing.frame()));
    }

    void received(int stream, Frame frame, @Nullable String eventId) {
        frame.parse();
        record(at -> new Event.Received(at, connection, stream, frame, eventId));
    }

    /** Notes a chunk that stops short of a line's end. */
    void heard(byte[] bytes) {
        if (bytes.length > 0 && bytes[bytes.length - 1] != '\n') {
            recorder.heardPart();
        }
    }

    void status(int stream, String method, int code, @Nullable String session, String detail) {
        record(at -> new Event.Status(at, connection, stream, method, code, session, detail));
    }

    void ended(int stream, Event.Ending how, String detail) {
        record(at -> new Event.Ended(at, connection, stream, how, detail));
    }

    private void record(LongFunction<Event> event) {
        if (!muted) {
            recorder.record(event);
        }
    }
}
