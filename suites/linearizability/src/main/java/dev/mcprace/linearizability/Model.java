package dev.mcprace.linearizability;

import java.util.Optional;

/**
 * What an object does when it is used by one caller at a time.
 *
 * @param <S> its state, which must be immutable and have {@code equals} and {@code hashCode}
 */
public interface Model<S> {
    S initial();

    /** The state after the operation, or empty if the operation could not have given its output in this state. */
    Optional<S> step(S state, Operation operation);

    /** Whether operations with different keys never affect each other. Each key then starts from the initial state. */
    default boolean partitionsByKey() {
        return false;
    }

    /** Whether the operation leaves every state in which it is legal as it was. Saying so makes the search much faster. */
    default boolean onlyReads(Operation operation) {
        return false;
    }

    /** Throws {@link IllegalArgumentException} for an operation that is not one of this model's. */
    default void validate(Operation operation) {}
}
