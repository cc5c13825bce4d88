package dev.mcprace.run;

import dev.mcprace.history.History;
import java.util.function.Predicate;

/**
 * How long to wait for a reply.
 *
 * @param decided whether the history so far proves a fault, so that waiting for the rest is of no use
 */
public record Patience(Level level, Predicate<History> decided) {
    public static final Patience FULL = new Patience(Level.FULL, history -> false);
    public static final Patience BRIEF = new Patience(Level.BRIEF, history -> false);

    public enum Level {
        /** The whole call timeout. An error for silence needs one such wait. */
        FULL(1500),
        /** Only the deadline that the solo times give. */
        BRIEF(1500),
        /** A shorter one, for trying smaller scenarios; the smallest is then tried again briefly. */
        HURRIED(350);

        final long baseMillis;

        Level(long baseMillis) {
            this.baseMillis = baseMillis;
        }
    }
}
