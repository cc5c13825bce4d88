package dev.mcprace.backend;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.world.Hook;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Traces and holds what passes through an instance's relays. */
public final class RelayHook implements Hook {
    private static final int MOST_ENTRIES = 2000;

    private final List<TraceEntry> trace = new ArrayList<>();
    private final Map<String, Integer> occurrences = new HashMap<>();
    private final List<Supplier<Optional<String>>> complaints = new ArrayList<>();
    private CountDownLatch released = new CountDownLatch(0);
    private boolean tracing;
    private String wanted = "";
    private long millis;

    @Override
    public synchronized boolean begin(String point, boolean truncated, long longest) {
        end();
        trace.clear();
        occurrences.clear();
        released = new CountDownLatch(1);
        tracing = true;
        wanted = point;
        millis = longest;
        return true;
    }

    private synchronized boolean tracing() {
        return tracing;
    }

    /** For the relay of a store whose resources are of this group. */
    Accesses of(Snapshot.Group group) {
        return new Accesses() {
            @Override
            public boolean wanted() {
                return tracing();
            }

            @Override
            public void read(String resource) {
                RelayHook.this.read(group.file(resource));
            }

            @Override
            public void write(String resource, String form) throws IOException {
                RelayHook.this.write(group.file(resource), form);
            }
        };
    }

    void excuseWith(Supplier<Optional<String>> complaint) {
        complaints.add(complaint);
    }

    @Override
    public List<String> excuses() {
        return complaints.stream()
                .flatMap(complaint -> complaint.get().stream())
                .toList();
    }

    synchronized void read(String path) {
        add(TraceEntry.access(TraceEntry.Kind.READ, path, "", false));
    }

    /** Returns when the write may go on. Its form is what stays the same from one call to the next. */
    void write(String path, String form) throws IOException {
        CountDownLatch latch;
        long longest;
        synchronized (this) {
            if (!tracing) {
                return;
            }
            String point =
                    "relay " + Integer.toHexString(form.hashCode()) + " " + occurrences.merge(form, 1, Integer::sum);
            boolean held = point.equals(wanted);
            add(TraceEntry.access(TraceEntry.Kind.WRITE, path, point, held));
            latch = released;
            longest = held ? millis : 0;
        }
        try {
            latch.await(longest, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    private void add(TraceEntry entry) {
        if (tracing && trace.size() < MOST_ENTRIES) {
            trace.add(entry);
        }
    }

    @Override
    public synchronized List<Seen> take() {
        List<Seen> taken = trace.stream().map(entry -> new Seen("", entry)).toList();
        trace.clear();
        return taken;
    }

    @Override
    public synchronized void release() {
        wanted = "";
        released.countDown();
    }

    @Override
    public synchronized void end() {
        release();
        tracing = false;
    }
}
