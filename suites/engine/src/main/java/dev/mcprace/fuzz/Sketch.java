package dev.mcprace.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Actions;
import dev.mcprace.generate.Arguments;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A scenario taken apart for mutation: calls made one at a time, which the planner holds, and then a burst. */
final class Sketch {
    private static final int MOST_CALLS = 100;

    final Planner planner;
    final List<Call> burst = new ArrayList<>();
    private final ServerModel model;

    Sketch(Planner planner, ServerModel model) {
        this.planner = planner;
        this.model = model;
        planner.sharing(0.9);
    }

    /** Adds a scenario's calls after those that are there, with new labels and markers. Its last phase is the burst. */
    void append(Scenario scenario) {
        serialize();
        Scenario fresh = scenario.salted(planner.random().nextLong());
        Map<String, String> labels = new HashMap<>();
        for (List<Call> phase : fresh.phases()) {
            serialize();
            for (Call call : phase) {
                labels.put(call.label(), planner.label());
                burst.add(call.relabelled(label -> labels.getOrDefault(label, ""))
                        .withParams(call.params().deepCopy().without("_meta"))
                        .withId(null)
                        .on(0));
            }
        }
    }

    /** Makes the burst part of the set-up. */
    void serialize() {
        burst.forEach(call -> planner.adopt(templatesOf(call).get(0), call));
        burst.clear();
    }

    List<CallTemplate> templatesOf(Call call) {
        String key = Profiles.key(call.method(), call.params());
        return model.where(template -> template.key().equals(key));
    }

    List<Call> calls() {
        return Stream.concat(planner.setUp().stream(), burst.stream()).toList();
    }

    boolean hasRoom() {
        List<Call> calls = calls();
        return calls.size() < MOST_CALLS
                && calls.stream().mapToLong(call -> call.solo().millis()).sum() < 1500;
    }

    /** A call that names what the latest call with a key names. */
    Call callOnSameKey(CallTemplate template) {
        List<Call> earlier = calls();
        Call call = planner.call(template);
        for (int i = earlier.size() - 1; i >= 0; i--) {
            Map<String, JsonNode> theirs = keys(earlier.get(i));
            if (!theirs.isEmpty()) {
                Map<String, JsonNode> own = keys(call);
                own.keySet().removeAll(template.sources().keySet());
                return changed(
                        call,
                        (pointer, leaf) -> !own.containsKey(pointer)
                                ? leaf
                                : theirs.getOrDefault(
                                        pointer,
                                        pointer.equals(own.keySet().iterator().next())
                                                ? planner.oneOf(List.copyOf(theirs.values()))
                                                : leaf));
            }
        }
        return call;
    }

    /** The arguments that hold a marker: its likely keys, if there are any. */
    private Map<String, JsonNode> keys(Call call) {
        Map<String, JsonNode> marked = Json.leaves(call.params());
        marked.entrySet()
                .removeIf(leaf -> !leaf.getKey().startsWith("/arguments/")
                        || Markers.in(leaf.getValue()).isEmpty());
        Set<String> keys = templatesOf(call).get(0).keys();
        if (!Collections.disjoint(marked.keySet(), keys)) {
            marked.keySet().retainAll(keys);
        }
        return marked;
    }

    /** Numbers stay as they are: the solo time is known only for those. */
    Call withOtherChoices(Call call) {
        JsonNode schema = model.inputSchema(call.params());
        return changed(call, (pointer, leaf) -> {
            List<JsonNode> choices = Json.elements(
                            schema.at(pointer.replaceFirst("^/arguments", "/properties") + "/enum"))
                    .filter(JsonNode::isTextual)
                    .toList();
            return !choices.isEmpty() && !Actions.chosenAt(call.params(), pointer)
                    ? planner.oneOf(choices)
                    : leaf.isBoolean() && planner.chance(0.5) ? Json.tree(!leaf.booleanValue()) : leaf;
        });
    }

    private Call changed(Call call, BiFunction<String, JsonNode, JsonNode> change) {
        ObjectNode params = (ObjectNode) Json.mapLeaves(call.params(), change);
        return Arguments.valid(model.inputSchema(call.params()), params.path("arguments"))
                ? call.withParams(params)
                : call;
    }
}
