package dev.mcprace.campaign;

import dev.mcprace.confirm.Trial;
import dev.mcprace.scenario.Scenario;
import java.util.Optional;

/** Where the scenarios of one turn in the schedule come from. */
interface Source {
    /** Its n-th scenario. */
    Scenario plan(long n, long seed);

    /** Hears of its own scenarios, or with nothing that one could not start. */
    void ran(Optional<Trial> trial);

    /** Whether a duty waits for it. */
    /** The scenario that it ran last has shown an error that is confirmed. */
    default void failed(Trial trial) {}

    boolean owing();

    /** Whether it has more to give once its duties are done. */
    boolean endless();

    /** Whether what it owes comes before most else. */
    default boolean urgent() {
        return false;
    }
}
