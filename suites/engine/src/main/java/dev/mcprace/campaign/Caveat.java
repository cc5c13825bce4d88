package dev.mcprace.campaign;

import org.jspecify.annotations.Nullable;

/**
 * A reason why a run proves less than a pass would.
 *
 * @param fatal whether it ended the run, and so should end the other jobs too
 *
 */
public record Caveat(String text, boolean fatal) {
    public static Caveat of(String text) {
        return new Caveat(text, false);
    }

    static Caveat stoppedEarly(@Nullable String why) {
        return new Caveat("The run stopped early: " + why, true);
    }
}
