package dev.mcprace.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import java.util.List;

/** What a caller would read in a reply, without the protocol's wrapping. */
public final class Payload {

    private Payload() {}

    /** The text blocks of a tool result as values, JSON inside text included; any other body as it is. */
    static JsonNode of(Message reply) {
        JsonNode content = reply.result().path("content");
        if (!content.isArray()) {
            if (!reply.body().isObject()) {
                return reply.body();
            }
            ObjectNode body = reply.body().deepCopy();
            return body.remove(List.of("_meta", "resultType", "ttlMs", "cacheScope"));
        }
        if (content.isEmpty() && reply.result().has("structuredContent")) {
            return reply.result().path("structuredContent");
        }
        JsonNode structured = reply.result().path("structuredContent");
        JsonNode sentence = content.size() == 1 ? block(content.path(0)) : MissingNode.getInstance();
        // The text is usually a copy of the structured result, but may be only a caption for it.
        if (structured.isObject()
                && sentence.isTextual()
                && !flaggedAsError(reply)
                && structured.valueStream().noneMatch(value -> value.asText().equals(sentence.asText()))) {
            return Json.object().<ObjectNode>setAll((ObjectNode) structured).set("(text)", sentence);
        }
        ArrayNode blocks = Json.array(Json.elements(content).map(Payload::block).toArray());
        return blocks.size() == 1 ? blocks.path(0) : blocks;
    }

    private static JsonNode block(JsonNode block) {
        if (!block.path("text").isTextual()) {
            return block;
        }
        JsonNode embedded = Json.embedded(block.path("text").asText());
        return embedded.isMissingNode() ? block.path("text") : embedded;
    }

    public static String describe(Message reply) {
        JsonNode payload = reply.isError() ? reply.error().path("message") : of(reply);
        return (flaggedAsError(reply) ? "error " : "") + payload;
    }

    public static boolean flaggedAsError(Message reply) {
        return reply.isError() || reply.result().path("isError").asBoolean();
    }
}
