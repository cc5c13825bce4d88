package dev.mcprace.run;

import dev.mcprace.history.History;
import java.util.function.Predicate;

/**
 * How long to wait for a reply.
 *
 * @param patient wait out the whole call timeout before calling a reply overdue; otherwise only the scaled deadline
 * @param decided whether the history so far proves a fault, so that waiting for the rest is of no use
 */
public record Patience(boolean patient, Predicate<History> decided) {
    public static final Patience FULL = new Patience(true, history -> false);
    public static final Patience BRIEF = new Patience(false, history -> false);
}
