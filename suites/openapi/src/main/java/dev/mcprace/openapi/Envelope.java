package dev.mcprace.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a body holds its record or its list.
 *
 * @param field empty if the body is that itself
 */
record Envelope(Shape whole, String field) {
    private static final List<String> USUAL =
            List.of("data", "items", "results", "result", "records", "values", "value", "item", "content");

    /** As in {"issue": {...}} and {"data": {...}}. */
    static Envelope ofRecord(Shape body, String noun) {
        return new Envelope(
                body,
                body.properties().containsKey("id")
                        ? ""
                        : body.properties().entrySet().stream()
                                .filter(field -> field.getValue().type().equals("object")
                                        && !field.getValue().properties().isEmpty()
                                        && (USUAL.contains(field.getKey())
                                                || noun.startsWith(
                                                        field.getKey().replaceFirst("y$", ""))))
                                .map(Map.Entry::getKey)
                                .findFirst()
                                .orElse(""));
    }

    /** Empty if the body is no list of records. */
    static Optional<Envelope> ofList(Shape body, String noun) {
        if (body.type().equals("array")) {
            return Optional.of(new Envelope(body, ""))
                    .filter(list -> body.items().type().matches("object|"));
        }
        List<String> lists = body.properties().keySet().stream()
                .filter(field -> body.property(field).type().equals("array")
                        && body.property(field).items().type().matches("object|"))
                .toList();
        return lists.stream()
                .filter(field -> USUAL.contains(field)
                        || field.equals(noun)
                        || (lists.size() == 1 && !body.properties().containsKey("id")))
                .findFirst()
                .map(field -> new Envelope(body, field));
    }

    Shape inner() {
        return field.isEmpty() ? whole : whole.property(field);
    }

    JsonNode open(JsonNode body) {
        return body.has(field) ? body.path(field) : body;
    }

    JsonNode around(JsonNode value) {
        return field.isEmpty() ? value : whole.blank().set(field, value);
    }
}
