package dev.mcprace.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import java.util.Optional;

/** One JSON-RPC message, valid or not. It is classified by its members before anyone looks at its id. */
public record Message(JsonNode json) {
    public static final int METHOD_NOT_FOUND = -32601;
    public static final int INTERNAL_ERROR = -32603;

    public static Message request(RequestId id, String method, JsonNode params) {
        return new Message(Json.object()
                .put("jsonrpc", "2.0")
                .<ObjectNode>set("id", id.json())
                .put("method", method)
                .set("params", params));
    }

    public static Message notification(String method, JsonNode params) {
        return new Message(Json.object("jsonrpc", "2.0", "method", method, "params", params));
    }

    public static Message success(RequestId id, JsonNode result) {
        return new Message(Json.object("jsonrpc", "2.0", "id", id.json(), "result", result));
    }

    public static Message failure(RequestId id, int code, String text) {
        return new Message(
                Json.object("jsonrpc", "2.0", "id", id.json(), "error", Json.object("code", code, "message", text)));
    }

    public boolean isRequest() {
        return json.has("method") && json.hasNonNull("id");
    }

    public boolean isNotification() {
        return json.has("method") && !json.hasNonNull("id");
    }

    public boolean isResponse() {
        return !json.has("method") && (json.has("result") || json.has("error") || json.has("id"));
    }

    public boolean isError() {
        return json.hasNonNull("error");
    }

    public boolean hasId() {
        return json.hasNonNull("id");
    }

    public RequestId id() {
        return RequestId.of(hasId() ? json.path("id") : NullNode.getInstance());
    }

    public String method() {
        return json.path("method").asText("");
    }

    public JsonNode params() {
        return json.path("params");
    }

    public JsonNode result() {
        return json.path("result");
    }

    public JsonNode error() {
        return json.path("error");
    }

    /** The result or the error. */
    public JsonNode outcome() {
        return isError() ? error() : result();
    }

    /** Why this is no JSON-RPC message, if it is none. */
    public Optional<String> defect() {
        if (!json.isObject()) {
            return Optional.of("it is not a JSON object");
        }
        if (!"2.0".equals(json.path("jsonrpc").textValue())) {
            return Optional.of("it lacks \"jsonrpc\":\"2.0\"");
        }
        if (json.has("method")) {
            if (!json.path("method").isTextual()) {
                return Optional.of("its method is not a string");
            }
            return hasId() && !id().wellTyped()
                    ? Optional.of("its id is neither a string nor an integer")
                    : Optional.empty();
        }
        if (json.has("result") == json.has("error")) {
            return Optional.of("a response needs exactly one of result and error");
        }
        if (json.has("error")) {
            boolean complete = error().path("code").isIntegralNumber()
                    && error().path("message").isTextual();
            return complete ? Optional.empty() : Optional.of("its error lacks an integer code or a message");
        }
        if (!hasId()) {
            return Optional.of("it is a result with no id");
        }
        return result().isObject() ? Optional.empty() : Optional.of("its result is not an object");
    }
}
