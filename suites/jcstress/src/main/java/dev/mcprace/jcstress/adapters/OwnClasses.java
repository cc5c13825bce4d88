package dev.mcprace.jcstress.adapters;

import dev.mcprace.base.Json;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Outcome;
import dev.mcprace.history.Transport;
import dev.mcprace.jcstress.Adapter;
import dev.mcprace.target.SystemClock;
import dev.mcprace.transport.Gate;
import dev.mcprace.transport.Http;
import dev.mcprace.transport.StdioLink;
import dev.mcprace.transport.StreamableLink;
import dev.mcprace.transport.Tap;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Ids;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Outgoing;
import dev.mcprace.world.Recorder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** mcprace's own stdio link, ids, recorder, ledger and HTTP link. Nothing is connected to. */
public final class OwnClasses
        implements Adapter.Sends, Adapter.AllocatesIds, Adapter.Calls, Adapter.RoutesReplies, Adapter.Negotiates {
    private static final Http HTTP = new Http("http://127.0.0.1:1/", Map.of());
    private static final Revision REVISION = Revision.V2025_03_26;

    private final OutputStream wire;
    private final Recorder recorder = new Recorder(SystemClock.INSTANCE);
    private final Ledger ledger = new Ledger(Outcome.Classifier.BY_FLAG);
    private final Ids ids = new Ids();
    private final AtomicInteger streams = new AtomicInteger();
    private final StreamableLink http = new StreamableLink(HTTP, new Tap(recorder, 1));
    private final PipedOutputStream input = new PipedOutputStream();
    private @Nullable StdioLink stdio;

    public OwnClasses(OutputStream wire) {
        this.wire = wire;
        ledger.accept(new Event.Opened(0, 0, Transport.STDIO, REVISION, List.of()));
        ledger.accept(new Event.Opened(0, 1, Transport.HTTP, REVISION, List.of()));
    }

    /** A link has threads, so only the tests that send get one. Its input stays open until it is disposed of. */
    private synchronized StdioLink stdio() {
        if (stdio == null) {
            try {
                stdio = new StdioLink(wire, new PipedInputStream(input), new Tap(recorder, 0));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return stdio;
    }

    @Override
    public boolean send(String frame) {
        stdio().send(List.of(Outgoing.of(new Message(Json.parse(frame)), "call")), Gate.alreadyOpen());
        return true;
    }

    @Override
    public Object nextId() {
        return ids.next();
    }

    @Override
    public void call(long id, String frame) {
        send(frame);
    }

    @Override
    public void receive(String frame) {
        recorder.record(at -> new Event.Received(at, 0, 0, Frame.of(frame), null));
    }

    @Override
    public void cancel(long id) {
        stdio().send(
                        List.of(Outgoing.of(
                                Message.notification("notifications/cancelled", Json.object("requestId", id)),
                                "~cancel")),
                        Gate.alreadyOpen());
    }

    @Override
    public void close() {
        stdio().perform(Action.CLOSE_OUTPUT);
    }

    private Ledger ledger() {
        recorder.take(0).forEach(ledger::accept);
        return ledger;
    }

    @Override
    public List<String> told(long id) {
        List<String> replies = ledger().deliveries().stream()
                .filter(delivery -> delivery.exchange() != null)
                .map(delivery -> delivery.response().json().toString())
                .toList();
        return replies.isEmpty()
                        && ledger.find("call").filter(Exchange::abandoned).isPresent()
                ? List.of("abandoned")
                : replies;
    }

    @Override
    public Optional<Consumer<String>> register(long id, Consumer<String> stream) {
        int number = streams.incrementAndGet();
        String label = "c" + number;
        recorder.record(at -> new Event.Sent(
                at, 1, number, List.of(label), Frame.of(Message.request(RequestId.of(id), "ping", Json.object()))));
        return Optional.of(reply -> {
            recorder.record(at -> new Event.Received(at, 1, number, Frame.of(reply), null));
            ledger().find(label)
                    .flatMap(Exchange::reply)
                    .ifPresent(message -> stream.accept(message.json().toString()));
        });
    }

    @Override
    public void negotiated(String version) {
        http.negotiated(Revision.find(version).orElseThrow());
    }

    @Override
    public Optional<Boolean> allowsBatch() {
        return http.revision().map(Revision::hasBatches);
    }

    @Override
    public synchronized void dispose() {
        try (input) {
            if (stdio != null) {
                stdio.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
