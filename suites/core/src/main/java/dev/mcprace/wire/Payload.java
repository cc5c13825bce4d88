package dev.mcprace.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a caller would read in a reply, without the protocol's wrapping. */
public final class Payload {
    // The escapes are the Chinese and Japanese words for an error and a failure.
    private static final Pattern FAILURE = Pattern.compile(
            "^\\W*(error|failed|failure|invalid|unknown|cannot|can't|could not|couldn't|unable|exception|refused|denied|no such)\\b"
                    + "|\\b(not found|does not exist|doesn't exist|already exists|access denied|permission denied|is not valid|error:)|\\u932F\\u8AA4|\\u9519\\u8BEF|\\u5931[\\u6557\\u8D25]",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern BUSY = Pattern.compile(
            "\\b(busy|try again|retry|too many|rate.?limit\\w*|in progress|please wait|already running|is locked|locked by|overloaded|unavailable|conflict\\w*|concurrent\\w*)\\b",
            Pattern.CASE_INSENSITIVE);
    private static final int LONGEST_COMPLAINT = 400;

    // Several questions are asked of one reply in a row, and JSON inside text is costly to parse each time.
    private static final ThreadLocal<Map.Entry<JsonNode, JsonNode>> LAST = new ThreadLocal<>();

    private Payload() {}

    /** The text blocks of a tool result as values, JSON inside text included; any other outcome as it is. */
    @SuppressWarnings("ReferenceEquality") // the same reply, not an equal one
    public static JsonNode of(Message reply) {
        Map.Entry<JsonNode, JsonNode> last = LAST.get();
        if (last == null || last.getKey() != reply.json()) {
            last = Map.entry(reply.json(), unwrapped(reply));
            LAST.set(last);
        }
        return last.getValue();
    }

    private static JsonNode unwrapped(Message reply) {
        JsonNode content = reply.result().path("content");
        if (!content.isArray()) {
            if (!reply.outcome().isObject()) {
                return reply.outcome();
            }
            ObjectNode outcome = reply.outcome().deepCopy();
            return outcome.remove(List.of("_meta", "resultType", "ttlMs", "cacheScope"));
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

    /** Many tools report a failure as a success, so this reads the words too. */
    public static boolean failed(Message reply) {
        if (flaggedAsError(reply)) {
            return true;
        }
        if (!reply.result().has("content")) {
            return false;
        }
        JsonNode payload = of(reply);
        if (payload.isTextual()) {
            return payload.asText().length() < LONGEST_COMPLAINT
                    && FAILURE.matcher(payload.asText()).find();
        }
        // A tool that works on several things gives a verdict for each.
        return saysFailed(payload)
                || (!payload.isEmpty()
                        && payload.valueStream().allMatch(part -> part.has("result") && saysFailed(part)));
    }

    private static boolean saysFailed(JsonNode record) {
        JsonNode error = record.path("error");
        return (error.isTextual() && !error.asText().isEmpty())
                || (error.isObject() && !error.isEmpty())
                || error.asBoolean()
                || Stream.of("success", "ok")
                        .anyMatch(flag -> record.path(flag).isBoolean()
                                && !record.path(flag).asBoolean())
                || Stream.of("status", "result")
                        .anyMatch(verdict -> record.path(verdict).asText().matches("(?i)error|failed|failure"));
    }

    public static boolean saysCancelled(Message reply) {
        return flaggedAsError(reply) && describe(reply).matches("(?is).*(cancel|abort).*");
    }

    public static boolean saysAbsent(Message reply) {
        return Text.clip(describe(reply), LONGEST_COMPLAINT)
                .matches("(?is).*(not found|no such|does not exist|doesn't exist).*");
    }

    /** Whether the reply says "not now". No error code exists for that. */
    public static boolean busy(Message reply) {
        return busy(describe(reply));
    }

    public static boolean busy(String text) {
        return text.length() < LONGEST_COMPLAINT && BUSY.matcher(text).find();
    }
}
