package dev.mcprace.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Schemas;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitrary;

/** Draws arguments that the tool's own schema accepts. */
public final class Arguments {
    private static final int TRIES = 40;
    /** A value that cannot be judged has used up a whole limit, and the next will most likely do so too. */
    private static final int MOST_UNJUDGED = 3;

    private Arguments() {}

    /** Empty if no valid value was found. The same seed gives the same value. */
    public static Optional<ObjectNode> draw(JsonNode inputSchema, Style style, boolean scratchFolder, long seed) {
        ObjectNode schema = inputSchema.isObject() ? inputSchema.deepCopy() : Json.object();
        schema.put("type", "object");
        if (Schemas.validate(schema, Json.object()).isEmpty()) {
            return Optional.empty();
        }
        Arbitrary<JsonNode> values = new Values(schema, style, scratchFolder).of(schema, new Field("", ""), 0);
        return Draw.first(
                values, seed, drawn -> firstValid(schema, drawn.limit(TRIES).iterator()));
    }

    private static Optional<ObjectNode> firstValid(ObjectNode schema, Iterator<JsonNode> drawn) {
        int unjudged = 0;
        while (unjudged < MOST_UNJUDGED && drawn.hasNext()) {
            if (drawn.next() instanceof ObjectNode value) {
                Optional<List<Schemas.Violation>> violations = Schemas.validate(schema, value);
                if (violations.isEmpty()) {
                    unjudged++;
                } else if (violations.get().isEmpty()) {
                    return Optional.of(value.deepCopy());
                }
            }
        }
        return Optional.empty();
    }

    /** Whether the schema accepts these arguments. A tool with no schema accepts any. */
    public static boolean valid(JsonNode inputSchema, JsonNode arguments) {
        return !inputSchema.isObject() || Schemas.accepts(inputSchema, arguments);
    }

    /** The values that a top-level field is limited to, if it is. */
    public static List<JsonNode> choices(JsonNode inputSchema, String field) {
        return Json.elements(new SchemaView(inputSchema)
                        .flatten(inputSchema.path("properties").path(field))
                        .path("enum"))
                .toList();
    }

    public static JsonNode number(double value) {
        return Numbers.node(new BigDecimal(value, new java.math.MathContext(2)));
    }
}
