package dev.mcprace.recording;

import dev.mcprace.history.Event;
import dev.mcprace.history.Transport;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Revision;
import dev.mcprace.wire.SseParser;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import okhttp3.HttpUrl;

/** Sorts a proxy's requests into the connections and streams of a history. A request with no session is a connection of its own. */
final class HttpSessions {
    private static final int MOST_EVENT_IDS = 10_000;

    private final Tape tape;
    private final Map<String, Integer> bySession = new HashMap<>();
    private final Map<String, Integer> byEndpoint = new HashMap<>();
    private final Map<String, Integer> byEventId = new LinkedHashMap<>();
    private int numbers;

    HttpSessions(Tape tape) {
        this.tape = tape;
    }

    synchronized Stream request(okhttp3.Request request, byte[] body) {
        Frame frame = Frame.decode(body, 0, body.length);
        // What else passes here, such as a login, is no MCP and may be secret.
        boolean posts = frame.text().contains("\"jsonrpc\"");
        boolean listens = request.method().equals("GET")
                && Objects.toString(request.header("Accept"), "").contains("text/event-stream");
        if (!posts && !listens) {
            return new Stream(-1, 0, "", request.url());
        }
        Revision revision = Revision.find(Objects.toString(request.header("MCP-Protocol-Version"), ""))
                .orElse(Revision.V2025_03_26);
        String session = request.header("Mcp-Session-Id");
        Integer legacy = byEndpoint.get(request.url().toString());
        int connection = legacy != null
                ? legacy
                : session == null
                        ? open(Transport.HTTP, revision)
                        : bySession.computeIfAbsent(session, id -> open(Transport.HTTP, revision));
        String resumed = request.header("Last-Event-ID");
        Stream stream = new Stream(
                connection,
                byEventId.getOrDefault(connection + " " + resumed, ++numbers),
                resumed == null ? request.method() : "RESUME",
                request.url());
        if (posts) {
            tape.record(at -> new Event.Sent(at, connection, stream.number, List.of(), frame));
        }
        return stream;
    }

    private int open(Transport transport, Revision revision) {
        int connection = ++numbers;
        tape.record(at -> new Event.Opened(at, connection, transport, revision, List.of()));
        return connection;
    }

    /** One response. */
    final class Stream {
        private final String method;
        private final HttpUrl url;
        private int connection;
        private int number;

        private Stream(int connection, int number, String method, HttpUrl url) {
            this.connection = connection;
            this.number = number;
            this.method = method;
            this.url = url;
        }

        void status(int code) {
            if (connection >= 0) {
                tape.record(at -> new Event.Status(at, connection, number, method, code, null, ""));
            }
        }

        void body(byte[] bytes) {
            Frame frame = Frame.decode(bytes, 0, bytes.length);
            if (connection >= 0 && frame.text().contains("\"jsonrpc\"")) {
                tape.record(at -> new Event.Received(at, connection, number, frame, null));
            }
        }

        void event(SseParser.SseEvent event) {
            synchronized (HttpSessions.this) {
                if (event.name().equals("endpoint")) {
                    connection = open(Transport.SSE, Revision.V2025_03_26);
                    number = 0;
                    byEndpoint.put(
                            String.valueOf(url.resolve(event.data().text().strip())), connection);
                }
                if (event.id() != null) {
                    byEventId.put(connection + " " + event.id(), number);
                }
                if (byEventId.size() > MOST_EVENT_IDS) {
                    byEventId.remove(byEventId.keySet().iterator().next());
                }
            }
            if (connection >= 0 && event.carriesMessage()) {
                tape.record(at -> new Event.Received(at, connection, number, event.data(), event.id()));
            }
        }
    }
}
