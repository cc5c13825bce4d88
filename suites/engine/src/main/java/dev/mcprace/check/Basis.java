package dev.mcprace.check;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a rule holds, which fixes its severity. */
public enum Basis {
    /** The spec says MUST. */
    MUST(Severity.ERROR),
    /** The traffic was legal and the spec is silent, but a user is harmed. */
    SAFETY(Severity.ERROR),
    /** The spec says SHOULD, or the case is doubtful. */
    SHOULD(Severity.WARNING),
    /** We broke the protocol on purpose. */
    HARDENING(Severity.WARNING);

    private final Severity severity;

    Basis(Severity severity) {
        this.severity = severity;
    }

    public Severity severity() {
        return severity;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
