package dev.mcprace.campaign;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A failure outranks "could not tell", which outranks a pass. */
public enum Verdict {
    PASS(0),
    FAIL(1),
    INCONCLUSIVE(3);

    private final int exitCode;

    Verdict(int exitCode) {
        this.exitCode = exitCode;
    }

    public int exitCode() {
        return exitCode;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
