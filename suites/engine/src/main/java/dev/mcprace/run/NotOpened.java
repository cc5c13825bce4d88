package dev.mcprace.run;

import dev.mcprace.base.SetupException;

/** A connection could not be made, or its handshake failed. */
public final class NotOpened extends SetupException {
    private static final long serialVersionUID = 1L;

    /** How far the attempt came. */
    public enum Reason {
        UNREACHABLE,
        SILENT,
        EXITED,
        REFUSED
    }

    private final Reason reason;
    private final int status;

    NotOpened(Reason reason, int status, String message) {
        super(message);
        this.reason = reason;
        this.status = status;
    }

    public Reason reason() {
        return reason;
    }

    /** The HTTP status, or 0. */
    public int status() {
        return status;
    }
}
