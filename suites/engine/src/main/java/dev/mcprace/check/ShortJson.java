package dev.mcprace.check;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;

/** JSON as a person would jot it down: {@code title=apple tags=[red, "dark blue"]}. */
public final class ShortJson {
    private static final Pattern PLAIN =
            Pattern.compile("(?!(true|false|null|-?\\d[\\d.]*)$)[\\p{L}\\p{N}_./{}@:<>+-]+");

    private ShortJson() {}

    public static String of(JsonNode value) {
        return value.isObject() && !value.isEmpty() ? fields(value) : nested(value);
    }

    private static String fields(JsonNode object) {
        return object.propertyStream()
                .map(field -> field.getKey() + "=" + nested(field.getValue()))
                .collect(joining(" "));
    }

    private static String nested(JsonNode value) {
        if (value.isContainerNode()) {
            return value.isObject()
                    ? "{" + fields(value) + "}"
                    : value.valueStream().map(ShortJson::nested).collect(joining(", ", "[", "]"));
        }
        String text = withoutPadding(
                value.isTextual() && PLAIN.matcher(value.asText()).matches() ? value.asText() : value.toString());
        return value.isMissingNode() ? "nothing" : text;
    }

    /** Padding makes values differ in length, which is all that needs to be seen of it. */
    private static String withoutPadding(String text) {
        return Pattern.compile("(?i)(zq\\w{6})(w{3,}+)")
                .matcher(text)
                .replaceAll(match -> match.group(1) + "+" + match.group(2).length());
    }
}
