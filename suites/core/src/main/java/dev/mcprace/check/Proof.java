package dev.mcprace.check;

/** How much a suspicion shows by itself, and so what has to happen before it becomes a finding. */
public enum Proof {
    /** The frames prove it. If it also shows one call at a time, it is reported as that. */
    FRAMES,
    /** One call's marker reached another. It stands unless some serial order does the same. */
    MARKER,
    /** Likely but circumstantial. It must happen again, and no serial order may do the same. */
    INFERRED,
    /** It differs from serial or settled runs. It must do so again on fresh processes, with long settling times. */
    SERIAL_RUNS,
    /** Something did not come in time. It must happen again, and the serial control must be on time. */
    TIMING
}
