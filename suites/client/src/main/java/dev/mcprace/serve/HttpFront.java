package dev.mcprace.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Action;
import dev.mcprace.transport.Valve;
import dev.mcprace.wire.Frame;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.Recorder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Serves Streamable HTTP or the older HTTP+SSE on loopback. It sends no event ids, so no stream can be resumed. */
final class HttpFront implements Front {
    private static final byte[] END = {};
    private static final byte[] PAUSE = {};

    private final boolean legacy;
    private final Listener listener;
    private final HttpServer server;
    private final Valve valve = new Valve();
    private final AtomicInteger streams = new AtomicInteger();
    private final Map<Integer, BlockingQueue<byte[]>> open = new ConcurrentHashMap<>();
    private final AtomicInteger writing = new AtomicInteger();
    private final AtomicBoolean stopped = new AtomicBoolean();
    private volatile int standalone;
    private volatile boolean holding;
    private volatile @Nullable MockAuthorization authorization;

    HttpFront(boolean legacy, Listener listener) throws IOException {
        this.legacy = legacy;
        this.listener = listener;
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(Hosts.loopback(), 0), 1024);
        server.setExecutor(Threads::start);
        server.createContext(path(), this::handle);
        server.start();
    }

    private String path() {
        return legacy ? "/sse" : "/mcp";
    }

    @Override
    public void protect(Recorder recorder) {
        authorization = new MockAuthorization(server, path(), recorder);
    }

    @Override
    public ObjectNode address() {
        ObjectNode address = Json.object(
                "url",
                "http://127.0.0.1:" + server.getAddress().getPort() + path(),
                "transport",
                legacy ? "sse" : "http");
        return authorization == null ? address : address.put("oauth", true);
    }

    private void handle(HttpExchange exchange) throws IOException {
        // A kept connection that we later closed could fail a call, and that would be our doing.
        exchange.getResponseHeaders().set("Connection", "close");
        try (exchange) {
            holding = valve.isShut();
            valve.pass();
            if (authorization != null && !authorization.admits(exchange)) {
                return;
            }
            switch (exchange.getRequestMethod()) {
                case "POST" -> post(exchange);
                case "GET" -> listen(exchange);
                default -> exchange.sendResponseHeaders(200, -1);
            }
        }
    }

    private void listen(HttpExchange exchange) throws IOException {
        int stream = register();
        if (legacy) {
            enqueue(stream, ("event: endpoint\ndata: " + path() + "?session=1\n\n").getBytes(UTF_8));
        }
        standalone = stream;
        stream(exchange, stream);
    }

    private void post(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readNBytes(Limit.FRAME_BYTES.get());
        Frame frame = Frame.decode(body, 0, body.length);
        if (legacy
                || frame.messages().stream()
                        .noneMatch(message ->
                                message.isRequest() && message.defect().isEmpty())) {
            listener.received(standalone, frame);
            exchange.sendResponseHeaders(202, -1);
            return;
        }
        if (frame.json().path("method").asText().equals("initialize")) {
            exchange.getResponseHeaders()
                    .set("Mcp-Session-Id", UUID.randomUUID().toString());
        }
        int stream = register();
        listener.received(stream, frame);
        stream(exchange, stream);
    }

    private int register() {
        int stream = streams.incrementAndGet();
        open.put(stream, new LinkedBlockingQueue<>(stopped.get() ? List.of(END) : List.of()));
        return stream;
    }

    @SuppressWarnings("ReferenceEquality") // END and PAUSE are sentinels
    private void stream(HttpExchange exchange, int stream) throws IOException {
        BlockingQueue<byte[]> queue = requireNonNull(open.get(stream));
        try {
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
            for (byte[] bytes = queue.take(); bytes != END; bytes = queue.take()) {
                writing.incrementAndGet();
                try {
                    Thread.sleep(bytes == PAUSE ? Pieces.PAUSE_MILLIS : 0);
                    exchange.getResponseBody().write(bytes);
                    exchange.getResponseBody().flush();
                } finally {
                    writing.decrementAndGet();
                }
            }
        } catch (InterruptedException e) {
            throw new IOException(e);
        } finally {
            open.remove(stream);
        }
    }

    private void enqueue(int stream, byte[] bytes) {
        Optional.ofNullable(open.get(stream)).ifPresent(queue -> queue.add(bytes));
    }

    @Override
    public void write(int stream, List<Frame> frames, boolean split) {
        List<byte[]> pieces = Pieces.of(
                frames.stream()
                        .map(frame -> "event: message\ndata: " + frame.text() + "\n\n")
                        .collect(joining()),
                split);
        for (int i = 0; i < pieces.size(); i++) {
            if (i > 0) {
                enqueue(stream, PAUSE);
            }
            enqueue(stream, pieces.get(i));
        }
    }

    @Override
    public void finish(int stream) {
        if (!legacy) {
            enqueue(stream, END);
        }
    }

    @Override
    public OptionalInt standalone() {
        return open.containsKey(standalone) ? OptionalInt.of(standalone) : OptionalInt.empty();
    }

    @Override
    public void perform(Action action) {
        switch (action) {
            case STALL -> valve.shut();
            case RESUME -> valve.open();
            case EXIT -> close();
            case EXPIRE_TOKEN -> Optional.ofNullable(authorization).ifPresent(MockAuthorization::expire);
            default -> {}
        }
    }

    @Override
    public boolean holdsUpClient() {
        return holding;
    }

    @Override
    public boolean drained() {
        return writing.get() == 0 && open.values().stream().allMatch(Collection::isEmpty);
    }

    @Override
    public void close() {
        if (!stopped.getAndSet(true)) {
            server.stop(0);
            valve.open();
            open.values().forEach(queue -> queue.add(END));
        }
    }
}
