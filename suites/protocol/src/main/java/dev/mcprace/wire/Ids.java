package dev.mcprace.wire;

import java.util.concurrent.atomic.AtomicLong;

/** Hands out request ids. Scenarios choose theirs below the first. */
public final class Ids {
    private static final long FIRST = 1000;

    private final AtomicLong last = new AtomicLong(FIRST);

    public RequestId next() {
        return RequestId.of(last.incrementAndGet());
    }

    /** Whether the id is one that has not been given, and will not be for a long time. */
    public boolean neverGives(RequestId id) {
        return id.json().isTextual() || id.json().asLong() < FIRST || id.json().asLong() > last.get() + 100_000_000;
    }
}
