package dev.mcprace.run;

import dev.mcprace.base.SetupException;
import dev.mcprace.wire.Payload;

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

    /** Whether the server said "not now". The lines after the first are its stderr. */
    boolean busy() {
        String said = String.valueOf(getMessage()).lines().findFirst().orElse("");
        return reason == Reason.REFUSED
                && (status == 429
                        || status == 503
                        || Payload.busy(said)
                        || said.matches(
                                "(?i).*(capacity|(session|connection|client) limit|max(imum)? .{0,12}(sessions|connections|clients)).*"));
    }
}
