package dev.mcprace.transport;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Threads;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.FrameBuffer;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import dev.mcprace.wire.SseParser;
import dev.mcprace.world.Outgoing;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Streamable HTTP: with a session, without one, and stateless. */
public final class StreamableLink extends HttpLink {
    private static final int MOST_RESUMPTIONS = 200;
    private static final long GOODBYE_MILLIS = 1000;

    /** A server that only ever says "later" has lost the reply, so not every wait is excused. */
    private static final int EXCUSED_RESUMPTIONS = 3;

    /** How far a POST's stream has come, which is what resuming it needs. */
    private static final class Position {
        final int stream;
        final AtomicInteger owed;
        volatile @Nullable String lastEventId;
        volatile long retryMillis = 100;
        volatile boolean interrupted;
        volatile @Nullable IOException cut;
        volatile boolean finished;

        Position(int stream, int owed) {
            this.stream = stream;
            this.owed = new AtomicInteger(owed);
        }
    }

    private final Map<String, Position> byCall = new ConcurrentHashMap<>();
    private final Map<Integer, Position> unanswered = new ConcurrentHashMap<>();
    private volatile @Nullable Position listening;
    private volatile @Nullable String session;
    private volatile @Nullable Revision revision;
    private volatile boolean ended;

    public StreamableLink(Http http, Tap tap) {
        super(http, tap);
    }

    @Override
    public void negotiated(Revision agreed) {
        revision = agreed;
    }

    public Optional<Revision> revision() {
        return Optional.ofNullable(revision);
    }

    @Override
    public boolean hasSession() {
        return session != null;
    }

    @Override
    public void send(List<Outgoing> frames, Gate gate) {
        for (Outgoing outgoing : frames) {
            Position position = new Position(nextStream(), (int) outgoing.frame().messages().stream()
                    .filter(Message::isRequest)
                    .count());
            outgoing.calls().forEach(call -> byCall.put(call, position));
            unanswered.put(position.stream, position);
            post(
                    position.stream,
                    request("application/json, text/event-stream"),
                    outgoing,
                    gate,
                    response -> read(response, "POST", position),
                    completed -> finish(position, completed));
        }
    }

    private Request.Builder request(String accept) {
        Request.Builder request = http.request(http.url()).header("Accept", accept);
        String id = session;
        if (id != null) {
            request.header("Mcp-Session-Id", id);
        }
        revision()
                .filter(agreed -> agreed.atLeast(Revision.V2025_06_18))
                .ifPresent(agreed -> request.header("MCP-Protocol-Version", agreed.toString()));
        return request;
    }

    private void read(Response response, String method, Position position) throws IOException {
        String offered = response.header("Mcp-Session-Id");
        if (revision == null && session == null && offered != null && offered.matches("[!-~]+")) {
            session = offered;
        }
        if (!response.isSuccessful()) {
            position.finished = true;
            tap.status(position.stream, method, response.code(), offered, Http.complaint(response));
            return;
        }
        tap.status(position.stream, method, response.code(), offered, Http.contentType(response));
        if (Http.isEventStream(response)) {
            pump(response, new SseParser(event -> received(position, event))::feed);
        } else if (position.owed.get() > 0) {
            position.finished = true;
            FrameBuffer body = new FrameBuffer();
            pump(response, (bytes, length) -> body.append(bytes, 0, length));
            Frame frame = body.take();
            if (!frame.text().isBlank()) {
                tap.received(position.stream, frame, null);
            }
        }
    }

    private void received(Position position, SseParser.SseEvent event) {
        if (event.id() != null && event.id().matches("[ -~]+")) {
            position.lastEventId = event.id();
        }
        if (event.retryMillis() != null) {
            position.retryMillis = event.retryMillis();
        }
        if (event.carriesMessage()) {
            position.owed.addAndGet(-(int)
                    event.data().messages().stream().filter(Message::isResponse).count());
            tap.received(position.stream, event.data(), event.id());
        } else if (event.id() != null) {
            tap.received(position.stream, Frame.of(""), event.id());
        }
    }

    /** A stream that breaks after an event id is resumed, as one that is closed is. */
    @Override
    void failed(int stream, IOException failure) {
        Position position = unanswered.get(stream);
        if (position != null
                && resumable(position)
                && !(failure instanceof FrameBuffer.TooLarge || failure instanceof ConnectException)) {
            position.cut = failure;
        } else {
            super.failed(stream, failure);
        }
    }

    /** A server may close a stream early once it has sent an event id; the reply is then fetched by GET. */
    private void finish(Position position, boolean completedFirst) {
        boolean completed = completedFirst;
        for (int round = 0;
                round < MOST_RESUMPTIONS
                        && resumable(position)
                        && (completed || position.interrupted || position.cut != null);
                round++) {
            if (round < EXCUSED_RESUMPTIONS && !position.interrupted) {
                tap.waitAsTold(Math.max(10, position.retryMillis), () -> !resumable(position));
            } else {
                Threads.sleep(position.interrupted ? 30 : Math.max(10, position.retryMillis));
            }
            if (position.finished || closed()) {
                break;
            }
            IOException cut = position.cut;
            position.interrupted = false;
            position.cut = null;
            Request.Builder request =
                    request("text/event-stream").header("Last-Event-ID", requireNonNull(position.lastEventId));
            completed = execute(position.stream, register(position.stream, request), response -> {
                if (cut != null && !response.isSuccessful()) {
                    position.finished = true;
                    throw cut;
                }
                read(response, "RESUME", position);
            });
        }
        unanswered.remove(position.stream);
        IOException cut = position.cut;
        if (cut != null && !position.finished) {
            super.failed(position.stream, cut);
        } else if (completed) {
            tap.ended(position.stream, resumable(position) ? Event.Ending.DROPPED : Event.Ending.COMPLETE, "");
        }
    }

    private boolean resumable(Position position) {
        Revision agreed = revision;
        return position.owed.get() > 0
                && position.lastEventId != null
                && !position.finished
                && !ended
                && !closed()
                && (agreed == null || !agreed.stateless());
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
            case LISTEN -> listen("GET", request("text/event-stream"));
            case END_SESSION -> endSession();
            default -> super.perform(action);
        }
    }

    @Override
    public void resumeAfter(String eventId) {
        if (eventId.matches("[ -~]+")) {
            listen("RESUME", request("text/event-stream").header("Last-Event-ID", eventId));
        }
    }

    private void listen(String method, Request.Builder request) {
        Position position = new Position(nextStream(), 0);
        okhttp3.Call call = register(position.stream, request);
        CompletableFuture<Boolean> headers = new CompletableFuture<>();
        listening = method.equals("GET") ? position : listening;
        // What the server sends while no stream is open may be lost.
        position.retryMillis = 0;
        Threads.start(() -> {
            execute(position.stream, call, response -> {
                headers.complete(true);
                position.finished = !Http.isEventStream(response);
                read(response, method, position);
            });
            if (!headers.complete(false)) {
                reopen(position);
            }
        });
        http.awaitHeaders(headers);
    }

    /** A server may close the GET stream at any time. Only the newest is reopened, since it may allow no more than one. */
    private void reopen(Position position) {
        BooleanSupplier unwanted = () -> !position.equals(listening) || position.finished || ended || closed();
        for (int round = 0; round < MOST_RESUMPTIONS && !unwanted.getAsBoolean(); round++) {
            Threads.sleep(10);
            // A call may be waiting for a question and for its follow-up, but a stream that keeps closing must hide no
            // hang.
            tap.waitAsTold(position.retryMillis, 2 * position.retryMillis, unwanted);
            String after = position.lastEventId;
            Request.Builder request = request("text/event-stream");
            if (unwanted.getAsBoolean()) {
                return;
            }
            position.finished = true;
            execute(
                    position.stream,
                    register(position.stream, after == null ? request : request.header("Last-Event-ID", after)),
                    response -> {
                        position.finished = !Http.isEventStream(response);
                        read(response, after == null ? "GET" : "RESUME", position);
                    });
        }
    }

    private void endSession() {
        if (session == null || ended) {
            return;
        }
        ended = true;
        int stream = nextStream();
        okhttp3.Call call =
                http.call(request("application/json, text/event-stream").delete(null), tap);
        call.timeout().timeout(GOODBYE_MILLIS, TimeUnit.MILLISECONDS);
        // On another thread, because OkHttp throws an undeclared exception at an interrupted one, and this is clean-up.
        Threads.supply(() -> execute(stream, call, response -> tap.status(stream, "DELETE", response.code(), null, "")))
                .join();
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
