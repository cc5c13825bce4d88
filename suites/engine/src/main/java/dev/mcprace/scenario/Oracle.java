package dev.mcprace.scenario;

/** What judges a scenario, beside the checks of frames and replies that every one gets. */
public enum Oracle {
    /** Nothing more. */
    REPLIES,
    /** The serial orders of its overlapping calls. */
    SERIAL_ORDERS,
    /** The likeliest few of them, for a batch that has too many. If none explains it, it gets no verdict. */
    LIKELY_ORDERS,
    /** Whether the markers of its writes survive. */
    MARKER_SURVIVAL,
    /** After a kill and a restart, the serial runs with its call and without. */
    CRASH,
    /** The same reads before and after its write. */
    READ_AFTER_WRITE,
    /** What the same reads answer alone, before and after the overlap. */
    PURE_READS,
    /** What each user got from the same calls when alone, before and after the overlap. */
    IDENTITIES,
    /** What one session's reads show before and after another session's call. */
    SESSION_SETTING,
    /** The user's model. */
    MODEL,
    /** We play the server. Calls on {@link Call#CALLERS} are made by the driver, and those on {@link Call#WIRE} by us. */
    CLIENT;

    /** Whether it needs serial runs of the same calls. */
    public boolean comparesRuns() {
        return this == SERIAL_ORDERS || this == LIKELY_ORDERS || this == MARKER_SURVIVAL || this == CRASH;
    }
}
