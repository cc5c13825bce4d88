package dev.mcprace.campaign;

import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import java.util.List;

/** Hears of a run while it goes on. */
public interface Progress {

    default void status(String doing, Stats stats, int findings) {}

    /** Called before anything is tried again, so that the first evidence can be saved. */
    default void suspected(Counterexample counterexample) {}

    /** Called for a suspected error that was neither confirmed nor refuted. */
    default void leftOpen(Counterexample counterexample) {}

    /** Called for each finding, and again for each further set of tools that it is seen with. */
    default void confirmed(Counterexample counterexample) {}

    /** Whether the listener has seen all that it came for, which ends the search. */
    default boolean satisfiedBy(List<Finding> findings) {
        return false;
    }
}
