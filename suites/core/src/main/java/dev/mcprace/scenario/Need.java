package dev.mcprace.scenario;

/** What a scenario asks of its surroundings, and how it is to be judged. */
public enum Need {
    /** A process that has served nothing yet. */
    COLD,
    /** Clients that declare roots, and give the scratch folder as the only one. */
    ROOTS,
    /** The state that the target starts with. */
    PRISTINE,
    /** Judged against every serial order of its overlapping calls. */
    SERIAL_ORDERS,
    /** Judged by whether the markers of its writes survive. */
    WIDE,
    /** Connection 1 goes to a second process on the same folder. */
    TWO_PROCESSES,
    /** Repeats reads around a write. */
    READ_AFTER_WRITE,
    /** Judged against the user's model. */
    MODEL,
    /** We play the server. Calls on {@link Call#CALLERS} are made by the driver, and those on {@link Call#WIRE} by us. */
    CLIENT
}
