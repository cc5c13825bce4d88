package dev.mcprace.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.model.Hints;
import dev.mcprace.model.Profiles;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What differs between two equal serial runs, and so cannot count as a difference. For each item it settles on the
 * finest view on which such runs agree: masked values, then no order, then markers alone, then nothing.
 */
public final class Noise {
    private static final String OTHER_FILES = Observation.FILE + "(files with changing names)";
    public static final Pattern WORD = Pattern.compile("<\\w+>|\\w+(?:[.-]\\w+)*");

    /** From fine to coarse. */
    public enum View {
        MASKED,
        UNORDERED,
        MARKERS,
        NOTHING
    }

    private final Map<String, Set<String>> masks = new TreeMap<>();
    // Each run is compared many times over.
    private final Map<View, IdentityHashMap<Observation, Map<String, JsonNode>>> applied = new EnumMap<>(View.class);
    private final Map<String, View> views = new TreeMap<>();
    private @Nullable Set<String> stableFiles;

    /** {@code known} holds, by item, places that are known to vary. */
    public static Noise of(List<Observation> serial, Map<String, Set<String>> known) {
        Noise noise = new Noise();
        known.forEach((item, places) -> {
            noise.masks.put(item, new TreeSet<>(places));
            noise.views.put(
                    item,
                    places.contains(Profiles.ALL)
                            ? View.NOTHING
                            : places.contains(Profiles.ALL_BUT_MARKERS) ? View.MARKERS : View.MASKED);
        });
        Map<List<Object>, Observation> firstByOrder = new LinkedHashMap<>();
        List<List<Observation>> twins = new ArrayList<>();
        serial.forEach(run -> Optional.ofNullable(firstByOrder.putIfAbsent(List.of(run.order(), run.failed()), run))
                .ifPresent(first -> twins.add(List.of(first, run))));
        twins.forEach(pair -> noise.learnNames(pair.get(0), pair.get(1)));
        twins.forEach(pair -> noise.learn(noise.pooled(pair.get(0)), noise.pooled(pair.get(1))));
        List<Observation> distinct = List.copyOf(firstByOrder.values());
        for (int i = 0; i < distinct.size(); i++) {
            for (Observation earlier : distinct.subList(0, i)) {
                noise.learnUntilTheyPart(earlier, distinct.get(i));
            }
        }
        return noise;
    }

    /** Runs in one order are equal runs up to the first call that fails in only one of them. */
    private void learnUntilTheyPart(Observation one, Observation other) {
        if (one.order().equals(other.order())) {
            Map<String, JsonNode> before = new LinkedHashMap<>();
            one.order().stream()
                    .takeWhile(call ->
                            one.failed().contains(call) == other.failed().contains(call))
                    .filter(one.items()::containsKey)
                    .forEach(call -> before.put(call, one.item(call)));
            learn(before, other.items());
        }
    }

    private void learnNames(Observation one, Observation other) {
        if (!one.items().keySet().equals(other.items().keySet())) {
            Set<String> common = new HashSet<>(stableFiles == null ? one.items().keySet() : stableFiles);
            common.retainAll(one.items().keySet());
            common.retainAll(other.items().keySet());
            stableFiles = common;
        }
    }

    private Map<String, JsonNode> pooled(Observation run) {
        Set<String> stable = stableFiles;
        if (stable == null) {
            return run.items();
        }
        Map<String, JsonNode> items = new LinkedHashMap<>();
        List<String> markers = new ArrayList<>();
        run.items().forEach((name, value) -> {
            if (!Observation.isFile(name) || stable.contains(name)) {
                items.put(name, value);
            } else {
                markers.addAll(Markers.in(name + " " + value));
            }
        });
        items.put(OTHER_FILES, Json.array(markers.stream().sorted().toArray()));
        return items;
    }

    private void learn(Map<String, JsonNode> one, Map<String, JsonNode> other) {
        one.forEach((name, value) -> {
            JsonNode twin = other.getOrDefault(name, MissingNode.getInstance());
            if (value.equals(twin)) {
                return;
            }
            Set<String> masked = masks.computeIfAbsent(name, key -> new TreeSet<>());
            masked.addAll(varying(value, twin));
            View view = Stream.of(View.values())
                    .filter(candidate -> view(value, masked, candidate).equals(view(twin, masked, candidate)))
                    .findFirst()
                    .orElseThrow();
            views.merge(name, view, (known, now) -> known.compareTo(now) > 0 ? known : now);
        });
    }

    /** Records are aligned by their markers, and by their text too if fewer places then differ, so that a change of order is not mistaken for values that vary. */
    private static Set<String> varying(JsonNode one, JsonNode other) {
        Comparator<String> byMarkers =
                Comparator.comparing(text -> Markers.in(text).toString());
        Set<String> inPlace = new TreeSet<>();
        Set<String> byText = new TreeSet<>();
        findVarying(sorted(one, byMarkers), sorted(other, byMarkers), "", inPlace);
        if (!inPlace.isEmpty()) {
            Comparator<String> order = byMarkers.thenComparing(Comparator.naturalOrder());
            findVarying(sorted(one, order), sorted(other, order), "", byText);
        }
        return byText.size() < inPlace.size() ? byText : inPlace;
    }

    private static void findVarying(JsonNode one, JsonNode other, String path, Set<String> masked) {
        if (one.isObject() && other.isObject()) {
            one.forEachEntry((name, value) -> findVarying(value, other.path(name), path + "/" + generic(name), masked));
        } else if (one.isArray() && other.isArray()) {
            for (int i = 0; i < Math.min(one.size(), other.size()); i++) {
                findVarying(one.get(i), other.get(i), path + "/*", masked);
            }
        } else if (one.isTextual() && other.isTextual()) {
            // A short field that is worded otherwise each time, such as "just now".
            if (!path.isEmpty()
                    && Markers.in(one, other).isEmpty()
                    && words(one.asText()).size() != words(other.asText()).size()
                    && !one.asText().contains("\n")) {
                masked.add(path);
            }
            List<String> lines = one.asText().lines().toList();
            List<String> otherLines = other.asText().lines().toList();
            for (int i = 0; i < Math.min(lines.size(), otherLines.size()); i++) {
                findVaryingWords(words(lines.get(i)), words(otherLines.get(i)), path, masked);
            }
        } else if (one.isValueNode() && other.isValueNode() && !one.equals(other)) {
            masked.add(path);
        }
    }

    /** A word is known by how many words its line has and by its place among them. */
    private static void findVaryingWords(List<String> one, List<String> other, String path, Set<String> masked) {
        for (int i = 0; i < one.size() && one.size() == other.size(); i++) {
            if (!one.get(i).equals(other.get(i)) && Markers.in(one.get(i)).isEmpty()) {
                masked.add(path + " word " + (i + 1) + " of " + one.size());
            }
        }
    }

    private static List<String> words(String line) {
        return WORD.matcher(line).results().map(MatchResult::group).toList();
    }

    private static String generic(String field) {
        return Markers.in(field).isEmpty() ? field.replaceAll(" \\(\\d+\\)$", "") : "*";
    }

    /** The run's items, each in the view that equal runs agree on, and at least as coarse as the given one. */
    public Map<String, JsonNode> apply(Observation run, View atLeast) {
        return applied.computeIfAbsent(atLeast, view -> new IdentityHashMap<>())
                .computeIfAbsent(run, same -> viewed(run, atLeast));
    }

    /** Whether masks are enough for this item, so that the rest of it is compared as it is. */
    public boolean onlyMasks(String item) {
        return views.getOrDefault(item, View.MASKED) == View.MASKED;
    }

    /** The items in which two runs differ by more than noise. */
    public Set<String> differences(Observation one, Observation other, View atLeast) {
        return differences(one, other, atLeast, item -> true);
    }

    /** The same, among those of interest. */
    public Set<String> differences(Observation one, Observation other, View atLeast, Predicate<String> interesting) {
        Map<String, JsonNode> ours = apply(one, atLeast);
        Map<String, JsonNode> theirs = apply(other, atLeast);
        return Stream.concat(ours.keySet().stream(), theirs.keySet().stream())
                .filter(item -> interesting.test(item) && !Objects.equals(ours.get(item), theirs.get(item)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Map<String, JsonNode> viewed(Observation run, View atLeast) {
        Map<String, JsonNode> items = new LinkedHashMap<>();
        pooled(run).forEach((name, value) -> {
            View view = views.getOrDefault(name, atLeast);
            items.put(
                    name,
                    view(value, masks.getOrDefault(name, Set.of()), view.compareTo(atLeast) > 0 ? view : atLeast));
        });
        return items;
    }

    public static JsonNode view(JsonNode value, Set<String> masked, View view) {
        return switch (view) {
            case MASKED -> mask(value, "", masked);
            case UNORDERED ->
                sorted(Json.mapText(mask(value, "", masked), Noise::sortedItems), Comparator.naturalOrder());
            case MARKERS -> Json.array(Markers.in(value).stream().sorted().toArray());
            case NOTHING -> TextNode.valueOf(Hints.MASKED);
        };
    }

    /** A list written on one line, such as "found: b, a". */
    private static String sortedItems(String text) {
        return text.lines()
                .map(line -> line.matches(".*\\w[,;] ?\\w.*")
                        ? words(line).stream().sorted().collect(joining(" "))
                        : line)
                .collect(joining("\n"));
    }

    private static JsonNode mask(JsonNode value, String path, Set<String> masked) {
        if (masked.isEmpty()) {
            return value;
        }
        if (value.isObject()) {
            return Normalizer.object(value.propertyStream()
                    .map(field -> Map.entry(
                            field.getKey().replaceAll(" \\(\\d+\\)$", ""),
                            mask(field.getValue(), path + "/" + generic(field.getKey()), masked))));
        }
        if (value.isArray()) {
            return Json.array(value.valueStream()
                    .map(element -> mask(element, path + "/*", masked))
                    .toArray());
        }
        if (masked.contains(path) && Markers.in(value).isEmpty()) {
            return TextNode.valueOf(Hints.MASKED);
        }
        return !value.isTextual()
                ? value
                : TextNode.valueOf(value.asText()
                        .lines()
                        .map(line -> {
                            int count = words(line).size();
                            int[] place = {0};
                            return WORD.matcher(line)
                                    .replaceAll(word -> masked.contains(path + " word " + ++place[0] + " of " + count)
                                                    && Markers.in(word.group()).isEmpty()
                                            ? Hints.MASKED
                                            : Matcher.quoteReplacement(word.group()));
                        })
                        .collect(joining("\n")));
    }

    /** Arrays and lines of text in the given order. */
    private static JsonNode sorted(JsonNode value, Comparator<String> order) {
        if (value.isObject()) {
            return Normalizer.object(value.propertyStream()
                    .map(field -> Map.entry(field.getKey(), sorted(field.getValue(), order))));
        }
        if (value.isArray()) {
            return Json.array(value.valueStream()
                    .map(element -> sorted(element, order))
                    .map(element -> Map.entry(value.size() > 1 ? Json.write(element) : "", element))
                    .sorted(Map.Entry.comparingByKey(order))
                    .map(Map.Entry::getValue)
                    .toArray());
        }
        return value.isTextual()
                ? TextNode.valueOf(value.asText().lines().sorted(order).collect(joining("\n")))
                : value;
    }

    /** What is left out, for the report. */
    public List<String> describe(UnaryOperator<String> itemName) {
        return views.entrySet().stream()
                .map(entry -> itemName.apply(entry.getKey())
                        + switch (entry.getValue()) {
                            case MASKED ->
                                " at "
                                        + Text.clip(
                                                String.join(", ", requireNonNull(masks.get(entry.getKey())))
                                                        .strip(),
                                                60);
                            case UNORDERED -> " (its order)";
                            case MARKERS -> " (all but our markers)";
                            case NOTHING -> " (all of it)";
                        })
                .distinct()
                .toList();
    }

    /** The places in an item whose values vary. Where its order varies too, those in its lists and texts are a guess, and are left out. */
    public Set<String> varyingValues(String item) {
        Set<String> places = masks.getOrDefault(item, Set.of());
        return views.get(item) == View.MASKED
                ? places
                : places.stream()
                        .filter(place ->
                                views.get(item) == View.UNORDERED && !place.contains("/*") && !place.contains(" word "))
                        .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether even the markers of an item differ between equal runs. */
    public boolean markersVary(String item) {
        return views.get(item) == View.NOTHING;
    }
}
