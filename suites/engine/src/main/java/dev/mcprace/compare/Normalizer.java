package dev.mcprace.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.Json;
import dev.mcprace.base.Memo;
import dev.mcprace.model.Hints;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Replaces what has the shape of a clock, a random id or a path by a placeholder. It never touches a marker. */
public final class Normalizer {
    static final String TIME = "<time>";

    /** Seconds since 1970, or a fraction of them. */
    public static final Pattern EPOCH =
            Pattern.compile("(?<!\\d)1[5-9]\\d{8}(\\d{3}){0,3}(\\.\\d+)?(?!\\d)([-_]\\d{1,4}(?!\\w))?");

    private static final int SHORTEST_TOKEN = 8;
    private static final Pattern RELATIVE_TIME =
            Pattern.compile("\\b(just now|(\\d+|an?|one|a few) (second|minute)s? ago)\\b");
    private static final Pattern FAN_OUT = Pattern.compile("(?<=/)([0-9a-f]{2}/)++(?=<id>|$)");
    /** A line of base64, in either alphabet. */
    private static final Pattern ENCODED = Pattern.compile("(?<![\\w+/-])[\\w+/-]{60,}+");

    private static final Map<Pattern, String> SHAPES = shapes();

    /** Most files of a store are the same in every run. */
    private static final Memo<String> WITHOUT_SHAPES = new Memo<>(Normalizer::withoutShapes);

    private final String dir;
    private final Hints hints;
    private final Set<String> sent;

    /** With no marker known, none is kept inside base64. */
    public Normalizer(String dir, Hints hints) {
        this(dir, hints, List.of());
    }

    /** @param calls those that were made, whose markers are kept everywhere */
    public Normalizer(String dir, Hints hints, List<Call> calls) {
        this.dir = dir;
        this.hints = hints;
        this.sent = Markers.in(calls.stream().map(Call::params).toArray(JsonNode[]::new));
    }

    private static Map<Pattern, String> shapes() {
        Map<Pattern, String> shapes = new LinkedHashMap<>();
        String edge = "(?<![A-Za-z0-9])";
        shapes.put(Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"), "<id>");
        // Ahead of the clocks, since a hash may have a run of digits that reads as one.
        shapes.put(
                Pattern.compile(
                        edge + "(?!000\\d*\\b)(?=[A-Fa-f]*\\d)(?=\\d*[A-Fa-f])\\p{XDigit}{11,}+(?![A-Za-z0-9])"),
                "<id>");
        shapes.put(
                Pattern.compile(
                        edge
                                + "20\\d\\d-?[01]\\d-?[0-3]\\d[T _-]?[0-2]\\d[:-]?[0-5]\\d([:-]?[0-5]\\d)?([.,]\\d{1,9}|[_-]\\d{3,9})?(Z|[+-]\\d\\d:?\\d\\d)?"),
                TIME);
        shapes.put(Pattern.compile(edge + "\\d\\d?:\\d\\d:\\d\\d([.,]\\d+)?"), TIME);
        shapes.put(EPOCH, TIME);
        shapes.put(Pattern.compile(edge + "\\d+(\\.\\d+)? ?(ms|[uµn]s|s|secs?|seconds?|milliseconds?)\\b"), TIME);
        shapes.put(Pattern.compile(edge + "(?!000\\d*\\b)(?=[A-Fa-f]*\\d)\\p{XDigit}{8,}+(?![A-Za-z0-9])"), "<id>");
        shapes.put(Pattern.compile(edge + "(?=[A-Za-z]*\\d+[A-Za-z]+\\d)[A-Za-z0-9]{10,}+"), "<id>");
        return shapes;
    }

    public String text(String text) {
        String normal = withoutChanceMarkers(hints.maskedText(text.replace(dir, "{dir}")));
        // A renewed token is no change of state.
        for (String token : IssuedSecrets.all()) {
            normal = token.length() < SHORTEST_TOKEN ? normal : normal.replace(token, "<id>");
        }
        if (normal.contains(" ago") || normal.contains("just now")) {
            normal = RELATIVE_TIME.matcher(normal).replaceAll(TIME);
        }
        return hasDigitBesideMarkers(normal) ? WITHOUT_SHAPES.of(normal) : normal;
    }

    /** An image in base64 spells a marker every few thousand letters, which would keep it from being masked. */
    private String withoutChanceMarkers(String text) {
        return sent.containsAll(Markers.in(text))
                ? text
                : ENCODED.matcher(text)
                        .replaceAll(run -> isMixedCase(run.group())
                                ? Markers.PATTERN
                                        .matcher(run.group())
                                        .replaceAll(marker ->
                                                sent.containsAll(Markers.in(marker.group())) ? marker.group() : "*")
                                : run.group());
    }

    /** Base64 has about as many capitals as small letters. A path or a slug has few of one kind. */
    private static boolean isMixedCase(String run) {
        return Math.min(
                        run.chars().filter(Character::isUpperCase).count(),
                        run.chars().filter(Character::isLowerCase).count())
                > run.length() / 5;
    }

    private static String withoutShapes(String text) {
        String normal = text;
        for (Map.Entry<Pattern, String> shape : SHAPES.entrySet()) {
            normal = Markers.replaceBeside(shape.getKey(), normal, shape.getValue());
        }
        return normal;
    }

    /** A store that is addressed by content spreads its files over folders named by the start of their hashes. */
    public String fileName(String name) {
        return FAN_OUT.matcher(text(name)).replaceAll("");
    }

    private static boolean hasDigitBesideMarkers(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Markers.startsAt(text, i)) {
                i += Markers.LENGTH - 1;
            } else if (Character.isDigit(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    public JsonNode value(JsonNode value) {
        return value(value, "");
    }

    private JsonNode value(JsonNode value, String field) {
        if (hints.masks().contains(field) && Markers.in(value).isEmpty()) {
            return TextNode.valueOf(Hints.MASKED);
        }
        if (value.isArray()) {
            Stream<JsonNode> elements = value.valueStream().map(element -> value(element, ""));
            boolean unordered =
                    hints.unordered().contains(field) || hints.unordered().contains("*");
            return Json.array(
                    (unordered ? elements.sorted(Comparator.comparing(JsonNode::toString)) : elements).toArray());
        }
        if (value.isObject()) {
            return object(value.propertyStream()
                    .map(entry -> Map.entry(text(entry.getKey()), value(entry.getValue(), entry.getKey()))));
        }
        JsonNode embedded = value.isTextual() ? Json.embedded(value.asText()) : MissingNode.getInstance();
        if (!embedded.isMissingNode()) {
            return value(embedded, field);
        }
        String normal = text(value.asText());
        return normal.equals(value.asText()) ? value : TextNode.valueOf(normal);
    }

    /** Fields sorted by name. Names that were random ids are equal by now, and are numbered in the order of their values. */
    static ObjectNode object(Stream<Map.Entry<String, JsonNode>> fields) {
        ObjectNode object = Json.object();
        fields.sorted(Map.Entry.<String, JsonNode>comparingByKey()
                        .thenComparing(entry -> Markers.in(entry.getValue()).toString())
                        .thenComparing(entry -> entry.getValue().toString()))
                .forEach(entry -> {
                    String name = entry.getKey();
                    for (int copy = 2; object.has(name); copy++) {
                        name = entry.getKey() + " (" + copy + ")";
                    }
                    object.set(name, entry.getValue());
                });
        return object;
    }
}
