package dev.mcprace.world;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** All that is outside mcprace. */
public interface World {
    Clock clock();

    /** Each job has a target of its own. */
    Target target(TargetSpec spec);

    /** Empty where such a target can reach no file of the user's. */
    default Optional<Guard> guard(TargetSpec spec) {
        return Optional.empty();
    }

    /** The same world with other targets. */
    default World with(Function<TargetSpec, Target> targets) {
        return new Retargeted(this, targets);
    }

    /** What a socket holds before its writer blocks. Back-pressure needs a reply that is larger. */
    int socketBytes();

    /** Whether mcprace itself is ending, so that a server's exit is our own doing. */
    boolean exiting();

    /** What cannot be tested on this system, for the report. */
    default List<String> untestable() {
        return List.of();
    }

    /** Whether the database of a target that is under test has row-level security. */
    default boolean hasRowPolicies(TargetSpec spec) {
        return false;
    }
}
