package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.wire.Envelope;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a server said of itself in one revision: its greeting and all pages of its lists.
 *
 * @param toolCursors those that led to the further pages of its tools
 */
public record Catalog(
        JsonNode greeting,
        List<Tool> tools,
        List<String> toolCursors,
        List<JsonNode> resources,
        List<JsonNode> templates,
        List<JsonNode> prompts) {
    public JsonNode capabilities() {
        return greeting.path("capabilities");
    }

    public String serverName() {
        JsonNode info = greeting.has("serverInfo")
                ? greeting.path("serverInfo")
                : greeting.path("_meta").path(Envelope.META + "serverInfo");
        return (info.path("name").asText("unnamed server") + " "
                        + info.path("version").asText(""))
                .strip();
    }

    public Optional<Tool> tool(String name) {
        return tools.stream().filter(tool -> tool.name().equals(name)).findFirst();
    }

    /** The list methods that the server's capabilities promise. */
    public List<String> listMethods() {
        return Stream.of("tools", "resources", "prompts")
                .filter(capabilities()::has)
                .map(kind -> kind + "/list")
                .toList();
    }
}
