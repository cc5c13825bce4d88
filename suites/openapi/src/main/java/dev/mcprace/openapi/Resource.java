package dev.mcprace.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A kind of record. Paths with one noun share it, so what is created under a project can be read by its id alone.
 *
 * @param key the field that its paths name it by; empty for a document, of which each parent has exactly one
 * @param seeded whether it starts with samples, since a client may only change what is there
 */
record Resource(String name, Shape shape, String key, boolean seeded) {
    private static final Pattern VERSION = Pattern.compile("(?i)(lock_?|row_?)?version|revision|rev");

    static Resource of(String name, Shape shape, String variable, boolean seeded) {
        String wanted = letters(variable);
        return new Resource(
                name,
                shape,
                shape.properties().keySet().stream()
                        .filter(field -> wanted.endsWith(letters(field))
                                && !letters(field).isEmpty())
                        .max(Comparator.comparingInt(String::length))
                        .orElse(shape.properties().containsKey("id") || variable.isEmpty() ? "id" : variable),
                seeded);
    }

    static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    /** In the type and the format that the field has. */
    JsonNode id(String field, long number) {
        Shape id = shape.property(field);
        return Shape.JSON.valueToTree(
                !id.type().equals("string")
                        ? number
                        : id.format().equals("uuid")
                                ? java.util
                                        .UUID
                                        .nameUUIDFromBytes((name + number).getBytes(UTF_8))
                                        .toString()
                                : Long.toString(number));
    }

    /** The field by which the API may refuse a write that rests on an old read. */
    Optional<String> version() {
        return shape.properties().keySet().stream()
                .filter(field -> VERSION.matcher(field).matches()
                        && shape.property(field).isNumber())
                .findFirst();
    }
}
