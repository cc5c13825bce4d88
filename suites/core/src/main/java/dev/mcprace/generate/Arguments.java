package dev.mcprace.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Threads;
import dev.mcprace.catalog.Schemas;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.sessions.JqwikSession;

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
        // A jqwik session cannot be opened on a thread that is running a property.
        return Threads.result(Threads.supply(() -> {
            List<ObjectNode> found = new ArrayList<>();
            JqwikSession.run(() -> search(schema, style, scratchFolder, seed).ifPresent(found::add));
            return found.stream().findFirst();
        }));
    }

    private static Optional<ObjectNode> search(ObjectNode schema, Style style, boolean scratchFolder, long seed) {
        // Neighbouring seeds give java.util.Random nearly the same first values.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        RandomGenerator<JsonNode> generator = new Values(schema, style, scratchFolder)
                .of(schema, new Field("", ""), 0)
                .generator(100);
        int unjudged = 0;
        for (int i = 0; i < TRIES && unjudged < MOST_UNJUDGED; i++) {
            if (generator.next(random).value() instanceof ObjectNode value) {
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
