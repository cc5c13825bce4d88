package dev.mcprace.run;

/** How long to wait for a reply, and for a server to recover. */
public enum WaitLimit {
    /** Twice the call timeout. A server that still answers pings may only be slow, so a lost reply is confirmed with this. */
    PROLONGED(1500),
    /** The whole call timeout. An error for silence needs one such wait. */
    FULL(1500),
    /** Only the deadline that the solo times give. */
    BRIEF(1500),
    /** A shorter one, for trying smaller scenarios. */
    HURRIED(350);

    final long baseMillis;

    WaitLimit(long baseMillis) {
        this.baseMillis = baseMillis;
    }

    /** Whether it waits out the call timeout. */
    public boolean waitsForTimeout() {
        return this == FULL || this == PROLONGED;
    }
}
