package dev.mcprace.world;

import dev.mcprace.base.Limit;
import dev.mcprace.history.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;

/** Where the transports' threads leave events for the runner. Stamping under the lock keeps them in time order. */
public final class Recorder {
    /** How long one notice of a wait lasts. */
    public static final long TOLD_WAIT_MILLIS = 100;

    private final Clock clock;
    private final long origin;
    private List<Event> unread = new ArrayList<>();

    private long frames;
    private long chars;
    private volatile long lastPartAt = Long.MIN_VALUE / 2;
    private final Map<Long, Long> lastWaitByExcuse = new ConcurrentHashMap<>();

    public Recorder(Clock clock) {
        this.clock = clock;
        this.origin = clock.nanos();
    }

    public Clock clock() {
        return clock;
    }

    private boolean flooded() {
        return frames > Limit.SCENARIO_FRAMES.get() || chars > Limit.SCENARIO_BYTES.get();
    }

    /** A flood stays one: what it dropped is gone. */
    public synchronized void renewAllowance() {
        if (!flooded()) {
            frames = 0;
            chars = 0;
        }
    }

    /** Notes that bytes have come which do not end a frame. */
    public void heardPart() {
        lastPartAt = now();
    }

    /** Notes that a link is waiting, as the server has asked, which excuses up to this much of a silence. */
    public void waitingAsTold(long excusing) {
        lastWaitByExcuse.put(excusing, now());
    }

    /** How much of a silence the waits that are under way excuse. */
    public long excusedMillis() {
        lastWaitByExcuse.values().removeIf(at -> now() - at > TOLD_WAIT_MILLIS * 1_000_000);
        return lastWaitByExcuse.keySet().stream()
                .mapToLong(Long::longValue)
                .max()
                .orElse(0);
    }

    public long lastPartAt() {
        return lastPartAt;
    }

    public long now() {
        return clock.nanos() - origin;
    }

    public synchronized void record(LongFunction<Event> stamped) {
        Event event = stamped.apply(now());
        if (event instanceof Event.Received received) {
            if (flooded()) {
                return;
            }
            frames++;
            chars += received.frame().text().length();
            if (flooded()) {
                event = new Event.Ended(
                        event.at(),
                        received.connection(),
                        received.stream(),
                        Event.Ending.LIMIT,
                        frames > Limit.SCENARIO_FRAMES.get()
                                ? "the frames of one scenario number " + Limit.SCENARIO_FRAMES.passed()
                                : "the frames of one scenario hold " + Limit.SCENARIO_BYTES.passed());
            }
        }
        unread.add(event);
        if (unread.size() == 1) {
            notifyAll();
        }
    }

    /** The events since the last call, waiting at most this long for the first. */
    public synchronized List<Event> take(long millis) {
        clock.await(this, () -> !unread.isEmpty(), millis);
        List<Event> taken = unread;
        unread = new ArrayList<>();
        return taken;
    }

    public synchronized boolean hasUnread() {
        return !unread.isEmpty();
    }

    /** Puts an event ahead of what has arrived but not been taken. */
    public synchronized void prepend(LongFunction<Event> stamped) {
        unread.add(0, stamped.apply(unread.isEmpty() ? now() : unread.get(0).at()));
    }

    /** Forgets what closed connections left behind, and keeps what concerns the process. */
    public synchronized void discardFrames() {
        unread.removeIf(event -> !(event instanceof Event.Stderr || event instanceof Event.Exited));
    }
}
