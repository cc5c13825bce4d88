package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.check.Evidence;
import dev.mcprace.history.Event;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Shows the markers of one finding as short words, in the order in which its calls bring them in. */
final class MarkerNames {
    private static final List<String> WORDS = List.of(
            "apple", "berry", "cherry", "fig", "grape", "kiwi", "lemon", "mango", "olive", "peach", "pear", "plum",
            "quince", "lime", "melon", "guava");

    /** A clipped text may end in the start of one. */
    private static final Pattern MARKER_OR_START = Pattern.compile("(?i)zq[a-z0-9]{6}|zq[a-z0-9]{0,5}(?=\\.\\.\\.)");

    /** Both ends stay, since some kinds differ only at one. */
    private static final Pattern UUID_TEXT = Pattern.compile(
            "\\b(\\p{XDigit}{4})\\p{XDigit}{4}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{8}(\\p{XDigit}{4})\\b");

    private final Map<String, String> words = new LinkedHashMap<>();

    MarkerNames(Evidence evidence) {
        Scenario scenario = evidence.scenario();
        // A word that the server itself uses would be mistaken for its data.
        String said = evidence.history()
                        .all(Event.Received.class)
                        .limit(200)
                        .map(received -> Text.clip(received.frame().text(), 2000))
                        .collect(joining())
                + scenario.calls();
        List<String> free = WORDS.stream().filter(word -> !said.contains(word)).toList();
        List<String> usable = free.isEmpty() ? List.of("v") : free;
        Stream.concat(
                        scenario.calls().stream().map(Call::params),
                        evidence.ledger().exchanges().stream()
                                .map(call -> call.request().params()))
                .flatMap(params -> Markers.in(params).stream())
                .distinct()
                .forEach(marker -> words.put(
                        marker,
                        usable.get(words.size() % usable.size())
                                + (words.size() < usable.size() ? "" : words.size() / usable.size() + 1)));
    }

    String named(String text) {
        return MARKER_OR_START
                .matcher(UUID_TEXT.matcher(text).replaceAll("$1..$2"))
                .replaceAll(match -> match.group().length() < Markers.LENGTH
                        ? ""
                        : words.getOrDefault(match.group().toLowerCase(Locale.ROOT), match.group()));
    }

    JsonNode named(JsonNode json) {
        return Json.mapText(json, this::named);
    }

    /** For those who look at the stored files, which hold the markers themselves. */
    String legend() {
        return words.entrySet().stream()
                .limit(WORDS.size())
                .map(word -> word.getValue() + " is " + word.getKey())
                .collect(joining(", "));
    }
}
