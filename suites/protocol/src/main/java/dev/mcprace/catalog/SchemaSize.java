package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Limit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How many subschemas apply to one value once references are followed. A few lines can make that billions. */
final class SchemaSize {
    private static final List<String> APPLICATORS = List.of("allOf", "anyOf", "oneOf", "not", "if", "then", "else");

    private final JsonNode root;
    private final Map<String, Double> byReference = new HashMap<>();

    private SchemaSize(JsonNode root) {
        this.root = root;
    }

    static boolean tooLarge(JsonNode schema) {
        SchemaSize sizes = new SchemaSize(schema);
        return schema.findValuesAsText("$ref").stream()
                .anyMatch(reference -> sizes.ofReference(reference) > Limit.SCHEMA_SIZE.get());
    }

    private double ofReference(String reference) {
        if (reference.startsWith("#/") && byReference.putIfAbsent(reference, 1.0) == null) {
            byReference.put(reference, of(root.at(reference.substring(1))));
        }
        return byReference.getOrDefault(reference, 1.0);
    }

    private double of(JsonNode schema) {
        if (schema.isArray()) {
            return schema.valueStream().mapToDouble(this::of).sum();
        }
        return 1
                + (schema.has("$ref") ? ofReference(schema.path("$ref").asText()) : 0)
                + APPLICATORS.stream()
                        .filter(schema::has)
                        .map(schema::path)
                        .mapToDouble(this::of)
                        .sum();
    }
}
