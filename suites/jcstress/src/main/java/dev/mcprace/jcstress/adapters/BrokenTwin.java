package dev.mcprace.jcstress.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Json;
import dev.mcprace.jcstress.Adapter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A transport with one fault for each test, which proves that the test can fire. Each window is held open a little. */
public final class BrokenTwin
        implements Adapter.Sends, Adapter.AllocatesIds, Adapter.Calls, Adapter.RoutesReplies, Adapter.Negotiates {
    private final OutputStream wire;
    private final Set<Long> pending = ConcurrentHashMap.newKeySet();
    private final List<String> told = new CopyOnWriteArrayList<>();
    private final Map<Long, Consumer<String>> streams = new ConcurrentHashMap<>();
    private long lastId;
    private volatile boolean ready;
    private volatile String version = "";

    public BrokenTwin(OutputStream wire) {
        this.wire = wire;
    }

    private static void linger() {
        long until = System.nanoTime() + 20_000;
        while (System.nanoTime() < until) {
            Thread.onSpinWait();
        }
    }

    /** The frame and its newline are two writes, with no lock around them. */
    @Override
    public boolean send(String frame) {
        try {
            wire.write(frame.getBytes(UTF_8));
            linger();
            wire.write('\n');
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public Object nextId() {
        long id = lastId + 1;
        linger();
        lastId = id;
        return id;
    }

    /** Sends before it registers. */
    @Override
    public void call(long id, String frame) {
        send(frame);
        pending.add(id);
    }

    /** Goes by the id alone, and checks and removes in two steps. */
    @Override
    public void receive(String frame) {
        settle(Json.parse(frame).path("id").asLong(), frame);
    }

    private void settle(long id, String outcome) {
        if (pending.contains(id)) {
            linger();
            pending.remove(id);
            told.add(outcome);
        }
    }

    @Override
    public void cancel(long id) {
        settle(id, "cancelled");
    }

    @Override
    public void close() {
        pending.forEach(id -> settle(id, "closed"));
    }

    @Override
    public List<String> told(long id) {
        return told;
    }

    /** Checks and inserts in two steps. */
    @Override
    public Optional<Consumer<String>> register(long id, Consumer<String> stream) {
        if (streams.containsKey(id)) {
            return Optional.empty();
        }
        linger();
        streams.put(id, stream);
        return Optional.of(reply -> requireNonNull(streams.get(id)).accept(reply));
    }

    /** A reference cannot tear on the JVM, so the fault is the order of the two writes. */
    @Override
    public void negotiated(String agreed) {
        ready = true;
        linger();
        version = agreed;
    }

    @Override
    public Optional<Boolean> allowsBatch() {
        return ready ? Optional.of(version.equals("2025-03-26")) : Optional.empty();
    }
}
