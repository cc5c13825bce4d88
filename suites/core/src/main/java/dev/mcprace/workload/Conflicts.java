package dev.mcprace.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import java.util.function.BiFunction;

/** Makes writes contend. Calls that are merely accepted rarely do: keys must collide while payloads differ in length. */
final class Conflicts {
    private Conflicts() {}

    /** The call with some of the rival's keys in place of its own new ones. */
    static Call collide(Planner planner, CallTemplate template, Call call, Call rival) {
        return change(call, template, (pointer, own) -> {
            JsonNode theirs = rival.params().at(pointer);
            return theirs.getNodeType() == own.getNodeType()
                            && planner.chance(Field.at(pointer).isKey() ? 0.9 : 0.1)
                    ? theirs
                    : own;
        });
    }

    /** A short write over a long one leaves the long one's tail, which equal lengths would hide. */
    static Call lengthen(Planner planner, CallTemplate template, Call call, ServerModel model) {
        Call longer = change(
                call,
                template,
                (pointer, own) -> own.isTextual()
                                && own.asText().matches(Markers.PATTERN.pattern())
                                && !Field.at(pointer).isPath()
                                && planner.chance(0.8)
                        ? TextNode.valueOf(own.asText() + "w".repeat(planner.between(3, 24)))
                        : own);
        JsonNode schema = model.endpoint()
                .catalog()
                .tool(call.subject())
                .map(Tool::inputSchema)
                .orElse(MissingNode.getInstance());
        return Arguments.valid(schema, longer.params().path("arguments")) ? longer : call;
    }

    private static Call change(Call call, CallTemplate template, BiFunction<String, JsonNode, JsonNode> change) {
        return call.withParams((ObjectNode) Json.mapLeaves(
                call.params(),
                (pointer, own) -> pointer.startsWith("/arguments/")
                                && !Actions.chosenAt(pointer)
                                && !template.sources().containsKey(pointer)
                        ? change.apply(pointer, own)
                        : own));
    }
}
