package dev.mcprace.model;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The form of a reply without its values: the fields of JSON, or the first words of a text. */
public final class Shapes {
    private static final int WORDS = 4;
    private static final Pattern VARIABLE =
            Pattern.compile("(?i)zq[a-z0-9]{6,}+|[a-z0-9]*+(?<=[0-9])|[a-z]*+[0-9][a-z0-9]*+");
    private static final Pattern WORD = Pattern.compile("\\p{L}+");

    private Shapes() {}

    /** Empty for a payload with nothing in it, which any tool might give. */
    static Optional<JsonNode> of(JsonNode payload) {
        if (payload.has("contents")) {
            return Optional.of(Json.object(
                    "resource", template(payload.at("/contents/0/uri").asText(), Integer.MAX_VALUE)));
        }
        if (payload.isTextual()) {
            return payload.asText().isBlank() ? Optional.empty() : Optional.of(template(payload.asText(), WORDS));
        }
        return Json.leaves(payload).isEmpty() ? Optional.empty() : Optional.of(structure(payload));
    }

    private static JsonNode template(String text, int words) {
        String fixed = VARIABLE.matcher(Text.clip(text, 400)).replaceAll(" ");
        // Shapes are stored, and the words could be part of a secret that scrubbing no longer recognises.
        return TextNode.valueOf("text:"
                + WORD.matcher(fixed)
                        .results()
                        .limit(words)
                        .map(MatchResult::group)
                        .collect(joining(" "))
                        .hashCode());
    }

    private static JsonNode structure(JsonNode value) {
        if (value.isArray()) {
            return value.isEmpty() ? Json.array() : Json.array(structure(value.get(0)));
        }
        if (!value.isObject()) {
            return value.isNull()
                    ? value
                    : TextNode.valueOf(value.getNodeType().name().toLowerCase(Locale.ROOT));
        }
        ObjectNode shape = Json.object();
        value.forEachEntry((name, field) -> shape.set(VARIABLE.matcher(name).replaceAll("*"), structure(field)));
        return shape;
    }

    /** Null stands for any value, and an empty array for any array. */
    public static boolean compatible(JsonNode one, JsonNode other) {
        if (one.isNull() || other.isNull()) {
            return true;
        }
        if (one.isArray() && other.isArray()) {
            return one.isEmpty() || other.isEmpty() || compatible(one.get(0), other.get(0));
        }
        if (one.isObject() && other.isObject()) {
            return one.size() == other.size()
                    && one.propertyStream()
                            .allMatch(field -> other.has(field.getKey())
                                    && compatible(field.getValue(), other.path(field.getKey())));
        }
        return one.equals(other);
    }
}
