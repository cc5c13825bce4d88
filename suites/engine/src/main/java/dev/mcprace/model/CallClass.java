package dev.mcprace.model;

/** How a tool's calls can interleave with others. It is a fact about the paths that were seen, and no proof. */
public enum CallClass {
    /** The server's own code ran in one slice, and left nothing pending. */
    ATOMIC,
    /** It awaited, but no outside event, so only a request that arrives with it can come between. */
    ONE_TURN,
    /** It waited for outside events, each of which is a point for a hold. */
    YIELDS,
    /** Its own code ran on a worker thread. */
    THREADS,
    /** No step was seen, or it depends on something that has no gate. It may still have points. */
    UNKNOWN;

    /** Whether its points are all the places at which another call can come between. */
    public boolean known() {
        return this != THREADS && this != UNKNOWN;
    }
}
