package dev.mcprace.linearizability;

import java.util.List;
import java.util.Optional;

/**
 * What the checker concluded.
 *
 * @param counterexample present exactly if the history is not linearizable
 */
public record Result(Answer answer, Optional<Counterexample> counterexample) {
    public enum Answer {
        LINEARIZABLE,
        NOT_LINEARIZABLE,
        UNKNOWN
    }

    /** The longest legal order that was found, the state after it, and an operation that is due and cannot follow. */
    public record Counterexample(List<Operation> legalOrder, Object state, Operation stuck) {}
}
