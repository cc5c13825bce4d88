package dev.mcprace.world;

/** A moment on a clock. */
public record Deadline(Clock clock, long nanos) {
    public boolean passed() {
        return nanos - clock.nanos() <= 0;
    }

    public long millisLeft() {
        return Math.max(0, (nanos - clock.nanos() + 999_999) / 1_000_000);
    }

    public Deadline earlier(Deadline other) {
        return nanos - other.nanos <= 0 ? this : other;
    }

    /** The moment when this share of the remaining time has gone. */
    public Deadline share(double fraction) {
        return clock.in((long) (millisLeft() * fraction));
    }

    /** This long from now, if that comes first. */
    public Deadline within(long millis) {
        return earlier(clock.in(millis));
    }
}
