package dev.mcprace.scenario;

/** One thing that we do, as the server, about a call that a client has sent us. */
public record Cue(Kind kind, String call) {
    /** The key in a caller's params that holds its deadline. */
    public static final String TIMEOUT = "timeoutMs";
    /** The key in a caller's params that says by how many bytes to enlarge the call. */
    public static final String PADDING = "padding";
    /** Stands twice in a reply that is split: once whole, and once cut. */
    public static final String WIDE_CHARACTER = "\u2713";

    public enum Kind {
        /** Only waits for it to arrive. */
        EXPECT,
        REPLY,
        /** No wait answers it; only a later {@link #REPLY} does. */
        WITHHOLD,
        PROGRESS,
        /** Pings with the call's own id. */
        SAME_ID,
        INPUT_REQUIRED,
        /** Adds a tool, and announces that. */
        CHANGE_TOOLS,
        END_STREAM,
        /** A second reply with other content, which breaks the protocol. */
        REPEAT,
        /** A reply for an id that was never sent, which breaks the protocol. */
        STRAY
    }
}
