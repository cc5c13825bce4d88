package dev.mcprace.campaign;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.generate.Arguments;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.ServerModel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists the optional fields and the choices of the writes that no race will have, since no call with them had an effect. */
final class UnreachedVariants {
    private static final int LONGEST_NOTE = 600;

    private UnreachedVariants() {}

    static Optional<String> note(ServerModel model) {
        String all = CallTemplate.byTool(model.state().provenWriters()).stream()
                .map(own -> Map.entry(
                        own.get(0).tool(), of(model.inputSchema(own.get(0).params()), own)))
                .filter(tool -> !tool.getValue().isEmpty())
                .map(tool -> tool.getKey() + " with " + String.join(", ", tool.getValue()))
                .collect(Collectors.joining("; "));
        return Optional.of(
                        "Not raced: " + Text.clip(all, LONGEST_NOTE) + ". An example in mcprace.yaml adds such a call.")
                .filter(note -> !all.isEmpty());
    }

    /** As {@code field}, or as {@code field=choice}. A field that is left out has its default. */
    static List<String> of(JsonNode schema, List<CallTemplate> calls) {
        JsonNode params = calls.get(0).params();
        return schema.path("properties")
                .propertyStream()
                .filter(field -> !Actions.chosenAt(params, Json.child("/arguments", field.getKey())))
                .flatMap(field -> {
                    String name = field.getKey();
                    List<JsonNode> given = calls.stream()
                            .map(call -> call.params().path("arguments").path(name))
                            .toList();
                    if (given.stream().allMatch(JsonNode::isMissingNode)) {
                        return Stream.of(name);
                    }
                    return Arguments.choices(schema, name).stream()
                            .filter(choice -> !given.contains(choice)
                                    && !(choice.equals(field.getValue().path("default"))
                                            && given.stream().anyMatch(JsonNode::isMissingNode)))
                            .map(choice -> name + "=" + choice.asText());
                })
                .toList();
    }
}
