package dev.mcprace.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Hints;
import dev.mcprace.wire.Markers;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Replaces what looks like a clock, a random id or a path by a placeholder. It never touches a marker. */
public final class Normalizer {
    static final String TIME = "<time>";
    static final String MASKED = "<masked>";

    private static final Map<Pattern, String> SHAPES = shapes();
    private static final Pattern VOLATILE_FIELD = Pattern.compile(
            "\\b(elapsed|duration|took|latency|uptime|time|timestamp|ts|mtime|ctime|atime|ms|millis|nanos|pid|etag|nonce|retries|attempts?|waited"
                    + "|in ?flight|concurrent|concurrency|active requests|queue (position|depth|length)|rss|heap|cpu)\\b|\\w at$");

    private final String dir;
    private final Hints hints;
    private final List<Pattern> masks;

    public Normalizer(String dir, Hints hints) {
        this.dir = dir;
        this.hints = hints;
        this.masks = hints.masks().stream().map(Pattern::compile).toList();
    }

    private static Map<Pattern, String> shapes() {
        Map<Pattern, String> shapes = new LinkedHashMap<>();
        String edge = "(?<![A-Za-z0-9])";
        shapes.put(Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"), "<id>");
        shapes.put(
                Pattern.compile(
                        edge
                                + "20\\d\\d-?[01]\\d-?[0-3]\\d[T _-]?[0-2]\\d[:-]?[0-5]\\d([:-]?[0-5]\\d)?([.,]\\d{1,9}|[_-]\\d{3,9})?(Z|[+-]\\d\\d:?\\d\\d)?"),
                TIME);
        shapes.put(Pattern.compile(edge + "\\d\\d?:\\d\\d:\\d\\d([.,]\\d+)?"), TIME);
        shapes.put(Pattern.compile("(?<!\\d)1[5-9]\\d{8}(\\d{3}){0,3}(\\.\\d+)?(?!\\d)([-_]\\d{1,4}(?!\\w))?"), TIME);
        shapes.put(Pattern.compile(edge + "\\d+(\\.\\d+)? ?(ms|[uµn]s|s|secs?|seconds?|milliseconds?)\\b"), TIME);
        shapes.put(Pattern.compile(edge + "(?!000\\d*\\b)(?=[A-Fa-f]*\\d)\\p{XDigit}{8,}+(?![A-Za-z0-9])"), "<id>");
        shapes.put(Pattern.compile(edge + "(?=[A-Za-z]*\\d+[A-Za-z]+\\d)[A-Za-z0-9]{10,}+"), "<id>");
        return shapes;
    }

    public String text(String text) {
        String normal = text.replace(dir, "{dir}");
        for (Pattern mask : masks) {
            normal = mask.pattern().matches("[\\w-]+") ? normal : replace(mask, normal, MASKED);
        }
        if (normal.chars().noneMatch(Character::isDigit)) {
            return normal;
        }
        for (Map.Entry<Pattern, String> shape : SHAPES.entrySet()) {
            normal = replace(shape.getKey(), normal, shape.getValue());
        }
        return normal;
    }

    private static String replace(Pattern pattern, String text, String placeholder) {
        List<MatchResult> markers = Markers.PATTERN.matcher(text).results().toList();
        return pattern.matcher(text)
                .replaceAll(match -> markers.stream()
                                        .anyMatch(
                                                marker -> marker.start() < match.end() && match.start() < marker.end())
                                || match.group().isEmpty()
                        ? Matcher.quoteReplacement(match.group())
                        : placeholder);
    }

    public JsonNode value(JsonNode value) {
        return value(value, "");
    }

    private JsonNode value(JsonNode value, String field) {
        boolean maskedField = hints.masks().contains(field)
                || (value.isValueNode()
                        && VOLATILE_FIELD
                                .matcher(String.join(" ", Text.words(field)))
                                .find());
        if (maskedField && Markers.in(value).isEmpty()) {
            return TextNode.valueOf(MASKED);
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
