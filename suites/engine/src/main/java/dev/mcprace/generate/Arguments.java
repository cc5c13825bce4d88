package dev.mcprace.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Schemas;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;

/** Draws arguments that the tool's own schema accepts. */
public final class Arguments {
    /** With a number, it is a key of an object whose keys the schema leaves open. */
    public static final String MADE_UP_KEY = "k";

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

    /** The JSON types that the value at this pointer may have. Empty if the schema does not say. */
    public static Set<String> types(JsonNode inputSchema, String pointer) {
        SchemaView view = new SchemaView(inputSchema);
        List<JsonNode> schemas = List.of(inputSchema);
        Function<JsonNode, Stream<JsonNode>> branches = schema -> Stream.of(view.flatten(schema))
                .flatMap(flat -> Stream.of(
                                Stream.<JsonNode>of(flat),
                                Json.elements(flat.path("anyOf")),
                                Json.elements(flat.path("oneOf")))
                        .flatMap(some -> some))
                .map(view::flatten);
        for (com.fasterxml.jackson.core.JsonPointer rest = com.fasterxml.jackson.core.JsonPointer.compile(pointer);
                !rest.matches();
                rest = rest.tail()) {
            String name = rest.getMatchingProperty();
            schemas = schemas.stream()
                    .flatMap(branches)
                    .map(schema -> schema.has("items")
                            ? schema.path("items")
                            : schema.path("properties").path(name))
                    .toList();
        }
        return schemas.stream()
                .flatMap(branches)
                .flatMap(schema -> Json.leaves(schema.path("type")).values().stream())
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .collect(Collectors.toSet());
    }

    public static JsonNode number(double value) {
        return Numbers.node(new BigDecimal(value, new java.math.MathContext(2)));
    }
}
