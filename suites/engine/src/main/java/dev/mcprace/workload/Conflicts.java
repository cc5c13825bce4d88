package dev.mcprace.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Actions;
import dev.mcprace.generate.Arguments;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes writes contend. Calls that are merely accepted rarely do: keys must collide while payloads differ in length. */
final class Conflicts {
    private Conflicts() {}

    /** The call with some of the rival's values in place of its own new ones: its likely keys, or else any one field. */
    static Call collide(Planner planner, CallTemplate template, Call call, Call rival) {
        return collide(planner, template, call, rival, planner.chance(0.6) ? 0 : planner.between(0, 59));
    }

    /** Names only suggest which field says what is meant, so after the likely keys each field has its turn. */
    static Call collide(Planner planner, CallTemplate template, Call call, Call rival, long turn) {
        List<String> shared = free(call.params(), template).stream()
                .filter(pointer -> !Actions.chosenAt(rival.params(), pointer)
                        && rival.params().at(pointer).getNodeType()
                                == call.params().at(pointer).getNodeType())
                .toList();
        List<String> marked = shared.stream()
                .filter(pointer -> !Markers.in(call.params().at(pointer)).isEmpty())
                .toList();
        List<String> likely = shared.stream().filter(template.keys()::contains).toList();
        List<List<String>> choices = Stream.concat(
                        Stream.of(likely), marked.stream().map(List::of))
                .filter(choice -> !choice.isEmpty() || marked.isEmpty())
                .distinct()
                .toList();
        List<String> keys = choices.get((int) (turn % choices.size()));
        return change(
                call,
                shared,
                (pointer, own) -> planner.chance(keys.contains(pointer) ? 1 : 0.1)
                        ? rival.params().at(pointer)
                        : own);
    }

    /** With two arguments of one kind swapped, as b to a is to a to b. Locks that are taken in the order given then cross. */
    static Call mirror(CallTemplate template, Call call, ServerModel model) {
        Map<String, List<String>> byKind = new LinkedHashMap<>();
        Json.leaves(call.params()).forEach((pointer, own) -> {
            CallTemplate.Source source = template.sources().get(pointer);
            // Made-up texts name nothing, and the values of two choices are of one kind if they are written alike.
            if (pointer.startsWith("/arguments/")
                    && !Actions.chosenAt(call.params(), pointer)
                    && (source != null || (own.isTextual() && Markers.in(own).isEmpty()))) {
                String kind = source == null
                        ? own.asText().replaceAll("\\p{L}+", "a")
                        : source.template().key() + source.selector();
                byKind.computeIfAbsent(kind.replaceAll("\\d+", "0"), key -> new ArrayList<>())
                        .add(pointer);
            }
        });
        return byKind.values().stream()
                .filter(pointers -> pointers.size() == 2)
                .findFirst()
                .map(pair -> swapped(call, pair))
                .filter(mirrored -> Arguments.valid(
                        model.inputSchema(call.params()), mirrored.params().path("arguments")))
                .orElse(call);
    }

    private static Call swapped(Call call, List<String> pair) {
        UnaryOperator<String> other = pointer -> pair.contains(pointer) ? pair.get(1 - pair.indexOf(pointer)) : pointer;
        Map<String, Call.Reference> references = new LinkedHashMap<>();
        call.references().forEach((pointer, reference) -> references.put(other.apply(pointer), reference));
        ObjectNode params = change(call, pair, (pointer, own) -> call.params().at(other.apply(pointer)))
                .params();
        return new Call(call.label(), call.connection(), call.id(), call.method(), params, references, call.solo());
    }

    /** A short write over a long one leaves the long one's tail, which equal lengths would hide. */
    static Call lengthen(Planner planner, CallTemplate template, Call call, ServerModel model) {
        Call longer = change(
                call,
                free(call.params(), template),
                (pointer, own) -> own.isTextual()
                                && Markers.PATTERN.matcher(own.asText()).matches()
                                && !own.asText().startsWith("ZQ")
                                && planner.chance(0.8)
                        ? TextNode.valueOf(own.asText() + "w".repeat(planner.between(3, 24)))
                        : own);
        return Arguments.valid(model.inputSchema(call.params()), longer.params().path("arguments")) ? longer : call;
    }

    /** Whether two of its calls differ in a value of their own. Only then can they be made to share one. */
    static boolean drawsAValue(CallTemplate template) {
        return template.slot() != null
                || free(template.params(), template).stream()
                        .anyMatch(pointer -> Planner.renews(template.params().at(pointer)));
    }

    /** The arguments that come from no other call. */
    static List<String> free(JsonNode params, CallTemplate template) {
        return Json.leaves(params).keySet().stream()
                .filter(pointer -> pointer.startsWith("/arguments/")
                        && !Actions.chosenAt(params, pointer)
                        && !template.sources().containsKey(pointer))
                .toList();
    }

    private static Call change(Call call, List<String> pointers, BiFunction<String, JsonNode, JsonNode> change) {
        return call.withParams((ObjectNode) Json.mapLeaves(
                call.params(), (pointer, own) -> pointers.contains(pointer) ? change.apply(pointer, own) : own));
    }
}
