package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.world.TargetSpec;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Makes one guess from another. Each is empty unless the tool's schema accepts it. */
final class Drafts {
    private Drafts() {}

    static Optional<CallTemplate> with(CallTemplate base, Tool tool, String pointer, JsonNode value) {
        Map<String, CallTemplate.Source> others = new LinkedHashMap<>(base.sources());
        others.remove(pointer);
        return of(base, tool, Json.mapLeaves(base.params(), (at, leaf) -> at.equals(pointer) ? value : leaf), others);
    }

    static Optional<CallTemplate> of(
            CallTemplate base, Tool tool, JsonNode params, Map<String, CallTemplate.Source> sources) {
        return Optional.of(CallTemplate.draft(
                        base.method(), (ObjectNode) params, sources, base.solo().writes()))
                .filter(draft ->
                        !copiesIntoItself(draft) && Arguments.valid(tool.inputSchema(), params.path("arguments")));
    }

    /** A copy of the whole folder to a place inside it may never end. */
    private static boolean copiesIntoItself(CallTemplate draft) {
        Map<String, JsonNode> arguments = Links.arguments(draft);
        return arguments.entrySet().stream()
                        .anyMatch(argument -> argument.getValue().asText().equals(TargetSpec.DIR)
                                && Field.at(argument.getKey()).isSource())
                && arguments.values().stream().anyMatch(value -> value.asText().startsWith(TargetSpec.DIR + "/"));
    }
}
