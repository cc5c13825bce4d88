package dev.mcprace.backend;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** State outside the folder that is compared and reset. Other modules implement it, so it names no type of a library. */
public interface Store {
    Snapshot.Group group();

    /** The rows of each resource as JSON, at one moment. Empty if they hold more than this. */
    Optional<Map<String, List<String>>> rows(long mostBytes);

    /** As {@code StateStore.checkpoint}. */
    BooleanSupplier checkpoint();

    /** A row, from maps, lists and plain values. */
    static String row(Map<String, ?> columns) {
        return Json.write(Json.tree(columns));
    }

    /** For a row: the JSON that a text holds, or else the text. */
    static Object value(String text) {
        JsonNode parsed = Json.parse(text);
        return parsed.isMissingNode() ? text : parsed;
    }
}
