package dev.mcprace.check;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How a finding counts against {@code --fail-on}. */
public enum Severity {
    WARNING,
    ERROR;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
