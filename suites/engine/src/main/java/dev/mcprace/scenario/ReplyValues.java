package dev.mcprace.scenario;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values in a reply that a later call might need, each under a selector that finds its like in another run. */
public final class ReplyValues {
    private static final String LONG_WORD = "#long";
    private static final int MOST = 60;
    private static final int LONGEST = 120;
    private static final Pattern ID_IN_TEXT = Pattern.compile("(?<![\\w/.:-])(?=[\\w-]*\\d)\\w[\\w-]*+(?![/]|[.:]\\d)");

    private ReplyValues() {}

    /** A selector is a JSON pointer into the payload, with {@code #n} added for the n-th id-like word of a text. */
    public static Map<String, JsonNode> of(Message reply) {
        return of(reply.payload());
    }

    public static Map<String, JsonNode> of(JsonNode payload) {
        Map<String, JsonNode> values = new LinkedHashMap<>();
        Json.leaves(inOrderOfMarkers(payload)).forEach((pointer, leaf) -> {
            String text = leaf.asText();
            if (values.size() >= MOST || leaf.isNull() || leaf.isBoolean() || text.isBlank()) {
                return;
            }
            boolean sentence = leaf.isTextual() && (text.contains(" ") || text.contains("\n"));
            if (text.length() <= LONGEST && !(sentence && pointer.isEmpty())) {
                values.put(pointer, leaf);
            }
            if (sentence) {
                List<String> words = ID_IN_TEXT
                        .matcher(Text.clip(text, 20_000))
                        .results()
                        .map(MatchResult::group)
                        .filter(word -> Markers.in(word).isEmpty())
                        .toList();
                // In a long text the first of them are mostly the numbers of a list.
                number(values, pointer + "#", words.stream().limit(4).toList());
                number(
                        values,
                        pointer + LONG_WORD,
                        words.stream()
                                .skip(4)
                                .filter(word -> word.length() >= 8)
                                .distinct()
                                .limit(2)
                                .toList());
            }
        });
        return values;
    }

    /** Also beyond those that {@link #of} lists, since the user may name any. */
    public static @Nullable JsonNode find(Message reply, String selector) {
        JsonNode listed = of(reply).get(selector);
        JsonNode value = listed != null || selector.contains("#")
                ? listed
                : inOrderOfMarkers(reply.payload()).at(selector);
        return value != null && (value.isTextual() || value.isNumber()) && (listed != null || !selector.isEmpty())
                ? value
                : null;
    }

    /** As a scenario writes it after the name of a call. */
    public static String written(String selector) {
        return Pattern.compile("#(\\d)$")
                .matcher(selector.replace('/', '.'))
                .replaceAll(word -> "#" + (Integer.parseInt(word.group(1)) + 1));
    }

    private static void number(Map<String, JsonNode> values, String prefix, List<String> words) {
        for (int i = 0; i < words.size(); i++) {
            values.put(prefix + i, TextNode.valueOf(words.get(i)));
        }
    }

    /** A list may come in any order, and "its first item" must be the same thing in every run. */
    private static JsonNode inOrderOfMarkers(JsonNode value) {
        Comparator<Object> byMarkers =
                Comparator.comparing(item -> new TreeSet<>(Markers.in(item.toString())).toString());
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.forEachEntry((name, field) -> copy.set(name, inOrderOfMarkers(field)));
            return copy;
        }
        if (value.isArray()) {
            return Json.array(value.valueStream()
                    .limit(1000)
                    .map(ReplyValues::inOrderOfMarkers)
                    .sorted(byMarkers)
                    .toArray());
        }
        return value.isTextual() && value.asText().contains("\n")
                ? TextNode.valueOf(
                        value.asText().lines().limit(1000).sorted(byMarkers).collect(joining("\n")))
                : value;
    }

    /** The value in the JSON type of the argument that it replaces, if it has that form. */
    public static Optional<JsonNode> convert(JsonNode value, JsonNode like) {
        if (like.isTextual()) {
            return Optional.of(TextNode.valueOf(value.asText()));
        }
        return Optional.of(value.isNumber() ? value : Json.parse(value.asText()))
                .filter(number -> like.isNumber() && number.isNumber());
    }
}
