package dev.mcprace.generate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Values for a string field that has to hold JSON. */
public final class JsonTexts {
    private static final int MOST_STARTS = 20;
    private static final ObjectMapper LENIENT = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .build();

    private JsonTexts() {}

    /** The description's example with only its plain fields, then whole, and then an object and a list. The marker fills its texts. */
    public static List<String> of(Field field, String marker) {
        Stream<JsonNode> examples = example(field.description()).stream()
                .map(example -> Json.mapLeaves(
                        example,
                        (pointer, leaf) -> leaf.isTextual() && !leaf.asText().matches("[A-Z_]{2,20}")
                                ? TextNode.valueOf(marker + "wwww")
                                : leaf))
                .flatMap(example -> Stream.of(plainFields(example), example));
        return Stream.concat(examples, Stream.of(Json.object("name", marker), Json.array(marker)))
                .map(JsonNode::toString)
                .distinct()
                .toList();
    }

    private static JsonNode plainFields(JsonNode example) {
        if (example.isArray()) {
            return Json.array(plainFields(example.path(0)));
        }
        JsonNode copy = example.deepCopy();
        if (copy instanceof ObjectNode object) {
            object.removeIf(JsonNode::isContainerNode);
        }
        return copy;
    }

    private static Optional<JsonNode> example(String description) {
        return Pattern.compile("[\\[{]")
                .matcher(description)
                .results()
                .limit(MOST_STARTS)
                .map(start -> parsed(description.substring(start.start())))
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    private static JsonNode parsed(String text) {
        try {
            return LENIENT.readTree(text);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }
}
