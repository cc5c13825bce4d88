package dev.mcprace.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Flattens {@code $ref} and {@code allOf}, so that a generator sees one set of keywords. */
final class SchemaView {
    private static final int MOST_HOPS = 16;

    private final JsonNode root;

    SchemaView(JsonNode root) {
        this.root = root;
    }

    ObjectNode flatten(JsonNode schema) {
        return flatten(schema, new int[] {MOST_HOPS});
    }

    private ObjectNode flatten(JsonNode schema, int[] hopsLeft) {
        ObjectNode flat = Json.object();
        if (!schema.isObject()) {
            return flat;
        }
        flat.setAll((ObjectNode) schema);
        flat.remove(List.of("$ref", "allOf"));
        if (schema.has("$ref") && hopsLeft[0]-- > 0) {
            flat = merge(flat, flatten(resolve(schema.path("$ref").asText()), hopsLeft));
        }
        for (JsonNode part : schema.path("allOf")) {
            flat = merge(flat, flatten(part, hopsLeft));
        }
        return flat;
    }

    private JsonNode resolve(String reference) {
        String local = reference.substring(reference.indexOf('#') + 1);
        if (local.isEmpty() || local.startsWith("/")) {
            return root.at(
                    local.matches("([^%]|%\\p{XDigit}{2})*")
                            ? URLDecoder.decode(local.replace("+", "%2B"), UTF_8)
                            : local);
        }
        return Stream.of("$anchor", "$id")
                .flatMap(key -> root.findParents(key).stream()
                        .filter(node -> node.path(key).asText().equals(local)))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** A schema for values that fit both. Where that cannot be said simply the first wins, and validation decides. */
    static ObjectNode merge(ObjectNode first, ObjectNode second) {
        ObjectNode merged = Json.object().setAll(first);
        second.forEachEntry(
                (key, theirs) -> merged.set(key, first.has(key) ? combine(key, first.path(key), theirs) : theirs));
        return merged;
    }

    private static JsonNode combine(String key, JsonNode ours, JsonNode theirs) {
        if (key.equals("properties") && ours.isObject()) {
            ObjectNode properties = Json.object().setAll((ObjectNode) ours);
            theirs.forEachEntry(
                    (name, schema) -> properties.set(name, ours.has(name) ? both(ours.path(name), schema) : schema));
            return properties;
        }
        if (ours.isNumber() && theirs.isNumber() && key.matches("(?i).*(min|max).*")) {
            boolean lowerBound = key.toLowerCase(Locale.ROOT).contains("min");
            return (ours.doubleValue() < theirs.doubleValue()) == lowerBound ? theirs : ours;
        }
        return switch (key) {
            case "required" ->
                Json.array(Stream.concat(Json.elements(ours), Json.elements(theirs))
                        .distinct()
                        .toArray());
            case "enum" ->
                Json.array(Json.elements(ours)
                        .filter(value -> Json.elements(theirs).anyMatch(value::equals))
                        .toArray());
            case "items" -> ours.isObject() ? both(ours, theirs) : ours;
            case "type" -> ours.isArray() || theirs.asText().equals("integer") ? theirs : ours;
            default -> ours;
        };
    }

    private static JsonNode both(JsonNode one, JsonNode other) {
        return Json.object("allOf", Json.array(one, other));
    }
}
