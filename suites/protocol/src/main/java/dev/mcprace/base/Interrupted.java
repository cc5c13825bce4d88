package dev.mcprace.base;

/** Unwinds a run that the user stopped. Unchecked, because every wait can end this way and none can handle it. */
public final class Interrupted extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Interrupted(InterruptedException cause) {
        super(cause);
    }
}
