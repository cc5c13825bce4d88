package dev.mcprace.transport;

import dev.mcprace.base.Threads;
import dev.mcprace.history.Action;
import dev.mcprace.world.Outgoing;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import okhttp3.Request;
import okhttp3.Response;

/** What the two HTTP transports share: each exchange is a numbered stream with a thread of its own. */
abstract class HttpLink implements GatedLink {
    // Socket buffers on loopback take about 4 MB before a writer stalls.
    private static final long FULL_SOCKET_BYTES = 4_500_000;

    // Over all links, since a connection that is opened again after a restart keeps its number in the history.
    private static final AtomicInteger STREAMS = new AtomicInteger();

    interface Reader {
        void read(Response response) throws IOException;
    }

    final Http http;
    final Tap tap;
    final Valve valve = new Valve();

    private final Map<Integer, okhttp3.Call> open = new ConcurrentHashMap<>();
    private volatile boolean closed;
    private volatile boolean backedUp;

    HttpLink(Http http, Tap tap) {
        this.http = http;
        this.tap = tap;
    }

    final int nextStream() {
        return STREAMS.incrementAndGet();
    }

    /** Starts a POST whose last byte waits for the gate. {@code then} learns whether the exchange ran to its end. */
    final void post(
            int stream, Request.Builder request, Outgoing outgoing, Gate gate, Reader reader, Consumer<Boolean> then) {
        AtomicBoolean armed = new AtomicBoolean();
        Runnable arm = () -> {
            if (!armed.getAndSet(true)) {
                gate.arm();
            }
        };
        outgoing.headers().forEach(request::header);
        okhttp3.Call call = register(stream, request.post(Http.gated(outgoing, gate, arm)));
        gate.expect();
        tap.sent(stream, outgoing);
        Threads.start(() -> {
            boolean completed = execute(stream, call, reader);
            arm.run();
            then.accept(completed);
        });
    }

    final okhttp3.Call register(int stream, Request.Builder request) {
        okhttp3.Call call = http.call(request, tap);
        open.put(stream, call);
        if (closed) {
            call.cancel();
        }
        return call;
    }

    final boolean execute(int stream, okhttp3.Call call, Reader reader) {
        try (Response response = call.execute()) {
            reader.read(response);
            return true;
        } catch (IOException e) {
            if (!call.isCanceled()) {
                failed(stream, e);
            }
            return false;
        } catch (OutOfMemoryError e) {
            tap.ranOutOfMemory(stream);
            return false;
        } finally {
            open.remove(stream, call);
        }
    }

    void failed(int stream, IOException failure) {
        tap.failed(stream, failure);
    }

    final void pump(Response response, Valve.Sink sink) throws IOException {
        boolean[] stalled = {valve.isShut()};
        long[] sinceStall = {0};
        valve.pump(response.body().byteStream(), (bytes, length) -> {
            stalled[0] |= valve.isShut();
            sinceStall[0] += stalled[0] ? length : 0;
            if (sinceStall[0] > FULL_SOCKET_BYTES) {
                backedUp = true;
            }
            tap.watching(sink).feed(bytes, length);
        });
    }

    final void cancel(int stream) {
        okhttp3.Call call = open.get(stream);
        if (call != null) {
            call.cancel();
        }
    }

    final boolean closed() {
        return closed;
    }

    /** A socket does not say how much waits behind it, so this is known only once reading has resumed. */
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
        } else if (action == Action.ONE_SOCKET) {
            http.shareSocket();
        }
    }

    @Override
    public void speakAs(int user) {
        http.speakAs(user);
    }

    @Override
    public void close() {
        closed = true;
        tap.mute();
        open.values().forEach(okhttp3.Call::cancel);
        valve.open();
    }
}
