package dev.mcprace.history;

import dev.mcprace.base.Deadline;
import dev.mcprace.base.Interrupted;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** Where the transports' threads leave events for the runner. Stamping under the lock keeps them in time order. */
public final class Recorder {
    private final long origin = System.nanoTime();
    private List<Event> unread = new ArrayList<>();

    public long now() {
        return System.nanoTime() - origin;
    }

    public synchronized void record(LongFunction<Event> stamped) {
        unread.add(stamped.apply(now()));
        if (unread.size() == 1) {
            notifyAll();
        }
    }

    /** The events since the last call, waiting at most this long for the first. */
    public synchronized List<Event> take(long millis) {
        try {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            Deadline deadline = Deadline.inMillis(millis);
            while (unread.isEmpty() && !deadline.passed()) {
                wait(Math.max(1, deadline.millisLeft()));
            }
        } catch (InterruptedException e) {
            throw new Interrupted(e);
        }
        List<Event> taken = unread;
        unread = new ArrayList<>();
        return taken;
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
