package dev.mcprace.world;

import dev.mcprace.base.Json;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Message;
import java.util.Map;

/** An operation from {@code mcprace.yaml}, ready to be performed. */
public sealed interface ExternalCall {
    record Command(String line) implements ExternalCall {}

    record HttpRequest(String method, String url, String body, Map<String, String> headers) implements ExternalCall {}

    /** How an operation is recorded: as the reply to a tool call. */
    static Frame reply(Message request, boolean succeeded, String text) {
        return Frame.of(Message.success(
                request.id(),
                Json.object("content", Json.array(Json.object("type", "text", "text", text)), "isError", !succeeded)));
    }
}
