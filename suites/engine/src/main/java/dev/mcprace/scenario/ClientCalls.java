package dev.mcprace.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.wire.Markers;
import java.util.List;
import java.util.Random;

/** The calls of a scenario in which we play the server. */
public final class ClientCalls {
    public static final String TOOL = "echo";
    public static final String CLOSE = "close";
    public static final String UNKNOWN_METHOD = "mcprace/unknown";
    public static final String SAMPLING = "sampling/createMessage";

    private ClientCalls() {}

    /** A caller's call, whose result is to hold its marker. */
    public static Call echo(String label, Random random) {
        return Call.plain(
                label,
                Call.CALLERS,
                "tools/call",
                Json.object("name", TOOL, "arguments", Json.object("text", Markers.next(random))));
    }

    /** A driver's callback waits for {@code delayMs} and echoes the text. */
    public static ObjectNode sampling(String text, long delayMillis) {
        return Json.object(
                "messages",
                List.of(Json.object("role", "user", "content", Json.object("type", "text", "text", text))),
                "maxTokens",
                20,
                "metadata",
                Json.object("delayMs", delayMillis));
    }
}
