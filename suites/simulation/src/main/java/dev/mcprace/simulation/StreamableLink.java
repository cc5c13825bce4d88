package dev.mcprace.simulation;

import static java.util.Objects.requireNonNull;

import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.FrameBuffer;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import dev.mcprace.wire.SseParser;
import dev.mcprace.world.Outgoing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Streamable HTTP: with a session, without one, and stateless. */
final class StreamableLink extends HttpLink {
    private static final int MOST_RESUMPTIONS = 200;
    private static final long GOODBYE_MILLIS = 1000;
    private static final long HEADERS_MILLIS = 2000;

    /** How far a stream has come, which is what resuming it needs. */
    private static final class Position {
        final int stream;
        int owed;

        @Nullable
        String lastEventId;

        long retryMillis = 100;
        int resumptions;
        boolean answered;
        boolean interrupted;
        boolean finished;

        Position(int stream, int owed) {
            this.stream = stream;
            this.owed = owed;
        }
    }

    /** One exchange of a stream. */
    private final class Part extends Response {
        private final String method;
        private final Position position;
        private @Nullable FrameBuffer body;

        Part(String method, Position position) {
            super(position.stream);
            this.method = method;
            this.position = position;
        }

        @Override
        @Nullable
        Sink read(HttpCall call) {
            position.answered = true;
            String offered = call.responseHeader("Mcp-Session-Id");
            if (revision == null && session == null) {
                session = offered;
            }
            tap.status(
                    stream, method, call.status(), offered, call.succeeded() ? call.contentType() : call.complaint());
            if (call.succeeded() && call.isEventStream()) {
                return new SseParser(event -> received(position, event))::feed;
            }
            position.finished = true;
            if (!call.succeeded() || position.owed == 0) {
                return null;
            }
            FrameBuffer buffer = new FrameBuffer();
            body = buffer;
            return (bytes, length) -> buffer.append(bytes, 0, length);
        }

        @Override
        void over(boolean completed) {
            position.answered = true;
            if (completed && body != null) {
                Frame frame = body.take();
                if (!frame.text().isBlank()) {
                    tap.received(stream, frame, null);
                }
            }
            if (!method.equals("GET")) {
                finish(position, completed);
            }
        }
    }

    private final Map<String, Position> byCall = new HashMap<>();
    private @Nullable String session;
    private @Nullable Revision revision;
    private boolean ended;

    StreamableLink(Http http, Tap tap) {
        super(http, tap);
    }

    @Override
    public void negotiated(Revision agreed) {
        revision = agreed;
    }

    @Override
    public boolean hasSession() {
        return session != null;
    }

    @Override
    public void send(List<Outgoing> frames) {
        for (Outgoing outgoing : frames) {
            int requests = (int) outgoing.frame().messages().stream()
                    .filter(Message::isRequest)
                    .count();
            Position position = new Position(http.machine.nextStream(), requests);
            outgoing.calls().forEach(call -> byCall.put(call, position));
            post(request("POST", outgoing.frame().text()), outgoing, new Part("POST", position));
        }
    }

    private HttpCall request(String method, String body) {
        HttpCall call = http.call(method, http.path, body);
        call.withHeader("Accept", method.equals("GET") ? "text/event-stream" : "application/json, text/event-stream");
        if (session != null) {
            call.withHeader("Mcp-Session-Id", session);
        }
        if (revision != null && revision.atLeast(Revision.V2025_06_18)) {
            call.withHeader("MCP-Protocol-Version", revision.toString());
        }
        return call;
    }

    private void received(Position position, SseParser.SseEvent event) {
        if (event.id() != null) {
            position.lastEventId = event.id();
        }
        if (event.retryMillis() != null) {
            position.retryMillis = event.retryMillis();
        }
        if (event.carriesMessage()) {
            tap.received(position.stream, event.data(), event.id());
            position.owed -= (int)
                    event.data().messages().stream().filter(Message::isResponse).count();
        } else if (event.id() != null) {
            tap.received(position.stream, Frame.of(""), event.id());
        }
    }

    /** A server may close a stream early once it has sent an event id; the reply is then fetched by GET. */
    private void finish(Position position, boolean completed) {
        if (position.resumptions < MOST_RESUMPTIONS && resumable(position) && (completed || position.interrupted)) {
            position.resumptions++;
            clock.after((position.interrupted ? 30 : Math.max(10, position.retryMillis)) * 1_000_000, () -> {
                position.interrupted = false;
                HttpCall call = request("GET", "");
                call.withHeader("Last-Event-ID", requireNonNull(position.lastEventId));
                start(call, 0, new Part("RESUME", position));
            });
        } else if (completed) {
            tap.ended(position.stream, resumable(position) ? Event.Ending.DROPPED : Event.Ending.COMPLETE, "");
        }
    }

    private boolean resumable(Position position) {
        return position.owed > 0
                && position.lastEventId != null
                && !position.finished
                && !ended
                && !closed()
                && (revision == null || !revision.stateless());
    }

    @Override
    public void drop(String call) {
        Position position = byCall.get(call);
        if (position != null) {
            position.finished = true;
            hangUp(position);
        }
    }

    @Override
    public void reconnect(String call) {
        Position position = byCall.get(call);
        if (position != null && resumable(position)) {
            position.interrupted = true;
            hangUp(position);
        }
    }

    private void hangUp(Position position) {
        tap.ended(position.stream, Event.Ending.DROPPED, "");
        cancel(position.stream);
    }

    @Override
    public void perform(Action action) {
        switch (action) {
            case LISTEN -> {
                Position position = new Position(http.machine.nextStream(), 0);
                start(request("GET", ""), 0, new Part("GET", position));
                clock.await(() -> position.answered || closed(), HEADERS_MILLIS);
            }
            case END_SESSION -> endSession();
            default -> super.perform(action);
        }
    }

    @Override
    public void resumeAfter(String eventId) {
        HttpCall call = request("GET", "");
        call.withHeader("Last-Event-ID", eventId);
        start(call, 0, new Part("RESUME", new Position(http.machine.nextStream(), 0)));
    }

    private void endSession() {
        if (session == null || ended) {
            return;
        }
        ended = true;
        boolean[] over = {false};
        HttpCall call = request("DELETE", "");
        call.start(0, new Response(http.machine.nextStream()) {
            @Override
            @Nullable
            Sink read(HttpCall answered) {
                tap.status(stream, "DELETE", answered.status(), null, "");
                return null;
            }

            @Override
            void over(boolean completed) {
                over[0] = true;
            }
        });
        if (!Thread.currentThread().isInterrupted()) {
            clock.await(() -> over[0], GOODBYE_MILLIS);
        }
        call.cancel();
    }

    @Override
    public void abandon() {
        ended = true;
        close();
    }

    @Override
    public void close() {
        super.close();
        endSession();
    }
}
