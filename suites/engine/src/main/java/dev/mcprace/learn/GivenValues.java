package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Schemas;
import dev.mcprace.catalog.Tool;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps track of the user's {@code values}, so that none goes unused without a word. */
final class GivenValues {
    private final LearningOptions brief;
    private final Catalog catalog;
    private final Set<String> unused;

    GivenValues(LearningOptions brief, Catalog catalog) {
        this.brief = brief;
        this.catalog = catalog;
        this.unused = new LinkedHashSet<>(brief.hints().values().keySet());
    }

    void note(Scenario scenario) {
        unused.removeIf(key -> scenario.calls().stream().anyMatch(call -> holds(call, key)));
    }

    private boolean holds(Call call, String key) {
        return call.params().path("arguments").findValues(field(key, call.subject())).stream()
                .flatMap(value -> Stream.concat(Stream.of(value), Json.elements(value)))
                .anyMatch(pool(key)::contains);
    }

    private List<JsonNode> pool(String key) {
        return brief.hints().values().getOrDefault(key, List.of());
    }

    private static String field(String key, String tool) {
        return key.startsWith(tool + ".") ? key.substring(tool.length() + 1) : key;
    }

    Stream<String> unused() {
        return unused.stream().map(key -> "The values for '" + key + "' were not used: " + reason(key));
    }

    private String reason(String key) {
        List<Tool> taking = catalog.tools().stream()
                .filter(tool -> tool.inputSchema().findValues("properties").stream()
                        .anyMatch(fields -> fields.has(field(key, tool.name()))))
                .toList();
        Optional<Tool> callable = taking.stream()
                .filter(tool -> brief.policy().objection(tool).isEmpty())
                .findFirst();
        if (taking.isEmpty()) {
            return "no tool has that field."
                    + Text.suggestion(
                            key,
                            catalog.tools().stream()
                                    .flatMap(tool -> tool.inputSchema()
                                            .path("properties")
                                            .propertyStream()
                                            .flatMap(field ->
                                                    Stream.of(field.getKey(), tool.name() + "." + field.getKey())))
                                    .toList());
        }
        if (callable.isEmpty()) {
            return "no tool that has that field may be called.";
        }
        Tool tool = callable.get();
        JsonNode schema = tool.inputSchema().path("properties").path(field(key, tool.name()));
        if (schema.isObject()
                && pool(key).stream()
                        .noneMatch(value -> Schemas.validate(schema, value)
                                .orElse(List.of())
                                .isEmpty())) {
            return "the schema of " + tool.name() + " accepts none of them.";
        }
        return brief.policy().realState() && brief.policy().writes(tool)
                ? "the call could change a record that this run did not create. To allow that, give each such field as '"
                        + tool.name() + ".FIELD'."
                : "no call to " + tool.name() + " could be made with them.";
    }
}
