package dev.mcprace.wire;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Optional;

/** The released revisions of the protocol, oldest first. */
public enum Revision {
    V2024_11_05("2024-11-05"),
    V2025_03_26("2025-03-26"),
    V2025_06_18("2025-06-18"),
    V2025_11_25("2025-11-25"),
    V2026_07_28("2026-07-28");

    private final String date;

    Revision(String date) {
        this.date = date;
    }

    public static Optional<Revision> find(String date) {
        return Arrays.stream(values())
                .filter(revision -> revision.date.equals(date))
                .findFirst();
    }

    /** No handshake and no session: each request carries its version and capabilities. */
    public boolean stateless() {
        return this == V2026_07_28;
    }

    public boolean hasBatches() {
        return this == V2025_03_26;
    }

    public boolean atLeast(Revision other) {
        return compareTo(other) >= 0;
    }

    @JsonValue
    @Override
    public String toString() {
        return date;
    }
}
