package dev.mcprace.backend;

import dev.mcprace.wire.Markers;
import java.util.Optional;

/** Notices a double that answers from examples, and so keeps nothing of what it is sent. */
public final class Retention {
    private final String upstream;
    private boolean written;
    private boolean readSince;
    private boolean kept;

    public Retention(String upstream) {
        this.upstream = upstream;
    }

    /** Hears of a request that succeeded. */
    synchronized void saw(boolean reads, String request, String reply) {
        kept = kept || !Markers.in(request).containsAll(Markers.in(reply));
        readSince |= reads && written;
        written = written || (!reads && !Markers.in(request).isEmpty());
    }

    synchronized Optional<String> complaint() {
        return Optional.of("The double of '" + upstream
                        + "' seems to keep no state: nothing that was written to it came back, so no race can show. Give the API's OpenAPI file in its place, as --upstream "
                        + upstream + "=FILE.")
                .filter(text -> readSince && !kept);
    }
}
