package dev.mcprace.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Style;
import dev.mcprace.wire.Markers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What we say when a server asks for sampling, elicitation or roots. Each answer carries a marker of its own. */
final class Answers {
    private final Map<String, Integer> timesAsked = new HashMap<>();

    /** A server may store an answer, so each run of a scenario gives the same one to the same question. */
    Optional<JsonNode> to(String method, JsonNode params, @Nullable String root) {
        String question = method + Markers.in(params);
        String marker = Markers.next(new Random(
                new SplittableRandom((question + timesAsked.merge(question, 1, Integer::sum)).hashCode()).nextLong()));
        return Optional.ofNullable(
                switch (method) {
                    case "ping" -> Json.object();
                    case "sampling/createMessage" ->
                        Json.object(
                                "role",
                                "assistant",
                                "content",
                                Json.object("type", "text", "text", marker),
                                "model",
                                "mcprace",
                                "stopReason",
                                "endTurn");
                    case "elicitation/create" -> elicitation(params, marker);
                    case "roots/list" ->
                        root == null
                                ? null
                                : Json.object(
                                        "roots",
                                        Json.array(Json.object(
                                                "uri", Path.of(root).toUri().toString(), "name", marker)));
                    default -> null;
                });
    }

    private static JsonNode elicitation(JsonNode params, String marker) {
        // A fixed seed, so that two runs of one scenario answer alike.
        return Stream.of(Style.TEXTS, Style.BARE)
                .flatMap(style -> params.has("requestedSchema")
                        ? Arguments.draw(params.path("requestedSchema"), style, false, 1).stream()
                        : Stream.empty())
                .findFirst()
                .map(content -> Json.object(
                        "action",
                        "accept",
                        "content",
                        Json.mapText(
                                content, text -> Markers.PATTERN.matcher(text).replaceAll(marker))))
                .orElse(Json.object("action", "decline"));
    }
}
