package dev.mcprace.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.swagger.v3.oas.models.media.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schema with its references followed and its parts joined. One that is missing, or is in another file, allows anything. */
final class Shape {
    static final ObjectMapper JSON = new ObjectMapper();
    private static final int DEEPEST_SAMPLE = 3;
    private static final int MOST_PARTS = 32;

    /** That of the component which it refers to; empty if none. */
    final String name;

    private final Function<String, @Nullable Schema<?>> components;
    private final List<Schema<?>> parts = new ArrayList<>();
    private @Nullable Map<String, Shape> properties;

    Shape(@Nullable Schema<?> schema, Function<String, @Nullable Schema<?>> components) {
        this.components = components;
        this.name = schema == null || schema.get$ref() == null ? "" : schema.get$ref();
        gather(schema);
    }

    /** Of several choices, the first that is not null stands for all. */
    private void gather(@Nullable Schema<?> schema) {
        if (schema == null || parts.size() >= MOST_PARTS) {
            return;
        }
        parts.add(schema);
        if (schema.get$ref() != null) {
            gather(components.apply(schema.get$ref()));
        }
        schemas(schema.getAllOf()).forEach(this::gather);
        Stream.concat(schemas(schema.getOneOf()), schemas(schema.getAnyOf()))
                .filter(choice -> !Set.of("null").equals(choice.getTypes()))
                .findFirst()
                .ifPresent(this::gather);
    }

    private static Stream<Schema<?>> schemas(@Nullable List<?> raw) {
        return Stream.ofNullable(raw).flatMap(List::stream).map(one -> (Schema<?>) one);
    }

    private <T> Optional<T> first(Function<Schema<?>, @Nullable T> part) {
        return parts.stream()
                .flatMap(schema -> Stream.ofNullable(part.apply(schema)))
                .findFirst();
    }

    /** Empty if it says none. */
    String type() {
        return first(schema -> schema.getTypes() == null
                        ? schema.getType()
                        : schema.getTypes().stream()
                                .filter(type -> !type.equals("null"))
                                .findFirst()
                                .orElse(null))
                .orElse(
                        !properties().isEmpty()
                                ? "object"
                                : first(Schema::getItems).isPresent() ? "array" : "");
    }

    boolean isNumber() {
        return type().matches("integer|number");
    }

    Map<String, Shape> properties() {
        if (properties == null) {
            Map<String, Shape> all = new LinkedHashMap<>();
            parts.stream()
                    .filter(schema -> schema.getProperties() != null)
                    .forEach(schema -> schema.getProperties()
                            .keySet()
                            .forEach(field -> all.putIfAbsent(
                                    field,
                                    new Shape((Schema<?>) schema.getProperties().get(field), components))));
            properties = all;
        }
        return properties;
    }

    Shape property(String field) {
        return properties().getOrDefault(field, new Shape(null, components));
    }

    Shape items() {
        return new Shape(first(Schema::getItems).orElse(null), components);
    }

    List<String> required() {
        return parts.stream()
                .flatMap(schema -> Stream.ofNullable(schema.getRequired()))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    boolean readOnly() {
        return first(Schema::getReadOnly).orElse(false);
    }

    String format() {
        return first(Schema::getFormat).orElse("");
    }

    /** Whether a number is within its bounds. */
    boolean admits(JsonNode value) {
        return !value.isNumber()
                || (first(Schema::getMinimum)
                                .map(least -> value.decimalValue().compareTo(least) >= 0)
                                .orElse(true)
                        && first(Schema::getMaximum)
                                .map(most -> value.decimalValue().compareTo(most) <= 0)
                                .orElse(true));
    }

    private Optional<JsonNode> stated(Function<Schema<?>, @Nullable Object> part) {
        // The parser makes dates and bytes of some, which would not be written as they were given.
        return first(part)
                .filter(value -> value instanceof String
                        || value instanceof Number
                        || value instanceof Boolean
                        || value instanceof JsonNode)
                .map(JSON::valueToTree);
    }

    /** As a record has it when nobody has set it. Lists and counts are there, since clients add to them. */
    ObjectNode blank() {
        return (ObjectNode) object("", 0);
    }

    /** With every field set, and texts that end in this label. */
    JsonNode sample(String label) {
        return value("", label, 0);
    }

    private JsonNode object(String label, int depth) {
        ObjectNode object = JSON.createObjectNode();
        List<String> required = required();
        properties().forEach((field, shape) -> {
            boolean wanted = required.contains(field)
                    || (depth == 0
                            && (!label.isEmpty()
                                    || shape.readOnly()
                                    || shape.type().matches("array|integer|number|boolean")
                                    || shape.stated(Schema::getDefault).isPresent()));
            if (wanted && depth < DEEPEST_SAMPLE) {
                object.set(field, shape.value(field, label, depth + 1));
            }
        });
        return object;
    }

    private JsonNode value(String field, String label, int depth) {
        Optional<JsonNode> example = label.isEmpty() || !isNumber() ? Optional.empty() : stated(Schema::getExample);
        return example.or(() -> stated(Schema::getDefault))
                .or(() -> stated(Schema::getConst))
                .or(() -> stated(
                        schema -> schema.getEnum() == null || schema.getEnum().isEmpty()
                                ? null
                                : schema.getEnum().get(0)))
                .orElseGet(() -> switch (type()) {
                    case "object" -> object(label, depth);
                    case "array" -> JSON.createArrayNode();
                    case "boolean" -> JSON.valueToTree(false);
                    case "integer", "number" ->
                        JSON.valueToTree(first(Schema::getMinimum)
                                        .map(BigDecimal::intValue)
                                        .orElse(0)
                                + (label.isEmpty() ? 0 : 5));
                    case "string" -> JSON.valueToTree(text(field, label));
                    default -> NullNode.getInstance();
                });
    }

    /** A time that stands still is no noise. */
    private String text(String field, String label) {
        return switch (format()) {
            case "date-time" -> "2024-01-01T00:00:00Z";
            case "date" -> "2024-01-01";
            case "uuid" ->
                java.util
                        .UUID
                        .nameUUIDFromBytes((field + label).getBytes(UTF_8))
                        .toString();
            case "email" -> "user" + label + "@example.com";
            case "uri", "url" -> "https://example.com/" + label;
            default -> label.isEmpty() ? "" : field + "-" + label;
        };
    }
}
