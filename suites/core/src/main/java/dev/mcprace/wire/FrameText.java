package dev.mcprace.wire;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import java.util.Map;

/** Writes a message as compact JSON. A generator for each small frame would cost more than the frame. */
final class FrameText {
    private FrameText() {}

    static String of(JsonNode json) {
        StringBuilder text = new StringBuilder(160);
        append(json, text);
        return text.toString();
    }

    private static void append(JsonNode json, StringBuilder text) {
        if (json.isTextual()) {
            quote(json.textValue(), text);
        } else if (json.isObject()) {
            char separator = '{';
            for (Map.Entry<String, JsonNode> field : json.properties()) {
                quote(field.getKey(), text.append(separator));
                append(field.getValue(), text.append(':'));
                separator = ',';
            }
            text.append(json.isEmpty() ? "{}" : "}");
        } else if (json.isArray()) {
            text.append('[');
            for (int i = 0; i < json.size(); i++) {
                append(json.get(i), i == 0 ? text : text.append(','));
            }
            text.append(']');
        } else if (json.isInt() || json.isLong()) {
            text.append(json.longValue());
        } else {
            text.append(Json.write(json));
        }
    }

    private static void quote(String value, StringBuilder text) {
        text.append('"');
        if (isPlain(value)) {
            text.append(value);
        } else {
            com.fasterxml.jackson.core.io.JsonStringEncoder.getInstance().quoteAsString(value, text);
        }
        text.append('"');
    }

    private static boolean isPlain(String value) {
        for (int i = 0; i < value.length(); i++) {
            char letter = value.charAt(i);
            if (letter < ' ' || letter == '"' || letter == '\\') {
                return false;
            }
        }
        return true;
    }
}
