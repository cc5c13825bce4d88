package dev.mcprace.base;

import java.time.Duration;

/** A moment on the monotonic clock. */
public record Deadline(long nanos) {
    public static Deadline in(Duration duration) {
        return new Deadline(System.nanoTime() + duration.toNanos());
    }

    public static Deadline inMillis(long millis) {
        return in(Duration.ofMillis(millis));
    }

    public boolean passed() {
        return nanos - System.nanoTime() <= 0;
    }

    public long millisLeft() {
        return Math.max(0, (nanos - System.nanoTime() + 999_999) / 1_000_000);
    }

    public Deadline earlier(Deadline other) {
        return nanos - other.nanos <= 0 ? this : other;
    }

    /** The moment when this share of the remaining time has gone. */
    public Deadline share(double fraction) {
        return inMillis((long) (millisLeft() * fraction));
    }
}
