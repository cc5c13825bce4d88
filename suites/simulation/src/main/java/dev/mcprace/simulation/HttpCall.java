package dev.mcprace.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mcprace.base.SetupException;
import dev.mcprace.fixtures.host.Exchange;
import dev.mcprace.history.Event;
import dev.mcprace.wire.FrameBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One request on a connection of its own. The server sees it as an exchange, and the client through a reader. */
final class HttpCall implements Exchange {
    /** The rest of a response waits in the server, and dies with it. Real sockets hold more, which only costs time. */
    static final int SOCKET_BYTES = 120_000;

    private static final long NEXT_CHUNK_NANOS = 20_000;

    /** The client's side. Nothing comes after {@link #ended}, {@link #failed} or a cancellation. */
    interface Reader {
        /** The status line has come. False if the client wants no more, which ends the call. */
        boolean began(HttpCall call);

        /** Runs the next read when the client is ready for it. */
        default void whenReady(Runnable read) {
            read.run();
        }

        default void feed(byte[] bytes) throws FrameBuffer.TooLarge {}

        default void ended() {}

        void failed(Event.Ending how, String why);
    }

    private final Machine machine;
    private final int port;
    private final String method;
    private final String path;
    private final String body;
    private final Map<String, String> requestHeaders = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> responseHeaders = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Queue<byte[]> unread = new ArrayDeque<>();
    private @Nullable Reader reader;
    private @Nullable SimulatedProcess server;
    private int status;
    private String wholeBody = "";
    private Event.@Nullable Ending ending;
    private boolean began;
    /** Whether the client sleeps in a read, and has to be woken. */
    private boolean waiting = true;

    HttpCall(Machine machine, int port, String method, String path, String body) {
        this.machine = machine;
        this.port = port;
        this.method = method;
        this.path = path;
        this.body = body;
    }

    void withHeader(String name, String value) {
        requestHeaders.put(name, value);
    }

    /** The last byte of the request leaves after the delay. */
    void start(long delayMicros, Reader client) {
        reader = client;
        if (delayMicros == 0) {
            travel();
        } else {
            machine.clock.after(delayMicros * 1000, this::travel);
        }
    }

    private void travel() {
        if (reader != null) {
            // One latency for the connection, and one for the request.
            machine.clock.after(machine.latency() + machine.latency(), this::arrive);
        }
    }

    private void arrive() {
        Machine.Listener listener = machine.listeners.get(port);
        if (listener == null) {
            finish(Event.Ending.UNREACHABLE);
            return;
        }
        server = listener.process();
        if (reader != null) {
            server.connections.add(this);
        }
        server.run(() ->
                listener.process().hook.arrive(true, () -> listener.handler().accept(this)));
    }

    void cancel() {
        reader = null;
        unread.clear();
        if (server != null) {
            server.connections.remove(this);
        }
    }

    void serverDied() {
        List<byte[]> chunks = List.copyOf(unread);
        unread.clear();
        long bytes = 0;
        for (byte[] chunk : chunks) {
            bytes += chunk.length;
            if (bytes <= SOCKET_BYTES) {
                unread.add(chunk);
            }
        }
        ending = bytes > SOCKET_BYTES ? null : ending;
        finish(Event.Ending.BROKEN);
    }

    int status() {
        return status;
    }

    boolean succeeded() {
        return status >= 200 && status < 300;
    }

    @Nullable
    String responseHeader(String name) {
        return responseHeaders.get(name);
    }

    String contentType() {
        return responseHeaders.getOrDefault("Content-Type", "").toLowerCase(Locale.ROOT);
    }

    boolean isEventStream() {
        return contentType().startsWith("text/event-stream");
    }

    /** The body of a response that was sent in one piece. */
    String wholeBody() {
        return wholeBody;
    }

    String complaint() {
        return wholeBody.substring(0, Math.min(8192, wholeBody.length())).strip();
    }

    private void wake(long nanos) {
        if (waiting && reader != null && (ending != null || !unread.isEmpty() || (status != 0 && !began))) {
            waiting = false;
            machine.clock.after(nanos < 0 ? machine.latency() : nanos, this::deliver);
        }
    }

    private void deliver() {
        Reader client = reader;
        if (client == null) {
            return;
        }
        if (status != 0 && !began) {
            began = true;
            if (!client.began(this)) {
                conclude(client, Event.Ending.COMPLETE, "");
                return;
            }
        } else if (unread.isEmpty()) {
            conclude(
                    client,
                    requireNonNull(ending),
                    ending == Event.Ending.UNREACHABLE ? "Connection refused" : "unexpected end of stream");
            return;
        } else {
            try {
                client.feed(unread.remove());
            } catch (FrameBuffer.TooLarge e) {
                conclude(client, Event.Ending.LIMIT, SetupException.reason(e));
                return;
            }
        }
        client.whenReady(() -> {
            waiting = true;
            wake(NEXT_CHUNK_NANOS);
        });
    }

    private void conclude(Reader client, Event.Ending how, String why) {
        cancel();
        if (how == Event.Ending.COMPLETE) {
            client.ended();
        } else {
            client.failed(how, why);
        }
    }

    private void finish(Event.Ending how) {
        if (ending == null) {
            ending = how;
            wake(-1);
        }
    }

    @Override
    public String method() {
        return method;
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public String header(String name) {
        return requestHeaders.getOrDefault(name, "").strip();
    }

    @Override
    public String body() {
        return body;
    }

    @Override
    public void setHeader(String name, String value) {
        responseHeaders.put(name, value);
    }

    @Override
    public void respond(int code, String text) {
        if (ending == null) {
            status = code;
            wholeBody = text;
            write(text);
            end();
        }
    }

    @Override
    public void open() {
        status = 200;
        wake(-1);
    }

    @Override
    public void write(String chunk) {
        if (ending != null || reader == null) {
            return;
        }
        byte[] bytes = chunk.getBytes(UTF_8);
        requireNonNull(server).charge(bytes.length);
        for (int at = 0; at < bytes.length; at += Tap.READ_BYTES) {
            unread.add(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + Tap.READ_BYTES)));
        }
        wake(-1);
    }

    @Override
    public void end() {
        finish(Event.Ending.COMPLETE);
    }

    @Override
    public void cut() {
        finish(Event.Ending.BROKEN);
    }
}
