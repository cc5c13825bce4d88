package dev.mcprace.simulation;

import static java.util.Objects.requireNonNull;

import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.wire.FrameBuffer;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the two HTTP transports share: each exchange is a numbered stream. */
abstract class HttpLink implements Link {

    interface Sink {
        void feed(byte[] bytes, int length) throws FrameBuffer.TooLarge;
    }

    /** Reads the response on one stream, through the link's valve. */
    abstract class Response implements HttpCall.Reader {
        final int stream;
        private @Nullable Sink sink;
        private boolean stalled;
        private long sinceStall;

        Response(int stream) {
            this.stream = stream;
        }

        /** Where the body goes, or null if it is not to be read. */
        abstract @Nullable Sink read(HttpCall call);

        /** Learns whether the exchange ran to its end. */
        void over(boolean completed) {}

        @Override
        public final boolean began(HttpCall call) {
            sink = read(call);
            stalled = valve.isShut();
            return sink != null;
        }

        @Override
        public final void whenReady(Runnable read) {
            valve.pass(read);
        }

        @Override
        public final void feed(byte[] bytes) throws FrameBuffer.TooLarge {
            stalled |= valve.isShut();
            sinceStall += stalled ? bytes.length : 0;
            backedUp |= sinceStall > HttpCall.SOCKET_BYTES;
            tap.heard(bytes);
            requireNonNull(sink).feed(bytes, bytes.length);
        }

        @Override
        public final void ended() {
            open.remove(stream);
            over(true);
        }

        @Override
        public void failed(Event.Ending how, String why) {
            open.remove(stream);
            tap.ended(stream, how, why);
            over(false);
        }
    }

    private record Open(HttpCall call, Response response) {}

    final Http http;
    final Tap tap;
    final VirtualClock clock;
    private final Valve valve = new Valve();
    private final Map<Integer, Open> open = new LinkedHashMap<>();
    private boolean closed;
    private boolean backedUp;

    HttpLink(Http http, Tap tap) {
        this.http = http;
        this.tap = tap;
        this.clock = http.machine.clock;
    }

    final void post(HttpCall call, Outgoing outgoing, Response response) {
        outgoing.headers().forEach(call::withHeader);
        tap.sent(response.stream, outgoing);
        start(call, outgoing.delayMicros(), response);
    }

    final void start(HttpCall call, long delayMicros, Response response) {
        if (!closed) {
            open.put(response.stream, new Open(call, response));
            call.start(delayMicros, response);
        }
    }

    final void cancel(int stream) {
        Open exchange = open.remove(stream);
        if (exchange != null) {
            exchange.call.cancel();
            exchange.response.over(false);
        }
    }

    final boolean closed() {
        return closed;
    }

    /** As with a real socket, this is known only once reading has resumed. */
    @Override
    public final boolean backedUp() {
        return backedUp;
    }

    @Override
    public void perform(Action action) {
        if (action == Action.STALL) {
            valve.shut();
        } else if (action == Action.RESUME) {
            valve.open();
        }
    }

    @Override
    public void speakAs(int user) {
        http.user = user;
    }

    @Override
    public void close() {
        closed = true;
        tap.mute();
        List.copyOf(open.keySet()).forEach(this::cancel);
        valve.open();
    }
}
