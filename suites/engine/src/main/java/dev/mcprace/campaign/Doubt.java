package dev.mcprace.campaign;

import org.jspecify.annotations.Nullable;

/**
 * A reason why a run proves less than a pass would.
 *
 * @param fatal whether it ended the run, and so should end the other jobs too
 *
 */
public record Doubt(String text, boolean fatal) {
    public static Doubt of(String text) {
        return new Doubt(text, false);
    }

    static Doubt stoppedEarly(@Nullable String why) {
        return new Doubt("The run stopped early: " + why, true);
    }
}
