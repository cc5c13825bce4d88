package dev.mcprace.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.history.Exchange;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Payload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user has told us about a server's replies.
 *
 * @param masks field names, or regular expressions for text, that are left out of comparisons
 * @param unordered names of fields whose arrays have no order; {@code *} for all
 * @param busy regular expressions for a reply that refuses and has no effect
 * @param failed regular expressions for a failure that is sent as a success
 * @param settleMillis how long a write may rightly take to show
 * @param shared whether two processes must be able to share one folder
 * @param values by field name, or by {@code tool.field}: arguments to choose from
 * @param perSession by tool: whether what it sets belongs to one session, or to all
 */
public record Hints(
        List<String> masks,
        List<String> unordered,
        List<String> busy,
        List<String> failed,
        long settleMillis,
        boolean shared,
        Map<String, List<JsonNode>> values,
        @Nullable ModelMapping model,
        @Nullable Map<String, Boolean> perSession) {

    public static final Hints NONE =
            new Hints(List.of(), List.of(), List.of(), List.of(), 0, false, Map.of(), null, null);
    public static final String MASKED = "<masked>";

    private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

    /** With the patterns of both. */
    public Hints plus(Hints more) {
        BinaryOperator<List<String>> both = (one, other) ->
                Stream.concat(one.stream(), other.stream()).distinct().toList();
        return new Hints(
                both.apply(masks, more.masks),
                both.apply(unordered, more.unordered),
                both.apply(busy, more.busy),
                both.apply(failed, more.failed),
                settleMillis,
                shared,
                values,
                model,
                perSession);
    }

    public Hints sharing() {
        return new Hints(masks, unordered, busy, failed, settleMillis, true, values, model, perSession);
    }

    /** Empty if the user has not said. */
    public Optional<Boolean> setsPerSession(String tool) {
        return Optional.ofNullable(perSession).map(declared -> declared.get(tool));
    }

    public boolean isBusy(Message reply) {
        return matches(busy, reply);
    }

    /** Whether the call was refused in a way that the user or HTTP says is normal. */
    public boolean isBusy(Exchange call) {
        return call.notNow() || call.reply().map(this::isBusy).orElseGet(() -> isBusy(call.describe()));
    }

    public boolean isBusy(String text) {
        return busy.stream().anyMatch(pattern -> compiled(pattern).matcher(text).find());
    }

    /** By the protocol's own mark, or by the user's word. */
    public boolean isFailure(Message reply) {
        return Payload.flaggedAsError(reply) || matches(failed, reply) || matches(busy, reply);
    }

    private static boolean matches(List<String> patterns, Message reply) {
        if (patterns.isEmpty()) {
            return false;
        }
        JsonNode payload = reply.payload();
        List<String> texts = List.of(
                payload.isTextual() ? payload.asText() : payload.toString(),
                reply.error().path("message").asText(""));
        return patterns.stream()
                .map(Hints::compiled)
                .anyMatch(pattern -> texts.stream()
                        .anyMatch(
                                text -> !text.isEmpty() && pattern.matcher(text).find()));
    }

    private static Pattern compiled(String pattern) {
        return COMPILED.computeIfAbsent(pattern, Pattern::compile);
    }

    /** The value less what {@code masks} names. Markers stay. */
    public JsonNode masked(JsonNode value) {
        if (masks.isEmpty()) {
            return value;
        }
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.forEachEntry((name, field) -> copy.set(
                    maskedText(name),
                    masks.contains(name) && Markers.in(field).isEmpty() ? TextNode.valueOf(MASKED) : masked(field)));
            return copy;
        }
        if (value.isArray()) {
            return Json.array(value.valueStream().map(this::masked).toArray());
        }
        String text = maskedText(value.asText());
        return text.equals(value.asText()) ? value : TextNode.valueOf(text);
    }

    public String maskedText(String text) {
        String masked = text;
        for (String mask : masks) {
            masked = mask.matches("[\\w-]+") ? masked : Markers.replaceBeside(compiled(mask), masked, MASKED);
        }
        return masked;
    }
}
