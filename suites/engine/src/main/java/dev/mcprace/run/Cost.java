package dev.mcprace.run;

/** What some work took. The counts do not depend on the machine. Sleep is a wait that no event could end sooner. */
public record Cost(double seconds, long coldStarts, long cheapResets, long calls, double sleptSeconds) {
    public static final Cost NONE = new Cost(0, 0, 0, 0, 0);
    static final Cost CHEAP_RESET = new Cost(0, 0, 1, 0, 0);

    public Cost plus(Cost other) {
        return add(other, 1);
    }

    public Cost minus(Cost other) {
        return add(other, -1);
    }

    private Cost add(Cost other, int sign) {
        return new Cost(
                inMillis(seconds + sign * other.seconds),
                coldStarts + sign * other.coldStarts,
                cheapResets + sign * other.cheapResets,
                calls + sign * other.calls,
                inMillis(sleptSeconds + sign * other.sleptSeconds));
    }

    private static double inMillis(double seconds) {
        return Math.round(seconds * 1000) / 1000.0;
    }
}
