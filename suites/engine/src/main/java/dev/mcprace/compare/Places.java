package dev.mcprace.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.wire.Markers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A run's replies and files as single words and numbers, each under a place that means the same in every run. A record
 * or a line is known by its markers, and not by its position or its id, which depend on the order of the calls.
 */
public final class Places {
    /**
     * Where a word stands.
     *
     * @param record the markers of the innermost record or line that has any
     * @param path the fields that lead to it
     */
    public record Place(String item, String record, String path) {
        /** Equal for the same field of different records. */
        public String field() {
            return Markers.blanked(item + path);
        }

        private Place sentence() {
            int word = path.lastIndexOf(WORD);
            return word < 0 ? this : new Place(item, record, path.substring(0, word));
        }
    }

    /** A line of megabytes would be millions of places. Counts and times stand at its ends, so the rest is one. */
    private static final int END_CHARACTERS = 20_000;

    private static final String WORD = " word ";

    private final Map<Place, String> words = new LinkedHashMap<>();

    private final Map<Place, Integer> copies = new HashMap<>();

    private Places() {}

    public static Map<Place, String> of(Map<String, JsonNode> items) {
        Places places = new Places();
        items.forEach((name, value) -> places.entry(name, Observation.isFile(name), value, new Place("", "", "")));
        return places.words;
    }

    /** A name with a number in it may be an id, so the markers of what it names stand for it. */
    private void entry(String name, boolean mayBeId, JsonNode value, Place parent) {
        boolean id = mayBeId
                && Markers.in(name).isEmpty()
                && name.chars().anyMatch(Character::isDigit)
                && !Markers.in(value).isEmpty();
        String step = id ? name.replaceAll("\\d+", "#") : name;
        String record =
                id ? markers(value) : Markers.in(name).isEmpty() ? parent.record : markers(TextNode.valueOf(name));
        Place place = parent.item.isEmpty()
                ? new Place(step, record, "")
                : new Place(parent.item, record, parent.path + "/" + step);
        if (id || !Markers.in(name).isEmpty()) {
            add(new Place(place.item, record, place.path + " name"), name);
        }
        value(value, place);
    }

    private void value(JsonNode value, Place place) {
        if (value.isObject()) {
            value.forEachEntry((name, field) -> entry(name, true, field, place));
        } else if (value.isArray()) {
            records(value.valueStream(), place, this::value);
        } else if (value.isTextual() && value.asText().contains("\n")) {
            records(value.asText().lines().map(TextNode::valueOf), place, this::value);
        } else if (value.asText().length() > 2 * END_CHARACTERS) {
            String text = value.asText();
            int tail = text.length() - END_CHARACTERS;
            value(TextNode.valueOf(text.substring(0, END_CHARACTERS)), place);
            add(new Place(place.item, place.record, place.path + " middle"), text.substring(END_CHARACTERS, tail));
            value(TextNode.valueOf(text.substring(tail)), new Place(place.item, place.record, place.path + " end"));
        } else {
            List<String> found = Noise.WORD
                    .matcher(value.asText())
                    .results()
                    .map(MatchResult::group)
                    .toList();
            if (value.isNumber() || found.size() <= 1) {
                add(place, value.asText());
            } else {
                IntStream.range(0, found.size())
                        .forEach(i ->
                                add(new Place(place.item, place.record, place.path + WORD + (i + 1)), found.get(i)));
            }
        }
    }

    private void records(Stream<JsonNode> records, Place place, BiConsumer<JsonNode, Place> read) {
        records.sorted(Comparator.comparing(JsonNode::toString))
                .forEach(record -> read.accept(
                        record,
                        new Place(
                                place.item,
                                Markers.in(record).isEmpty() ? place.record : markers(record),
                                place.path + "/*")));
    }

    /** Records that nothing tells apart are numbered. */
    private void add(Place place, String word) {
        int copy = copies.merge(place, 1, Integer::sum);
        words.put(copy == 1 ? place : new Place(place.item, place.record + " (" + copy + ")", place.path), word);
    }

    /**
     * A sentence whose length no other run has at that place is cut where its form departs from the first of them. Its
     * further words do not mean what theirs do.
     */
    public static Map<Place, String> alignedWith(Map<Place, String> run, List<Map<Place, String>> others) {
        Map<Place, Long> own = lengths(run);
        List<Map<Place, Long>> theirs = others.stream().map(Places::lengths).toList();
        Set<Place> departed = new HashSet<>();
        Map<Place, String> aligned = new LinkedHashMap<>();
        run.forEach((place, word) -> {
            Place sentence = place.sentence();
            if (theirs.stream().noneMatch(other -> Objects.equals(other.get(sentence), own.get(sentence)))
                    && !form(word).equals(form(others.get(0).getOrDefault(place, "")))) {
                departed.add(sentence);
            }
            if (!departed.contains(sentence)) {
                aligned.put(place, word);
            }
        });
        return aligned;
    }

    /** A word but for its numbers. */
    public static String form(String word) {
        return word.replaceAll("-?\\d+(\\.\\d+)?", "0");
    }

    private static Map<Place, Long> lengths(Map<Place, String> run) {
        return run.keySet().stream().collect(Collectors.groupingBy(Place::sentence, Collectors.counting()));
    }

    /** Whether another record has the same markers as this place's. */
    public static boolean hasLookalike(Place place, Set<Place> all) {
        return !Markers.in(place.record).isEmpty()
                && (place.record.endsWith(")")
                        || all.contains(new Place(place.item, place.record + " (2)", place.path)));
    }

    private static String markers(JsonNode value) {
        return String.join(" ", new TreeSet<>(Markers.in(value)));
    }
}
