package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Json;
import dev.mcprace.compare.Noise.View;
import dev.mcprace.compare.Observation;
import dev.mcprace.compare.Places;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** The writes' replies are not those of a serial run, though the state may be. That is an error only where it can harm. */
final class WriteReplies {
    private WriteReplies() {}

    static Optional<Suspicion> harm(SerialRuns runs, StateDiff diff) {
        List<String> writes = Call.labels(runs.acknowledgedWrites());
        Observation sameState = runs.serial.stream()
                .filter(run -> run.order().containsAll(writes))
                .min(Comparator.comparingInt(run ->
                        runs.differences(run, View.UNORDERED, runs::isStored).size()))
                .orElseThrow();
        List<String> odd = runs.differences(sameState, View.UNORDERED, writes::contains);
        boolean harmful = !odd.isEmpty()
                && (bothWon(runs, sameState, writes, odd)
                        || deliveredTwice(runs, writes)
                        || (alike(runs) && identifies(runs, sameState, writes, odd)));
        return Optional.of(odd)
                .filter(calls -> harmful)
                .map(calls -> diff.suspect(
                        Rule.DUPLICATE, diff.writes() + " both got what serially only one of them gets.", calls));
    }

    /** Serially, one of them is turned away and changes nothing. Two callers who both removed a thing have what they asked for. */
    private static boolean bothWon(SerialRuns runs, Observation sameState, List<String> writes, List<String> odd) {
        // The first write of an order has lost to nobody, whatever its reply is taken for.
        boolean oneLoses = runs.serial.stream()
                .allMatch(run ->
                        run.order().stream().filter(writes::contains).skip(1).anyMatch(run.failed()::contains));
        boolean changesNothing = runs.partial.isEmpty()
                || runs.partial.stream()
                        .anyMatch(run -> odd.stream()
                                        .anyMatch(call -> !run.order().contains(call)
                                                && sameState.failed().contains(call))
                                && runs.differences(
                                                run,
                                                sameState,
                                                View.UNORDERED,
                                                item -> runs.isStored(item) && !runs.isLog(item))
                                        .isEmpty());
        return oneLoses
                && changesNothing
                && !removes(runs, sameState, odd)
                && !removesASample(runs, sameState)
                && (!onlyRepeatsWork(runs, sameState) || spentAnAmountTwice(runs, sameState));
    }

    /** Whether a stored number is short by an amount that the writes were given. A count of repeated work only rises. */
    private static boolean spentAnAmountTwice(SerialRuns runs, Observation run) {
        Set<Double> amounts = runs.acknowledgedWrites().stream()
                .flatMap(write -> Json.leaves(write.params().path("arguments")).values().stream())
                .filter(JsonNode::isNumber)
                .map(amount -> Math.abs(amount.asDouble()))
                // A count of cache hits is short by one.
                .filter(amount -> amount > 1)
                .collect(Collectors.toSet());
        Map<Places.Place, String> serial = Places.of(runs.noise.apply(run, View.MASKED));
        return Places.of(runs.noise.apply(runs.observed, View.MASKED)).entrySet().stream()
                .filter(place -> runs.isStored(place.getKey().item())
                        && !runs.isLog(place.getKey().item()))
                .anyMatch(place -> amounts.contains(signed(run, place.getKey(), serial.getOrDefault(place.getKey(), ""))
                        - signed(runs.observed, place.getKey(), place.getValue())));
    }

    /** A word of a sentence has lost its sign. Not a number unless the word is one. */
    private static double signed(Observation run, Places.Place place, String word) {
        return SerialValues.number(word).orElse(Double.NaN)
                * (run.item(place.item()).toString().contains("-" + word) ? -1 : 1);
    }

    /**
     * Whether equal calls have both done what needs doing only once, such as to fill a cache. Serially the second then finds
     * it done: it is not flagged as a failure, and no flag of its reply is turned off. Calls that name a thing of the set-up
     * may have used it up, as with a token, unless their replies have the same words too.
     */
    private static boolean onlyRepeatsWork(SerialRuns runs, Observation run) {
        List<Call> writes = runs.acknowledgedWrites();
        Call one = writes.get(0);
        Map<Boolean, List<JsonNode>> replies = Call.labels(writes).stream()
                .collect(Collectors.partitioningBy(
                        run.failed()::contains, Collectors.mapping(run::item, Collectors.toList())));
        boolean namesAThing =
                !one.references().isEmpty() || !Markers.in(one.params()).isEmpty();
        return writes.stream()
                        .allMatch(write -> write.params().equals(one.params())
                                && write.references().equals(one.references())
                                && !run.flagged(write.label()))
                && replies.getOrDefault(false, List.of()).stream()
                        .allMatch(first -> replies.getOrDefault(true, List.of()).stream()
                                .allMatch(second -> !ReplyForms.turnsOffAFlag(first, second)
                                        && (!namesAThing || ReplyForms.sameWords(first, second))));
    }

    /** Whether something of the set-up is gone from the store, and was handed to nobody. */
    private static boolean removes(SerialRuns runs, Observation run, List<String> odd) {
        Set<String> left = run.markers(item ->
                runs.isStored(item) && !runs.isLog(item) && !run.failed().contains(item));
        Set<String> made = Step.calls(runs.scenario.setUp()).stream()
                .flatMap(call -> call.givenMarkers().stream())
                .collect(Collectors.toSet());
        Set<String> contested = runs.burst.stream()
                .filter(call -> odd.contains(call.label()))
                .map(Call::tool)
                .collect(Collectors.toSet());
        List<Call> writes = runs.acknowledgedWrites().stream()
                .filter(write -> contested.contains(write.tool()))
                .toList();
        return !left.containsAll(made)
                && writes.stream()
                        .allMatch(write -> (!write.references().isEmpty()
                                        || !Collections.disjoint(made, Markers.in(write.params())))
                                && Collections.disjoint(runs.scenario.ownMarkers(write), left));
    }

    /** Whether a sample file or folder that they all name is gone, and they made nothing in its place. */
    private static boolean removesASample(SerialRuns runs, Observation run) {
        return runs.acknowledgedWrites().stream()
                .allMatch(write -> Markers.in(write.params()).isEmpty()
                        && Samples.namedIn(write.params()).stream()
                                .anyMatch(sample -> run.items().keySet().stream()
                                        .noneMatch(item -> Observation.isFile(item) && item.contains(sample))));
    }

    /** Two callers were handed the same thing, and what serially goes to the second has gone to nobody. */
    private static boolean deliveredTwice(SerialRuns runs, List<String> writes) {
        Set<String> anywhere =
                runs.observed.markers(item -> writes.contains(item) || (runs.isStored(item) && !runs.isLog(item)));
        Set<String> sent = runs.burst.stream()
                .flatMap(call -> Markers.in(call.params()).stream())
                .collect(Collectors.toSet());
        return runs.serial.stream()
                        .allMatch(run -> run.markers(writes::contains).stream()
                                .anyMatch(marker -> !anywhere.contains(marker) && !sent.contains(marker)))
                && runs.observed.markers(writes::contains).stream()
                        .anyMatch(marker -> !sent.contains(marker)
                                && writes.stream()
                                                .filter(write -> runs.observed
                                                        .markers(write::equals)
                                                        .contains(marker))
                                                .count()
                                        > 1
                                && runs.serial.stream()
                                        .allMatch(run -> writes.stream()
                                                        .filter(write -> run.markers(write::equals)
                                                                .contains(marker))
                                                        .count()
                                                < 2));
    }

    /**
     * Whether a value that two callers share says which is whose. A total that is read back after the lock is released
     * repeats too, but a read shows it as well, and no record is stored under it.
     */
    private static boolean identifies(SerialRuns runs, Observation sameState, List<String> writes, List<String> odd) {
        Map<Places.Place, String> serial = Places.of(runs.noise.apply(sameState, View.MASKED));
        Map<Places.Place, String> observed = Places.of(runs.noise.apply(runs.observed, View.MASKED));
        // A read after a restart says nothing of what was held in memory.
        boolean onlyInReplies = !runs.scenario.observation().contains(new Step.Restart())
                && runs.observed.markers(runs::isStored).isEmpty()
                && runs.partial.stream()
                        .allMatch(run -> runs.differences(run, sameState, View.UNORDERED, runs::isFinalRead)
                                .isEmpty());
        return runs.burst.stream()
                .filter(call -> odd.contains(call.label()) && Collections.disjoint(sameState.failed(), writes))
                .anyMatch(call -> serial.entrySet().stream()
                        .filter(reply -> reply.getKey().item().equals(call.label())
                                && !reply.getValue().equals(observed.get(reply.getKey())))
                        .filter(reply -> Markers.in(reply.getValue()).isEmpty()
                                && reply.getValue().chars().anyMatch(Character::isDigit))
                        .anyMatch(reply -> (onlyInReplies
                                        && !mayBeACount(reply.getKey(), observed, serial, sameState, writes, runs))
                                || serial.entrySet().stream()
                                        .anyMatch(stored -> runs.isStored(
                                                        stored.getKey().item())
                                                && stored.getValue().equals(reply.getValue())
                                                && !Collections.disjoint(
                                                        Markers.in(
                                                                stored.getKey().record()),
                                                        runs.scenario.ownMarkers(call))
                                                && (!reply.getValue().chars().allMatch(Character::isDigit)
                                                        || lastField(stored.getKey())
                                                                .equals(lastField(reply.getKey()))))));
    }

    /**
     * A plain number may be a total or a revision, unless it is all that the calls are about and both got the first one's.
     * Where the second of two equal calls gets zero, it counts the work that was left to do.
     */
    private static boolean mayBeACount(
            Places.Place place,
            Map<Places.Place, String> observed,
            Map<Places.Place, String> serial,
            Observation run,
            List<String> writes,
            SerialRuns runs) {
        String first = run.order().stream().filter(writes::contains).findFirst().orElseThrow();
        String seen = observed.getOrDefault(place, "");
        boolean nothingLeft = "0".equals(serial.get(place))
                && runs.acknowledgedWrites().stream()
                                .map(Call::params)
                                .distinct()
                                .count()
                        == 1;
        return seen.matches("-?[\\d.]*")
                && (nothingLeft
                        || runs.burst.stream()
                                .anyMatch(call -> !Markers.in(call.params()).isEmpty())
                        || !seen.equals(serial.get(new Places.Place(first, place.record(), place.path()))));
    }

    private static String lastField(Places.Place place) {
        return place.path().substring(place.path().lastIndexOf('/') + 1);
    }

    /** Two writes replied alike, markers apart, where serially they never do: the same counter value, say. */
    static boolean alike(SerialRuns runs) {
        List<String> writes = Call.labels(runs.acknowledgedWrites());
        ToLongFunction<Observation> kinds = run -> {
            Map<String, JsonNode> items = runs.noise.apply(run, View.UNORDERED);
            return writes.stream()
                    .map(label ->
                            Markers.blanked(String.valueOf(items.get(label))).replaceAll("\\*\\w+", "*"))
                    .distinct()
                    .count();
        };
        return runs.serial.stream().allMatch(run -> kinds.applyAsLong(run) > kinds.applyAsLong(runs.observed));
    }
}
