package dev.mcprace.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Platform;
import dev.mcprace.base.Threads;
import dev.mcprace.transport.Acceptor;
import dev.mcprace.transport.HttpListener;
import dev.mcprace.wire.Message;
import dev.mcprace.world.Recorder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.Headers;

/** A correct MCP server for a gateway under test to call, over Streamable HTTP or, through {@link Pipe}, over stdio. */
final class GatewayBackend {
    private static final String SESSION = "Mcp-Session-Id";
    private static final Headers EVENTS = Headers.of("Content-Type", "text/event-stream", "Cache-Control", "no-cache");

    final BackendTools tools = new BackendTools(this::announce);
    private final Recorder recorder;
    private final Map<String, BackendSession> sessions = new ConcurrentHashMap<>();
    private final HttpListener http = new HttpListener(0, this::serve);
    private final Acceptor pipes = new Acceptor(0, this::serve);

    GatewayBackend(Recorder recorder) throws IOException {
        this.recorder = recorder;
    }

    String url() {
        return http.origin() + "/mcp";
    }

    /** A gateway may split it at spaces and use no shell, so a word is quoted only if it has to be. */
    String command() {
        try {
            Path classes = Path.of(Pipe.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return Stream.of(
                            Path.of(System.getProperty("java.home"), "bin", "java"),
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+UseSerialGC",
                            "-XX:-UsePerfData",
                            "-cp",
                            classes,
                            Pipe.class.getName(),
                            pipes.port())
                    .map(String::valueOf)
                    .map(word -> word.matches("[\\w/\\\\.:=+@-]+")
                            ? word
                            : Platform.WINDOWS ? "\"" + word + "\"" : "'" + word.replace("'", "'\\''") + "'")
                    .collect(Collectors.joining(" "));
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private void announce(Message notification) {
        sessions.values().forEach(session -> session.notify(notification));
    }

    private static Consumer<Message> writer(OutputStream out, String before, String after) {
        return message -> {
            try {
                synchronized (out) {
                    out.write((before + Json.write(message.json()) + after).getBytes(UTF_8));
                    out.flush();
                }
            } catch (IOException gone) {
                // The gateway has hung up, and the message goes nowhere.
            }
        };
    }

    private static Consumer<Message> events(OutputStream out) {
        return writer(out, "event: message\ndata: ", "\n\n");
    }

    private static List<Message> messages(JsonNode frame) {
        return (frame.isArray() ? frame.valueStream() : Stream.of(frame))
                .filter(JsonNode::isObject)
                .map(Message::new)
                .toList();
    }

    private void serve(Socket socket) throws IOException {
        String id = UUID.randomUUID().toString();
        Consumer<Message> out = writer(socket.getOutputStream(), "", "\n");
        BackendSession session = new BackendSession(tools, recorder);
        session.listen(out);
        sessions.put(id, session);
        try (BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))) {
            in.lines()
                    .flatMap(line -> messages(Json.parse(line)).stream())
                    .forEach(message -> session.receive(message, out, () -> {}));
        } finally {
            end(id);
        }
    }

    private void end(String id) {
        Optional.ofNullable(sessions.remove(id)).ifPresent(BackendSession::end);
    }

    private void serve(HttpListener.Request request) throws IOException {
        List<Message> messages = messages(Json.parse(new String(request.body, UTF_8)));
        boolean opens = messages.stream().anyMatch(message -> message.method().equals("initialize"));
        String id = opens ? UUID.randomUUID().toString() : request.header(SESSION);
        BackendSession session =
                opens ? sessions.computeIfAbsent(id, key -> new BackendSession(tools, recorder)) : sessions.get(id);
        if (session == null || !request.path.equals("/mcp")) {
            request.answer(id.isEmpty() && request.path.equals("/mcp") ? 400 : 404, Headers.of(), new byte[0]);
        } else if (request.method.equals("DELETE")) {
            end(id);
            request.answer(204, Headers.of(), new byte[0]);
        } else if (request.method.equals("GET")) {
            CompletableFuture<Boolean> left = new CompletableFuture<>();
            request.onHangUp(() -> left.complete(true));
            request.stream(200, EVENTS, out -> {
                session.listen(events(out));
                Threads.result(CompletableFuture.anyOf(left, session.ended));
            });
        } else if (messages.stream().noneMatch(Message::isRequest)) {
            messages.forEach(message -> session.receive(message, reply -> {}, () -> {}));
            request.answer(202, Headers.of(), new byte[0]);
        } else {
            request.stream(200, EVENTS.newBuilder().add(SESSION, id).build(), out -> {
                Semaphore done = new Semaphore(0);
                messages.forEach(message -> session.receive(message, events(out), done::release));
                done.acquireUninterruptibly(messages.size());
            });
        }
    }

    void close() {
        http.close();
        pipes.close();
        sessions.keySet().forEach(this::end);
    }
}
