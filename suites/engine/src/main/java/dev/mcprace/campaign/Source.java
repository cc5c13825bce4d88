package dev.mcprace.campaign;

import dev.mcprace.confirm.Trial;
import dev.mcprace.scenario.Scenario;

/** Proposes the experiments that close some duties, and hears what came of them. */
interface Source {
    String workload();

    /** Its name within the workload. */
    String shape();

    /** How many of its duties more tries could still close. */
    int openDuties();

    /** How many experiments that should take. */
    long triesLeft();

    /** Whether its next experiment is the first of some write or probe. */
    boolean untried();

    /** Whether it has more to give once its duties are done. */
    boolean endless();

    /** The next experiment. A seed and a model fix it, whatever the timing. */
    Scenario plan(long seed);

    void ran(Trial trial, Findings.Standing standing);

    /** The server will not have the second process that it needs, which answers its question. */
    default void cannotStart() {}
}
