package dev.mcprace.campaign;

import dev.mcprace.check.Rule;
import org.jspecify.annotations.Nullable;

/**
 * A reason why a run proves less than a pass would.
 *
 * @param fatal whether it ended the run, and so should end the other jobs too
 * @param about a rule whose finding, by another job or shard, settles it
 */
public record Doubt(String text, boolean fatal, @Nullable Rule about) {
    public static Doubt of(String text) {
        return new Doubt(text, false, null);
    }

    static Doubt stoppedEarly(@Nullable String why) {
        return new Doubt("The run stopped early: " + why, true, null);
    }
}
