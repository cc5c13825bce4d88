package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An entry of {@code tools/list}.
 *
 * @param action the one of its {@link Actions} to which its schema has been narrowed; empty for the whole tool
 */
public record Tool(JsonNode json, String action) {
    private static final Set<String> CREATING = Set.of("create", "new", "init", "add", "insert", "write");

    public Tool(JsonNode json) {
        this(json, "");
    }

    public String label() {
        return action.isEmpty() ? name() : name() + " (" + action + ")";
    }

    /** By its name alone. */
    public boolean creates() {
        return !Collections.disjoint(Text.words(action.isEmpty() ? name() : action), CREATING);
    }

    public Tool requiring(List<String> fields) {
        JsonNode copy = json.deepCopy();
        copy.withObject("/inputSchema")
                .set(
                        "required",
                        Json.array(Stream.concat(required().stream(), fields.stream())
                                .distinct()
                                .toArray()));
        return new Tool(copy, action);
    }

    public String name() {
        return json.path("name").asText();
    }

    public String description() {
        return json.path("description").asText("");
    }

    public JsonNode inputSchema() {
        return json.path("inputSchema");
    }

    /** The names of the arguments that its schema requires. */
    public List<String> required() {
        return Json.elements(inputSchema().path("required"))
                .map(JsonNode::asText)
                .toList();
    }

    public JsonNode outputSchema() {
        return json.path("outputSchema");
    }

    public boolean hints(String annotation) {
        return json.path("annotations").path(annotation).booleanValue();
    }

    /** {@code forbidden}, {@code optional} or {@code required}. */
    public String taskSupport() {
        return json.path("execution").path("taskSupport").asText("forbidden");
    }

    /** Whether these words, of a tool's name and action, say that it takes something away. */
    public static boolean erases(String name) {
        return !Collections.disjoint(
                Text.words(name),
                Set.of("clear", "reset", "delete", "remove", "drop", "purge", "wipe", "truncate", "erase"));
    }
}
