package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import dev.mcprace.base.Text;
import dev.mcprace.wire.Markers;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Many servers put several operations into one tool, chosen by a field. Each is then treated as a tool of its own. */
public final class Actions {
    private static final List<String> FIELDS = List.of("action", "operation", "op");
    private static final Pattern ACTION_IN_LABEL = Pattern.compile(" \\(.*\\)$");

    private Actions() {}

    /** The tool of such a call, narrowed to its action. */
    public static Tool called(JsonNode listed, JsonNode params) {
        return new Tool(listed, of(params));
    }

    /** Whether this argument says which action it is, and so must not be changed. */
    public static boolean chosenAt(JsonNode params, String pointer) {
        return FIELDS.stream().anyMatch(field -> pointer.equals("/arguments/" + field))
                || !Sql.verb(params.at(pointer)).isEmpty();
    }

    /** The action that a call asks for; empty if none. */
    public static String of(JsonNode params) {
        JsonNode arguments = params.path("arguments");
        for (String field : FIELDS) {
            if (arguments.path(field).isTextual()
                    && Markers.in(arguments.path(field)).isEmpty()) {
                return arguments.path(field).asText();
            }
        }
        for (JsonNode argument : arguments) {
            String verb = Sql.verb(argument);
            if (!verb.isEmpty()) {
                return verb;
            }
        }
        return "";
    }

    /** What reports call the tool, or the method, of such a call. */
    public static String label(String subject, JsonNode params) {
        String action = of(params);
        return action.isEmpty() ? subject : subject + " (" + action + ")";
    }

    /** The tool once for each action that its schema or its description lists, or else whole. */
    static List<Tool> split(Tool listed) {
        Tool tool = Prose.moved(listed);
        for (String field : FIELDS) {
            JsonNode property = tool.inputSchema().path("properties").path(field);
            JsonNode defined = property.path("$ref").asText().startsWith("#/")
                    ? tool.inputSchema().at(property.path("$ref").asText().substring(1))
                    : property;
            List<String> actions = defined.has("enum")
                    ? Json.elements(defined.path("enum"))
                            .filter(JsonNode::isTextual)
                            .map(JsonNode::asText)
                            .toList()
                    : Text.examples(
                            property.path("type").asText().equals("string")
                                    ? property.path("description").asText("")
                                    : "");
            if (actions.size() > 1) {
                return split(tool, field, actions);
            }
        }
        return List.of(tool);
    }

    /** The tool once for each of these values of the field. */
    public static List<Tool> split(Tool tool, String field, List<String> actions) {
        // Its list of actions is not copied once for each of them.
        Tool open = only(tool, field, "");
        return actions.stream()
                .filter(Policy::mayReuse)
                .limit(Limit.TOOLS.get())
                .map(action -> only(open, field, action).requiring(Prose.fieldsOf(tool, action)))
                .toList();
    }

    private static Tool only(Tool tool, String field, String action) {
        JsonNode json = tool.requiring(List.of(field)).json();
        json.withObject("/inputSchema/properties").set(field, Json.object("const", action));
        return new Tool(json, action);
    }

    /** The tool of a label, without its action. */
    public static String toolOf(String label) {
        return ACTION_IN_LABEL.matcher(label).replaceFirst("");
    }

    /** Tests a label. The name of a tool stands for all of its actions. */
    public static Predicate<String> among(Set<String> namesOrLabels) {
        return label -> namesOrLabels.contains(label) || namesOrLabels.contains(toolOf(label));
    }
}
