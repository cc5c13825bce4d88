package dev.mcprace.campaign;

import dev.mcprace.catalog.Catalog;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Hints;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a server's state.
 *
 * @param verify a shell command that exits 0 if {dir} is intact
 * @param operations plain HTTP requests and commands that are raced like tools
 * @param cases the user's own, which can be read only once the tools are known
 */
public record StateOptions(
        Hints hints,
        @Nullable String verify,
        List<CallTemplate> operations,
        BiFunction<Catalog, Settings, Cases> cases) {

    public StateOptions(Hints hints, @Nullable String verify, List<CallTemplate> operations) {
        this(hints, verify, operations, (catalog, settings) -> Cases.NONE);
    }

    public static final StateOptions NONE = new StateOptions(Hints.NONE, null, List.of());
}
