package dev.mcprace.campaign;

import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Hints;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a server's state.
 *
 * @param verify a shell command that exits 0 if {dir} is intact
 * @param operations plain HTTP requests and commands that are raced like tools
 */
public record StateOptions(Hints hints, @Nullable String verify, List<CallTemplate> operations) {
    public static final StateOptions NONE = new StateOptions(Hints.NONE, null, List.of());
}
