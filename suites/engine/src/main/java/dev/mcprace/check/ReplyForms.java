package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The ways in which a reply under overlap can show, with no word understood, that its call was turned away. */
record ReplyForms(Observation observed, List<Observation> serial) {
    private static final Pattern LETTERS = Pattern.compile("\\p{L}{2,}");

    /** Whether a read shows nothing that was stored, and has a field that it has in no serial run in place of one that it has in all. */
    boolean hasOtherFields(Call read) {
        JsonNode reply = observed.item(read.label());
        List<JsonNode> replies =
                serial.stream().map(run -> run.item(read.label())).toList();
        return !replies.isEmpty()
                && Markers.in(reply).isEmpty()
                && reply.propertyStream()
                        .anyMatch(field -> replies.stream().noneMatch(other -> other.has(field.getKey())))
                && replies.get(0)
                        .propertyStream()
                        .anyMatch(field -> !reply.has(field.getKey())
                                && replies.stream().allMatch(other -> other.has(field.getKey())));
    }

    /** Whether its reply has a flag that is the other way in every serial run. */
    boolean hasNewFlag(Call write) {
        List<JsonNode> replies = serial.stream()
                .filter(run -> run.order().contains(write.label()))
                .map(run -> run.item(write.label()))
                .toList();
        return replies.size() > 1
                && observed.item(write.label())
                        .propertyStream()
                        .anyMatch(field -> field.getValue().isBoolean()
                                && replies.stream()
                                        .allMatch(reply -> reply.path(field.getKey())
                                                .equals(Json.tree(
                                                        !field.getValue().asBoolean()))));
    }

    /** Whether it works with the same words in every serial run, and now has none of them. */
    boolean hasOtherWords(Call write) {
        Function<Observation, Set<String>> words = run -> words(run.item(write.label()));
        List<Set<String>> usual = serial.stream()
                .filter(run -> run.order().contains(write.label()))
                .map(words)
                .toList();
        return usual.size() > 1
                && serial.stream().noneMatch(run -> run.failed().contains(write.label()))
                && Set.copyOf(usual).size() == 1
                && !usual.get(0).isEmpty()
                && Collections.disjoint(usual.get(0), words.apply(observed));
    }

    /** Whether a flag that is on in one reply is not in the other. */
    static boolean turnsOffAFlag(JsonNode one, JsonNode other) {
        return Json.leaves(one).entrySet().stream()
                .anyMatch(leaf -> leaf.getValue().booleanValue()
                        && !other.at(leaf.getKey()).booleanValue());
    }

    /** Whether they differ only in numbers, flags and markers, and in where their words stand. */
    static boolean sameWords(JsonNode one, JsonNode other) {
        UnaryOperator<JsonNode> flagless =
                reply -> Json.mapLeaves(reply, (at, leaf) -> leaf.isBoolean() ? Json.tree(0) : leaf);
        return words(flagless.apply(one)).equals(words(flagless.apply(other)));
    }

    private static Set<String> words(JsonNode reply) {
        return LETTERS.matcher(Markers.blanked(reply.toString()))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }
}
