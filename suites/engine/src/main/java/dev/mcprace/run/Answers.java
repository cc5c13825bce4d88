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

/** What we say when a server asks for sampling, elicitation or roots. Each answer carries a marker. */
final class Answers {
    private final boolean repeats;
    private final Map<String, Integer> timesAsked = new HashMap<>();

    /** @param repeats whether the same question gets the same answer. A server may store it, and then the order of asking must not show */
    Answers(boolean repeats) {
        this.repeats = repeats;
    }

    /** Each run of a scenario answers alike. */
    Optional<JsonNode> to(String method, JsonNode params, @Nullable String root) {
        String question = method + Markers.in(params);
        int nth = repeats ? 1 : timesAsked.merge(question, 1, Integer::sum);
        String marker = Markers.next(new Random(new SplittableRandom((question + nth).hashCode()).nextLong()));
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
