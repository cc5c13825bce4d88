package dev.mcprace.learn;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Style;
import dev.mcprace.model.CallTemplate;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A server may list a schema with no fields, and check its arguments all the same. Validators then say, for each field that is
 * missing, its path and the type that they expected.
 */
record MissingFields(TriedCalls trials) {
    private static final Pattern ISSUE = Pattern.compile(
            "'expected': ?'(string|number|boolean|array|object)'[^{}]*?'path': ?\\[((?:[\\s,]|'\\w+'|0){1,200})]");

    Stream<CallTemplate> filledIn(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        ObjectNode params = draft.params().deepCopy();
        for (MatchResult issue :
                ISSUE.matcher(refusal.plain().replace('"', '\'')).results().toList()) {
            List<String> path = List.of(issue.group(2).replaceAll("['\\s]", "").split(",", -1));
            JsonPointer pointer = JsonPointer.compile("/arguments/" + String.join("/", path));
            String name = path.get(path.size() - 1);
            if (trials.mayAdd(tool, List.of(name))) {
                trials.draw(schema(name, issue.group(1)), Style.BARE)
                        .ifPresent(drawn -> put(params.at(pointer.head()), name, drawn.path(name)));
            }
        }
        return Drafts.of(draft, tool, params, draft.sources()).filter(guess -> !params.equals(draft.params())).stream();
    }

    private static JsonNode schema(String name, String type) {
        return Json.object("required", List.of(name), "properties", Json.object(name, Json.object("type", type)));
    }

    private static void put(JsonNode parent, String name, JsonNode value) {
        if (parent instanceof ObjectNode object) {
            object.set(name, value);
        } else if (parent instanceof ArrayNode array) {
            array.removeAll().add(value);
        }
    }
}
