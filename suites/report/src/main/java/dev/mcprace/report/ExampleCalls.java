package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Calls as a user would write them under {@code examples} in {@code mcprace.yaml}. */
final class ExampleCalls {
    private ExampleCalls() {}

    /** A template, after the calls that it needs. */
    static List<ObjectNode> of(CallTemplate template) {
        Planner planner = new Planner(0, Revision.V2025_11_25).sharing(1);
        Call call = planner.call(template);
        return of(Stream.concat(planner.setUp().stream(), Stream.of(call)).toList(), "");
    }

    /** The names of the calls and of their markers begin with the prefix, so that several lists fit into one file. */
    static List<ObjectNode> of(List<Call> calls, String prefix) {
        List<String> markers = calls.stream()
                .flatMap(call -> Markers.in(call.params()).stream())
                .distinct()
                .toList();
        Set<String> named = calls.stream()
                .flatMap(call -> call.references().values().stream())
                .map(Call.Reference::call)
                .collect(Collectors.toSet());
        return calls.stream()
                .map(call -> {
                    JsonNode params = Json.mapLeaves(call.params(), (pointer, value) -> {
                        Call.Reference reference = call.references().get(pointer);
                        return reference != null
                                ? Json.tree("{" + prefix + reference.call() + ReplyValues.written(reference.selector())
                                        + "}")
                                : Json.mapText(
                                        value,
                                        text -> Markers.PATTERN
                                                .matcher(text)
                                                .replaceAll(marker -> "{marker:" + prefix + "m"
                                                        + (markers.indexOf(marker.group()
                                                                        .toLowerCase(Locale.ROOT))
                                                                + 1) + "}"));
                    });
                    ObjectNode item = Json.object("tool", params.path("name"), "arguments", params.path("arguments"));
                    return named.contains(call.label()) ? item.put("as", prefix + call.label()) : item;
                })
                .toList();
    }
}
