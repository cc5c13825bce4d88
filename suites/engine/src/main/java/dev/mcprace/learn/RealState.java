package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Text;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Keeps writes on state that is not ours to throw away to the things that this run created. */
public final class RealState {
    private RealState() {}

    /** A call with no marker could clear everything, and a made-up number could be someone's id. */
    static boolean touchesOnlyOurs(CallTemplate draft, Map<String, List<JsonNode>> given) {
        Set<String> allowed = new HashSet<>(draft.sources().keySet());
        // A value for one tool is the user's word for it. One for any tool may only say where something is created.
        Links.arguments(draft).forEach((pointer, value) -> {
            String field = Field.at(pointer).name();
            if (given.getOrDefault(draft.called().name() + "." + field, List.of())
                            .contains(value)
                    || (given.getOrDefault(field, List.of()).contains(value)
                            && draft.called().creates()
                            && draft.bringsMarker())) {
                allowed.add(pointer);
            }
        });
        return draft.sources().values().stream()
                        .allMatch(source -> source.template().solo().writes())
                && namesOnlyOurs(Links.arguments(draft), allowed);
    }

    /** The same for a stored scenario, which may have been made for state that could be thrown away. */
    public static boolean touchesOnlyOurs(Scenario scenario) {
        List<Call> writes =
                scenario.calls().stream().filter(call -> call.solo().writes()).toList();
        Set<String> labels = writes.stream().map(Call::label).collect(Collectors.toSet());
        return writes.stream()
                .filter(call -> call.connection() != Call.OPERATIONS)
                .allMatch(call -> call.references().values().stream()
                                .allMatch(reference -> labels.contains(reference.call()))
                        && namesOnlyOurs(
                                Links.arguments(CallTemplate.draft(call.method(), call.params(), Map.of(), true)),
                                call.references().keySet()));
    }

    private static boolean namesOnlyOurs(Map<String, JsonNode> arguments, Set<String> fromOurWrites) {
        Predicate<Map.Entry<String, JsonNode>> ours = argument -> fromOurWrites.contains(argument.getKey())
                || !Markers.in(argument.getValue()).isEmpty();
        return arguments.entrySet().stream().anyMatch(ours)
                && arguments.entrySet().stream()
                        .allMatch(
                                ours.or(argument -> !Field.at(argument.getKey()).isKey()));
    }

    /** Whether a value in a write's reply names what that write created, and not some other record that it lists. */
    static boolean minted(String selector, Message reply, Set<String> markers) {
        JsonNode payload = reply.payload();
        if (selector.contains("#")) {
            return ReplyValues.of(reply).size() == 1 && !payload.toString().matches("(?i).*\\b(total|count|now)\\b.*");
        }
        if (!Text.words(Field.at(selector).name()).contains("id")) {
            return false;
        }
        JsonNode record = payload.at(selector.substring(0, Math.max(0, selector.lastIndexOf('/'))));
        boolean onlyId = ReplyValues.of(reply).keySet().stream()
                        .filter(other -> Text.words(Field.at(other).name()).contains("id"))
                        .count()
                == 1;
        return (onlyId && !selector.matches(".*/\\d+(/.*)?"))
                || (Field.at(selector).name().equalsIgnoreCase("id")
                        && record.valueStream()
                                .anyMatch(value ->
                                        value.isTextual() && !Collections.disjoint(Markers.in(value), markers)));
    }
}
