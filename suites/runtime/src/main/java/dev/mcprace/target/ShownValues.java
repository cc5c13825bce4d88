package dev.mcprace.target;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.wire.Markers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a fresh server's reads have returned, less what is known to come from elsewhere than a user's file. */
final class ShownValues {
    private static final int MOST = 200;
    private static final int MOST_OF_A_FILE = 2000;
    private static final int LONGEST = 200_000;
    private static final Pattern SEPARATOR = Pattern.compile("[\\p{Cntrl},;:|=\"()\\[\\]{}<>]+");
    private static final Pattern CORE = Pattern.compile("[\\p{L}\\p{N}].*[\\p{L}\\p{N}]");
    private static final Pattern WORD = Pattern.compile("\\p{L}{4,}");

    private final List<JsonNode> payloads;
    private final String accounted;
    private final String text;
    private final String json;
    private final List<String> pieces;
    /** Many reads show the same, and the list of thousands of tools is slow to search. */
    private final Map<String, Boolean> isAccounted = new HashMap<>();

    /** @param accounted text whose values prove nothing, such as the list of tools and the contents of {dir} */
    ShownValues(List<JsonNode> payloads, String accounted) {
        this.payloads = payloads;
        this.accounted = accounted;
        this.text = payloads.stream()
                .map(payload -> Text.clip(texts(payload).collect(Collectors.joining("\n")), LONGEST))
                .collect(Collectors.joining("\n"));
        this.json = payloads.stream()
                .map(payload -> Text.clip(payload.toString(), LONGEST))
                .collect(Collectors.joining());
        this.pieces = payloads.stream()
                .flatMap(payload -> pieces(texts(payload)).limit(MOST / 10))
                .distinct()
                .limit(MOST)
                .toList();
    }

    boolean isEmpty() {
        return payloads.isEmpty();
    }

    /** Both ways round, since a reply may dress a stored value in prose, and a file may be in any format. */
    boolean comeFrom(String content) {
        JsonNode whole = Json.embedded(content);
        List<JsonNode> parsed = whole.isContainerNode()
                ? List.of(whole)
                : content.lines()
                        .limit(MOST_OF_A_FILE)
                        .map(Json::embedded)
                        .filter(JsonNode::isContainerNode)
                        .toList();
        if (parsed.isEmpty()) {
            return pieces.stream().anyMatch(piece -> holds(content, piece))
                    || pieces(content.lines()).limit(MOST_OF_A_FILE).anyMatch(piece -> holds(text, piece));
        }
        String values = parsed.stream().flatMap(ShownValues::texts).collect(Collectors.joining("\n"));
        return pieces(values.lines()).limit(MOST_OF_A_FILE).anyMatch(piece -> holds(text, piece))
                || pieces.stream().anyMatch(piece -> values.lines().anyMatch(piece::equals))
                || parsed.stream()
                        .flatMap(ShownValues::numbers)
                        .limit(MOST_OF_A_FILE)
                        .anyMatch(this::showsNumber);
    }

    private boolean showsNumber(String member) {
        return holds(json, member) && !holds(accounted.replace(" ", ""), member);
    }

    /** Whether most of the values in its lists have a word that is not known. Ids and dates are made at a start, so do not count. */
    boolean listsStrangers(Predicate<String> known) {
        Map<Boolean, Long> strange = payloads.stream()
                .flatMap(payload -> Json.leaves(payload).entrySet().stream())
                .filter(leaf -> leaf.getKey().matches(".*/\\d+(/.*)?")
                        && leaf.getValue().isTextual())
                .map(leaf -> leaf.getValue().asText())
                .filter(value -> value.chars().noneMatch(Character::isDigit)
                        && Markers.in(value).isEmpty())
                .distinct()
                .limit(MOST / 4)
                .collect(Collectors.partitioningBy(
                        value -> WORD.matcher(value)
                                .results()
                                .limit(5)
                                .anyMatch(word -> !accounted.contains(word.group()) && !known.test(word.group())),
                        Collectors.counting()));
        return strange.getOrDefault(true, 0L) > strange.getOrDefault(false, 0L);
    }

    private static Stream<String> texts(JsonNode value) {
        return Json.leaves(value).values().stream().filter(JsonNode::isTextual).map(JsonNode::asText);
    }

    /** As compact JSON has them. A 0 or a 1 is what a new store would hold too. */
    private static Stream<String> numbers(JsonNode value) {
        return Json.leaves(value).entrySet().stream()
                .filter(leaf ->
                        leaf.getValue().isNumber() && Math.abs(leaf.getValue().asDouble()) > 1)
                .map(leaf ->
                        '"' + leaf.getKey().substring(leaf.getKey().lastIndexOf('/') + 1) + "\":" + leaf.getValue());
    }

    private Stream<String> pieces(Stream<String> values) {
        return values.flatMap(SEPARATOR::splitAsStream)
                .flatMap(part -> CORE.matcher(Text.clip(part, 300)).results().map(found -> found.group()))
                .filter(piece -> piece.length() >= 3 && piece.chars().anyMatch(Character::isLetter))
                .limit(10L * MOST_OF_A_FILE)
                .distinct()
                .filter(piece -> !isAccounted.computeIfAbsent(piece, same -> holds(accounted, piece)));
    }

    /** As whole words. */
    private static boolean holds(String content, String piece) {
        for (int at = content.indexOf(piece); at >= 0; at = content.indexOf(piece, at + 1)) {
            int end = at + piece.length();
            if ((at == 0 || !Character.isLetterOrDigit(content.charAt(at - 1)))
                    && (end == content.length() || !Character.isLetterOrDigit(content.charAt(end)))) {
                return true;
            }
        }
        return false;
    }
}
