package dev.mcprace.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One JSON-RPC message, valid or not. It is classified by its members before anyone looks at its id. */
public final class Message {
    public static final int METHOD_NOT_FOUND = -32601;
    public static final int INTERNAL_ERROR = -32603;

    private final JsonNode json;
    private final JsonNode id;
    private final JsonNode method;
    private final JsonNode params;
    private final JsonNode result;
    private final JsonNode error;
    private volatile @Nullable JsonNode payload;

    public Message(JsonNode json) {
        this.json = json;
        this.id = json.path("id");
        this.method = json.path("method");
        this.params = json.path("params");
        this.result = json.path("result");
        this.error = json.path("error");
    }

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

    public JsonNode json() {
        return json;
    }

    public boolean isRequest() {
        return !method.isMissingNode() && hasId();
    }

    public boolean isNotification() {
        return !method.isMissingNode() && !hasId();
    }

    public boolean isResponse() {
        return method.isMissingNode() && !(result.isMissingNode() && error.isMissingNode() && id.isMissingNode());
    }

    public boolean isError() {
        return !error.isMissingNode() && !error.isNull();
    }

    public boolean hasId() {
        return !id.isMissingNode() && !id.isNull();
    }

    public RequestId id() {
        return RequestId.of(hasId() ? id : NullNode.getInstance());
    }

    public String method() {
        return method.asText("");
    }

    public JsonNode params() {
        return params;
    }

    public JsonNode result() {
        return result;
    }

    public JsonNode error() {
        return error;
    }

    /** The result or the error. */
    public JsonNode body() {
        return isError() ? error() : result();
    }

    /** What a caller would read in it. JSON inside text is parsed once. */
    public JsonNode payload() {
        JsonNode known = payload;
        if (known == null) {
            known = Payload.of(this);
            payload = known;
        }
        return known;
    }

    /** Whether, as the reply to that request, it only stands in for the result: a request for input, or a task's handle. */
    public boolean interim(Message request) {
        return !result.path("resultType").asText("complete").equals("complete")
                || request.params().has("task");
    }

    /** Why this is no JSON-RPC message, if it is none. */
    public Optional<String> defect() {
        if (!json.isObject()) {
            return Optional.of("it is not a JSON object");
        }
        if (!"2.0".equals(json.path("jsonrpc").textValue())) {
            return Optional.of("it lacks \"jsonrpc\":\"2.0\"");
        }
        if (!method.isMissingNode()) {
            if (!method.isTextual()) {
                return Optional.of("its method is not a string");
            }
            return hasId() && !id().wellTyped()
                    ? Optional.of("its id is neither a string nor an integer")
                    : Optional.empty();
        }
        if (result.isMissingNode() == error.isMissingNode()) {
            return Optional.of("a response needs exactly one of result and error");
        }
        if (!error.isMissingNode()) {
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
