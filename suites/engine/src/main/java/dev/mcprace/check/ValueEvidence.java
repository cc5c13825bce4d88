package dev.mcprace.check;

import static dev.mcprace.check.SerialValues.difference;
import static dev.mcprace.check.SerialValues.number;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.compare.Noise.View;
import dev.mcprace.compare.Observation;
import dev.mcprace.compare.Places;
import dev.mcprace.model.Hints;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Weighs values that no serial order gives, by the {@link PlaceType} of their place and never by its name. The runs
 * that leave one write out show which places the writes move, and by how much.
 */
final class ValueEvidence {

    private final SerialRuns runs;
    private final Map<Places.Place, String> observed;
    private final List<Map<Places.Place, String>> serial;
    private final List<Map<Places.Place, String>> partial;

    /** The words of each field in the serial runs. A folder can have a hundred thousand places, each weighed against these. */
    private final Map<String, SerialValues.Field> fields = new HashMap<>();

    private final boolean everyWriteIsMarked;

    private ValueEvidence(SerialRuns runs, Predicate<String> items) {
        Function<Observation, Map<Places.Place, String>> places = run -> {
            Map<String, JsonNode> chosen = new LinkedHashMap<>(runs.noise.apply(run, View.MASKED));
            chosen.keySet().removeIf(item -> !items.test(item) || runs.excused.contains(item));
            return Places.of(chosen);
        };
        this.runs = runs;
        this.observed = places.apply(runs.observed);
        this.serial = runs.serial.stream().map(places).toList();
        this.partial = runs.partial.stream()
                .map(places)
                .map(run -> Places.alignedWith(
                        run, Stream.concat(Stream.of(observed), serial.stream()).toList()))
                .toList();
        this.everyWriteIsMarked = everyWriteIsMarked(runs);
        serial.stream()
                .flatMap(run -> run.entrySet().stream())
                .collect(Collectors.groupingBy(
                        entry -> entry.getKey().field(), Collectors.mapping(Map.Entry::getValue, Collectors.toSet())))
                .forEach((field, words) -> fields.put(field, kindOf(words)));
    }

    private static SerialValues.Field kindOf(Set<String> words) {
        if (words.stream().anyMatch(word -> word.contains(Hints.MASKED))) {
            return SerialValues.Field.VARIES;
        }
        return words.size() > 1 && words.stream().allMatch(word -> number(word).isPresent())
                ? SerialValues.Field.NUMBERS
                : SerialValues.Field.WORDS;
    }

    static boolean hasDuplicate(SerialRuns runs) {
        return new ValueEvidence(runs, runs::isStored).duplicated();
    }

    /** The worst that these items of the final state show. */
    static Harm of(SerialRuns runs, Predicate<String> items) {
        if (!runs.agreeing(View.UNORDERED, items).isEmpty()) {
            return Harm.NONE;
        }
        ValueEvidence values = new ValueEvidence(runs, items);
        Harm mildest = values.serial.stream()
                .map(values::against)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return mildest.compareTo(Harm.DUPLICATE) < 0 && values.duplicated() ? Harm.DUPLICATE : mildest;
    }

    /**
     * Whether a read is neither the state before a write nor that after it: it lacks a record, has one too often, or mixes
     * their numbers. Anything else that it adds may be work in progress.
     */
    static boolean isTorn(SerialRuns runs, String read) {
        ValueEvidence values = new ValueEvidence(runs, read::equals);
        List<Places.Place> moved =
                values.observed.keySet().stream().filter(values::isMovedNumber).toList();
        Set<String> markers = runs.observed.markers(read::equals);
        boolean tooOften = markers.stream()
                .anyMatch(marker -> runs.serial.stream()
                        .allMatch(run -> run.occurrences(read, marker) < runs.observed.occurrences(read, marker)));
        return tooOften
                || IntStream.range(0, runs.serial.size())
                        .noneMatch(i -> runs.serial.get(i).markers(read::equals).equals(markers)
                                && moved.stream()
                                        .allMatch(place -> word(values.serial.get(i), place)
                                                .equals(word(values.observed, place))));
    }

    /** A number that the writes change, unless it is seen on its way from one value to the next, as progress is. */
    private boolean isMovedNumber(Places.Place place) {
        Set<String> possible = words(serial, place);
        String seen = word(observed, place);
        boolean between = !possible.contains(seen)
                && possible.stream().anyMatch(word -> difference(seen, word) > 0)
                && possible.stream().anyMatch(word -> difference(seen, word) < 0);
        return possible.size() > 1
                && possible.stream().allMatch(word -> number(word).isPresent())
                && !between;
    }

    private Stream<Places.Place> differing(Map<Places.Place, String> run) {
        return Stream.concat(observed.keySet().stream(), run.keySet().stream())
                .distinct()
                .filter(place -> !word(run, place).equals(word(observed, place)));
    }

    private Harm against(Map<Places.Place, String> run) {
        return differing(run)
                .map(place -> weigh(place, word(run, place)))
                .max(Comparator.naturalOrder())
                .orElse(Harm.NONE);
    }

    private Harm weigh(Places.Place place, String expected) {
        String seen = word(observed, place);
        if (!Markers.in(seen).equals(Markers.in(expected))) {
            return Harm.WRONG_VALUE;
        }
        // A history of format 1 has no partial runs.
        if (runs.partial.isEmpty() && !runs.acknowledgedWrites().isEmpty()) {
            return Observation.isFile(place.item()) && everyWriteIsMarked && difference(seen, expected) < 0
                    ? Harm.SHORT_COUNT
                    : Harm.WRONG_VALUE;
        }
        SerialValues values = serialValues(place, expected);
        if (values.possible().contains(seen)) {
            return values.field() == SerialValues.Field.NUMBERS ? Harm.GAP : Harm.BOOKKEEPING;
        }
        // With every write there, a word that leaving one out would change may be an age, such as "just now".
        if (everyWriteIsMarked
                && !runs.acknowledgedWrites().isEmpty()
                && (number(seen).isEmpty() || number(expected).isEmpty())) {
            return Harm.BOOKKEEPING;
        }
        Harm harm = values.type().judge(seen, values);
        // Where nothing else shows the writes, the count is all that is left of them.
        return harm == Harm.SHORT_COUNT && !everyWriteIsMarked && !savedAlike() ? Harm.MISSING_EFFECT : harm;
    }

    private SerialValues serialValues(Places.Place place, String expected) {
        SerialValues.Field field = fields.getOrDefault(place.field(), SerialValues.Field.WORDS);
        Set<String> possible = words(serial, place);
        // Records that nothing tells apart are only numbered, so leaving one out moves the others.
        boolean onlyNumbered = field == SerialValues.Field.NUMBERS
                && Stream.concat(Stream.of(observed), partial.stream())
                        .anyMatch(run -> Places.hasLookalike(place, run.keySet()));
        Set<String> withoutOne = words(onlyNumbered ? List.of() : partial, place);
        withoutOne.removeAll(possible);
        return new SerialValues(expected, possible, withoutOne, field);
    }

    /** One may have overwritten another, as it does serially. */
    private static boolean everyWriteIsMarked(SerialRuns runs) {
        Set<String> present = runs.observed.markers(runs::isStored);
        List<Set<String>> own = runs.acknowledgedWrites().stream()
                .map(runs.scenario::ownMarkers)
                .toList();
        long shown = own.stream()
                .filter(markers -> !Collections.disjoint(markers, present))
                .count();
        // Beside a call of its tool that brings a value, one with none of its own has only written a value that was
        // there.
        boolean oneTool =
                runs.acknowledgedWrites().stream().map(Call::tool).distinct().count() == 1;
        return shown == own.size()
                || everyWriteIsCounted(runs)
                || (shown > 0
                        && (own.stream().noneMatch(Set::isEmpty) || oneTool)
                        && runs.serial.stream()
                                .anyMatch(run -> run.markers(runs::isStored).equals(present)));
    }

    /** A write that repeats a marker shows in how often that occurs. */
    private static boolean everyWriteIsCounted(SerialRuns runs) {
        Function<Observation, List<Integer>> counts = run -> runs.observed.items().keySet().stream()
                .filter(item -> runs.isStored(item) && !runs.isLog(item))
                .flatMap(item -> runs.acknowledgedWrites().stream()
                        .flatMap(write -> Markers.in(write.params()).stream())
                        .map(marker -> run.occurrences(item, marker)))
                .toList();
        List<Integer> seen = counts.apply(runs.observed);
        return !runs.partial.isEmpty()
                && runs.serial.stream().map(counts).anyMatch(seen::equals)
                && runs.partial.stream().map(counts).noneMatch(seen::equals);
    }

    /** Equal writes leave no markers of their own. A count of them that is no part of the saved record is a revision. */
    private boolean savedAlike() {
        Set<String> saved = runs.observed.markers(runs::isDataFile);
        return !runs.agreeing(View.UNORDERED, runs::isDataFile).isEmpty()
                && runs.acknowledgedWrites().stream()
                        .allMatch(write -> !Collections.disjoint(saved, Markers.in(write.params())))
                && runs.partial.stream()
                        .allMatch(run -> runs.differences(
                                        run, View.UNORDERED, item -> runs.isDataFile(item) && !runs.isLog(item))
                                .isEmpty());
    }

    private boolean duplicated() {
        return observed.keySet().stream()
                .filter(place -> !Markers.in(place.record()).isEmpty())
                .collect(Collectors.groupingBy(place -> List.of(place.field(), word(observed, place))))
                .values()
                .stream()
                .anyMatch(same -> same.size() > 1
                        && number(word(observed, same.get(0))).isPresent()
                        && eachCouldHaveIt(same)
                        && serial.stream()
                                .allMatch(run -> run.keySet().containsAll(same)
                                        && same.stream()
                                                        .map(run::get)
                                                        .distinct()
                                                        .count()
                                                == same.size()));
    }

    /** Records that nothing tells apart are numbered by their order, so what one gets serially the others could get. */
    private boolean eachCouldHaveIt(List<Places.Place> same) {
        Predicate<Places.Place> serially = place -> words(serial, place).contains(word(observed, place));
        return same.stream().anyMatch(serially)
                && same.stream().allMatch(serially.or(place -> Places.hasLookalike(place, Set.copyOf(same))));
    }

    private static String word(Map<Places.Place, String> run, Places.Place place) {
        return run.getOrDefault(place, SerialValues.ABSENT);
    }

    private static Set<String> words(List<Map<Places.Place, String>> runs, Places.Place place) {
        return runs.stream().map(run -> word(run, place)).collect(Collectors.toCollection(HashSet::new));
    }
}
