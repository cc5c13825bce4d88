package dev.mcprace.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The HTTP headers that repeat parts of a 2026-07-28 request. */
public final class MirroredHeaders {
    private static final String MARK = "x-mcp-header";
    private static final Pattern TOKEN = Pattern.compile("[!#$%&'*+.^_`|~0-9A-Za-z-]+");
    private static final Pattern PLAIN = Pattern.compile("|[!-~]([ -~]*[!-~])?");

    private MirroredHeaders() {}

    public static Map<String, String> of(Message request, JsonNode inputSchema) {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("Mcp-Method", request.method());
        String nameField = switch (request.method()) {
            case "tools/call", "prompts/get" -> "name";
            case "resources/read" -> "uri";
            default -> request.method().startsWith("tasks/") ? "taskId" : "";
        };
        if (request.params().has(nameField)) {
            headers.put("Mcp-Name", encode(request.params().path(nameField).asText()));
        }
        marks(inputSchema, "").forEach((pointer, property) -> {
            JsonNode value = request.params().path("arguments").at(pointer);
            if (value.isValueNode() && !value.isNull()) {
                headers.put("Mcp-Param-" + property.path(MARK).asText(), encode(value.asText()));
            }
        });
        return headers;
    }

    /** An HTTP client must drop a tool for which this is false. */
    public static boolean marksAreValid(JsonNode inputSchema) {
        Collection<JsonNode> marked = marks(inputSchema, "").values();
        Set<String> names = new HashSet<>();
        return marked.size() == inputSchema.findValues(MARK).size()
                && marked.stream()
                        .allMatch(property -> TOKEN.matcher(property.path(MARK).asText())
                                        .matches()
                                && names.add(property.path(MARK).asText().toLowerCase(Locale.ROOT))
                                && Set.of("string", "boolean", "integer")
                                        .contains(property.path("type").asText()));
    }

    private static Map<String, JsonNode> marks(JsonNode schema, String pointer) {
        Map<String, JsonNode> found = new LinkedHashMap<>();
        schema.path("properties").forEachEntry((name, property) -> {
            if (property.has(MARK)) {
                found.put(Json.child(pointer, name), property);
            }
            found.putAll(marks(property, Json.child(pointer, name)));
        });
        return found;
    }

    private static String encode(String value) {
        boolean plain = PLAIN.matcher(value).matches() && !(value.startsWith("=?base64?") && value.endsWith("?="));
        return plain ? value : "=?base64?" + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + "?=";
    }
}
