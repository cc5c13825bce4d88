package dev.mcprace.learn;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The requests besides tool calls that are safe on any server. */
final class ProtocolCalls {
    private static final int MOST_OF_A_KIND = 8;

    private ProtocolCalls() {}

    static List<CallTemplate> drafts(Endpoint endpoint, String probeMethod, Random random) {
        Catalog catalog = endpoint.catalog();
        List<CallTemplate> drafts = new ArrayList<>();
        BiConsumer<String, ObjectNode> add =
                (method, params) -> drafts.add(CallTemplate.draft(method, params, Map.of(), false));
        add.accept(endpoint.revision().stateless() ? "server/discover" : probeMethod, Json.object());
        catalog.listMethods().forEach(method -> add.accept(method, Json.object()));
        // A tool that a write adds most likely shows on the last page.
        catalog.toolCursors().stream()
                .reduce((earlier, later) -> later)
                .ifPresent(cursor -> add.accept("tools/list", Json.object("cursor", cursor)));
        // The error for an unknown tool usually names it, which makes a marker that needs no real tool.
        if (catalog.capabilities().has("tools")) {
            add.accept("tools/call", Json.object("name", Markers.next(random), "arguments", Json.object()));
        }
        Stream<String> listed = catalog.resources().stream()
                .map(resource -> resource.path("uri").asText());
        Stream<String> templated = catalog.templates().stream()
                .map(template -> template.path("uriTemplate").asText().replaceAll("\\{[?&#][^}]*}", ""))
                .flatMap(template ->
                        Stream.of(Markers.next(random), "1").map(value -> template.replaceAll("\\{[^}]*}", value)));
        Stream.of(listed, templated)
                .flatMap(uris -> uris.filter(Policy::mayRead).distinct().limit(MOST_OF_A_KIND))
                .forEach(uri -> add.accept("resources/read", Json.object("uri", uri)));
        catalog.prompts().forEach(prompt -> {
            ObjectNode arguments = Json.object();
            prompt.path("arguments")
                    .forEach(argument -> arguments.put(argument.path("name").asText(), Markers.next(random)));
            add.accept("prompts/get", Json.object("name", prompt.path("name"), "arguments", arguments));
        });
        return drafts;
    }
}
