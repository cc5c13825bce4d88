package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tools' definitions, and the shapes of their replies when called alone. A finding keeps its share for replay. */
public record Profiles(Map<String, JsonNode> tools, Map<String, Set<JsonNode>> shapes, Hints hints) {
    private static final int MOST_SHAPES = 40;

    public static Profiles of(List<Tool> tools) {
        Map<String, JsonNode> byName = new LinkedHashMap<>();
        tools.forEach(tool -> byName.put(tool.name(), tool.json()));
        return new Profiles(byName, new LinkedHashMap<>(), Hints.NONE);
    }

    public Profiles with(Hints given) {
        return new Profiles(tools, shapes, given);
    }

    /** Names one tool or action of a tool, prompt or resource. */
    public static String key(String method, JsonNode params) {
        JsonNode name = params.has("name") ? params.path("name") : params.path("uri");
        String action = Actions.of(params);
        return name.asText("").isEmpty()
                ? method
                : Markers.blanked(method + " " + name.asText() + (action.isEmpty() ? "" : " " + action));
    }

    private static String key(Message request) {
        return key(request.method(), request.params());
    }

    /** A tool with no fields if the request calls none that is listed. */
    public Tool toolOf(Message request) {
        JsonNode tool = request.method().equals("tools/call")
                ? tools.get(request.params().path("name").asText())
                : null;
        return new Tool(tool == null ? MissingNode.getInstance() : tool);
    }

    /** Only for replies to calls that overlapped no other. */
    public void learn(Message request, Message reply) {
        Shapes.of(reply).ifPresent(shape -> {
            Set<JsonNode> known = shapes.computeIfAbsent(key(request), key -> new LinkedHashSet<>());
            if (known.size() < MOST_SHAPES) {
                known.add(shape);
            }
        });
    }

    public boolean knowsShapeOf(Message request) {
        return shapes.containsKey(key(request));
    }

    public boolean fits(Message request, JsonNode shape) {
        return shapes.getOrDefault(key(request), Set.of()).stream().anyMatch(known -> Shapes.compatible(known, shape));
    }

    public Profiles restrictedTo(Set<String> keys) {
        Map<String, JsonNode> someTools = new LinkedHashMap<>(tools);
        someTools
                .keySet()
                .removeIf(name -> keys.stream().noneMatch(key -> (key + " ").startsWith("tools/call " + name + " ")));
        Map<String, Set<JsonNode>> someShapes = new LinkedHashMap<>(shapes);
        someShapes.keySet().retainAll(keys);
        return new Profiles(someTools, someShapes, hints);
    }
}
