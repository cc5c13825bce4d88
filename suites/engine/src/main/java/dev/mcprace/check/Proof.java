package dev.mcprace.check;

/** How much a suspicion shows by itself, and so what has to happen before it becomes a finding. */
public enum Proof {
    /** The frames prove it. */
    FRAMES,
    /** One call's marker reached another. */
    MARKER,
    /** Likely, but circumstantial: a reply has another tool's shape, or a call failed that works alone. */
    INFERRED,
    /** It differs from serial or settled runs. */
    SERIAL_RUNS,
    /** It differs from what its own scenario showed while calls came one at a time. */
    SOLO_CALLS,
    /** Something did not come in time. */
    TIMING
}
