package dev.mcprace.world;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the user brings a target into its starting state.
 *
 * @param folder copied into {dir} before the server starts
 * @param calls the params of tool calls that are made before any other
 * @param reset a shell command that empties the state
 */
public record Setup(
        @Nullable String folder,
        List<ObjectNode> calls,
        @Nullable String reset) {
    public static final Setup NONE = new Setup(null, List.of(), null);
}
