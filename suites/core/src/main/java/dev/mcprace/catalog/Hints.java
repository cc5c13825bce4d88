package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Payload;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the user has told us about a server's replies, in {@code mcprace.yaml}.
 *
 * @param masks field names, or regular expressions for text, that are left out of comparisons
 * @param unordered names of fields whose arrays have no order; {@code *} for all
 * @param busy regular expressions for a reply that refuses and has no effect
 * @param failed regular expressions for a failure that is sent as a success
 * @param settleMillis how long a write may rightly take to show
 * @param shared whether two processes must be able to share one folder
 * @param values by field name, or by {@code tool.field}: arguments to choose from
 */
public record Hints(
        List<String> masks,
        List<String> unordered,
        List<String> busy,
        List<String> failed,
        long settleMillis,
        boolean shared,
        Map<String, List<JsonNode>> values,
        @Nullable ModelMapping model) {
    public static final Hints NONE = new Hints(List.of(), List.of(), List.of(), List.of(), 0, false, Map.of(), null);

    public boolean isBusy(Message reply) {
        return Payload.busy(reply) || matches(busy, reply);
    }

    public boolean isFailure(Message reply) {
        return Payload.failed(reply) || matches(failed, reply) || matches(busy, reply);
    }

    private static boolean matches(List<String> patterns, Message reply) {
        JsonNode payload = Payload.of(reply);
        return patterns.stream()
                .anyMatch(pattern -> Pattern.compile(pattern)
                        .matcher(payload.isTextual() ? payload.asText() : payload.toString())
                        .find());
    }
}
