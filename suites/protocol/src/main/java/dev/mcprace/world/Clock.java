package dev.mcprace.world;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Monotonic time, and the only ways to wait. */
public interface Clock {
    long nanos();

    void sleep(long millis);

    /**
     * Waits until the condition holds or the time has passed. The caller holds the monitor, and whoever makes the
     * condition true notifies it.
     */
    void await(Object monitor, BooleanSupplier condition, long millis);

    default Deadline in(long millis) {
        return new Deadline(this, nanos() + millis * 1_000_000);
    }

    default Deadline in(Duration duration) {
        return new Deadline(this, nanos() + duration.toNanos());
    }

    default long millisSince(long nanos) {
        return (nanos() - nanos) / 1_000_000;
    }
}
