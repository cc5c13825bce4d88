package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.world.TargetSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes one guess from another. Each is empty unless the tool's schema accepts it. */
final class Drafts {
    private Drafts() {}

    static Optional<CallTemplate> with(CallTemplate base, Tool tool, String pointer, JsonNode value) {
        Map<String, CallTemplate.Source> others = new LinkedHashMap<>(base.sources());
        others.remove(pointer);
        return of(base, tool, Json.mapLeaves(base.params(), (at, leaf) -> at.equals(pointer) ? value : leaf), others);
    }

    /** The same call with this field, whether or not it had it. */
    static Optional<CallTemplate> withField(CallTemplate base, Tool tool, String field, JsonNode value) {
        ObjectNode params = base.params().deepCopy();
        params.withObjectProperty("arguments").set(field, value);
        return with(base.withParams(params), tool, Json.child("/arguments", field), value);
    }

    /** With each value that the schema lists for this field, but for the one that is in force. */
    static Stream<CallTemplate> otherChoices(CallTemplate base, Tool tool, String field) {
        JsonNode given = base.params().path("arguments").path(field);
        JsonNode inForce = given.isMissingNode()
                ? tool.inputSchema().path("properties").path(field).path("default")
                : given;
        return Arguments.choices(tool.inputSchema(), field).stream()
                .filter(choice -> !choice.equals(inForce)
                        && Policy.mayReuse(choice.asText())
                        && !Actions.chosenAt(base.params(), Json.child("/arguments", field)))
                .flatMap(choice -> withField(base, tool, field, choice).stream());
    }

    static Optional<CallTemplate> of(
            CallTemplate base, Tool tool, JsonNode params, Map<String, CallTemplate.Source> sources) {
        return Optional.of(CallTemplate.draft(
                        base.method(), (ObjectNode) params, sources, base.solo().writes()))
                .filter(draft -> Arguments.valid(tool.inputSchema(), params.path("arguments")));
    }

    /** A copy of the whole folder to a place inside it may never end, and an archive of it doubles with each call. */
    static boolean copiesIntoItself(CallTemplate draft) {
        Map<Boolean, List<Field>> byWholeness = Links.arguments(draft).entrySet().stream()
                .filter(argument -> argument.getValue().asText().startsWith(TargetSpec.DIR))
                .collect(Collectors.partitioningBy(
                        argument -> argument.getValue().asText().equals(TargetSpec.DIR),
                        Collectors.mapping(argument -> Field.at(argument.getKey()), Collectors.toList())));
        List<Field> whole = byWholeness.getOrDefault(true, List.of());
        List<Field> inside = byWholeness.getOrDefault(false, List.of());
        return !whole.isEmpty()
                && !inside.isEmpty()
                && (whole.stream().anyMatch(Field::isSource) || inside.stream().anyMatch(Field::isDestination));
    }
}
