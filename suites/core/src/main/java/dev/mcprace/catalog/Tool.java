package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;

/** An entry of {@code tools/list}. */
public record Tool(JsonNode json) {
    public String name() {
        return json.path("name").asText();
    }

    public JsonNode inputSchema() {
        return json.path("inputSchema");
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
}
