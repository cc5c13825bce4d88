package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Finds the final reads that asked for something else than they do in the serial runs, and so cannot be compared. */
record StrayReads(Scenario scenario, Observation observed, List<Observation> serial, Noise noise) {
    /** Adds them to the calls that are excused already. */
    void addTo(Set<String> excused) {
        // A read that took its id from an excused call, or from a text in changing order, asked for something else.
        scenario.reads().stream()
                .filter(read -> read.references().values().stream()
                        .anyMatch(reference -> excused.contains(reference.call())
                                || pointsElsewhere(reference)
                                || isNewNumber(reference)))
                .forEach(read -> excused.add(read.label()));
        // So did one that asks by number, if the writes were given numbers that they get in no serial run.
        if (scenario.burst().stream()
                .anyMatch(call -> call.solo().writes() && !excused.contains(call.label()) && hasNewNumbers(call))) {
            scenario.reads().stream()
                    .filter(read -> read.references().values().stream().allMatch(this::isNoId)
                            && read.params().path("arguments").valueStream().anyMatch(JsonNode::isNumber))
                    .forEach(read -> excused.add(read.label()));
        }
    }

    /** Whether a word that is taken from a text by its place is another one in the serial runs. */
    private boolean pointsElsewhere(Call.Reference reference) {
        return reference.selector().contains("#") && (reordered(reference.call()) || hasOtherIds(reference.call()));
    }

    /**
     * Numbers that a reply has together in no serial run may include a count of calls in flight or of records, which was
     * only taken for an id.
     */
    private boolean isNewNumber(Call.Reference reference) {
        if (!isNumber(reference)) {
            return false;
        }
        List<String> numbers = scenario.reads().stream()
                .flatMap(read -> read.references().values().stream())
                .filter(other -> other.call().equals(reference.call()) && isNumber(other))
                .map(Call.Reference::selector)
                .toList();
        Function<Observation, List<JsonNode>> values = run -> numbers.stream()
                .map(selector -> valueAt(run.item(reference.call()), selector))
                .toList();
        return serial.stream().map(values).noneMatch(values.apply(observed)::equals);
    }

    private boolean isNumber(Call.Reference reference) {
        JsonNode seen = valueAt(observed.item(reference.call()), reference.selector());
        return seen.isNumber()
                || (reference.selector().contains("#") && seen.asText().matches("\\d+"));
    }

    /** The words of a text cannot be counted once an id or a time in it has been replaced by its shape. */
    private static JsonNode valueAt(JsonNode reply, String selector) {
        if (selector.contains("#")) {
            return reply.toString().contains("<")
                    ? MissingNode.getInstance()
                    : ReplyValues.of(reply).getOrDefault(selector, MissingNode.getInstance());
        }
        return selector.startsWith("/") ? reply.at(selector) : MissingNode.getInstance();
    }

    /** A write that stores nothing new has no id to give, so its number may be a count of tries. */
    private boolean isNoId(Call.Reference reference) {
        return scenario.burst().stream()
                .anyMatch(call -> call.label().equals(reference.call())
                        && scenario.ownMarkers(call).isEmpty()
                        && hasNewNumbers(call));
    }

    private boolean hasNewNumbers(Call write) {
        BiFunction<Observation, Call, String> digits = (run, call) -> Markers.blanked(
                        String.valueOf(noise.apply(run, Noise.View.MASKED).get(call.label())))
                .replaceAll("\\D+", " ");
        return serial.stream()
                .noneMatch(run -> scenario.burst().stream()
                        .anyMatch(call -> digits.apply(run, call).equals(digits.apply(observed, write))));
    }

    /** An id in a text is found by its digits, and a random one may happen to have none. */
    private boolean hasOtherIds(String item) {
        return serial.stream().anyMatch(run -> idsIn(run, item) != idsIn(observed, item));
    }

    static long idsIn(Observation run, String item) {
        return Noise.WORD
                .matcher(Markers.blanked(run.item(item).asText()))
                .results()
                .filter(word -> word.group().chars().anyMatch(Character::isDigit))
                .count();
    }

    private boolean reordered(String item) {
        Set<String> seen = Markers.in(observed.item(item));
        return serial.stream()
                .map(run -> Markers.in(run.item(item)))
                .anyMatch(theirs -> theirs.equals(seen) && !List.copyOf(theirs).equals(List.copyOf(seen)));
    }
}
