package dev.mcprace.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Event;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Cue;
import dev.mcprace.target.RealInstance;
import dev.mcprace.transport.Valve;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.LineFramer;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Speaks the driver's JSON lines, and records each operation as a request and what the caller got as its reply. */
final class Driver {
    /** Long enough that only the deadlines which a scenario sets ever pass. */
    private static final long NO_DEADLINE_MILLIS = 120_000;

    private final RealInstance instance;
    private final Set<Long> open = ConcurrentHashMap.newKeySet();
    private CompletableFuture<Boolean> written = CompletableFuture.completedFuture(true);
    private volatile @Nullable String complaint;
    private long refs;

    Driver(RealInstance instance) {
        this.instance = instance;
        Threads.start(this::read);
    }

    /** Hands over all the operations in one write, so that the driver starts them together. */
    void send(List<Call> calls) {
        StringBuilder lines = new StringBuilder();
        for (Call call : calls) {
            long ref = ++refs;
            open.add(ref);
            Frame frame = Frame.of(Message.request(RequestId.of(ref), call.method(), call.params()));
            instance.recorder().record(at -> new Event.Sent(at, Call.CALLERS, 0, List.of(call.label()), frame));
            lines.append(Json.object("ref", ref).<JsonNode>setAll(operation(call)))
                    .append('\n');
        }
        CompletableFuture<Boolean> earlier = written;
        written = Threads.supply(() -> earlier.join() && write(lines.toString()));
    }

    private static ObjectNode operation(Call call) {
        ObjectNode params = call.params();
        if (!call.callsTool()) {
            return params.deepCopy().put("op", call.method().equals("tools/list") ? "tools" : call.method());
        }
        ObjectNode arguments = params.path("arguments").deepCopy();
        if (params.has(Cue.PADDING)) {
            arguments.put(Cue.PADDING, "w".repeat(params.path(Cue.PADDING).asInt()));
        }
        return Json.object(
                "op",
                "call",
                "tool",
                params.path("name"),
                "arguments",
                arguments,
                "timeoutMs",
                params.path(Cue.TIMEOUT).asLong(NO_DEADLINE_MILLIS));
    }

    private boolean write(String lines) {
        try {
            instance.child().stdin().write(lines.getBytes(UTF_8));
            instance.child().stdin().flush();
            return true;
        } catch (IOException driverHasGone) {
            return false;
        }
    }

    private void read() {
        try {
            new Valve().pump(instance.child().stdout(), new LineFramer(this::accept)::feed);
            complain("closed its stdout");
        } catch (IOException e) {
            complain("could not be read: " + SetupException.reason(e));
        }
    }

    private void accept(Frame frame) {
        JsonNode line = frame.json();
        long ref = line.path("ref").asLong(-1);
        RequestId id = RequestId.of(ref);
        if (line.hasNonNull("progress") && ref >= 0) {
            record(Message.notification(
                    "notifications/progress", Json.object("progressToken", ref, "value", line.path("progress"))));
        } else if (!(line.has("result") || line.has("error") || line.has("unsupported")) || !open.remove(ref)) {
            complain("printed a line that answers no open operation. Send logs to stderr. The line: "
                    + Text.clip(frame.text(), 200));
        } else if (line.path("unsupported").asBoolean()) {
            record(Message.failure(id, Message.METHOD_NOT_FOUND, "the driver does not support this operation"));
        } else if (line.hasNonNull("error")) {
            JsonNode error = line.path("error");
            record(Message.failure(id, Message.INTERNAL_ERROR, error.isTextual() ? error.asText() : error.toString()));
        } else {
            JsonNode result = line.path("result");
            record(Message.success(id, result.isObject() ? result : Json.object("value", result.toString())));
        }
    }

    private void record(Message message) {
        Frame frame = Frame.of(message);
        instance.recorder().record(at -> new Event.Received(at, Call.CALLERS, 0, frame, null));
    }

    private void complain(String what) {
        if (complaint == null) {
            complaint = what;
            instance.recorder().record(at -> new Event.Ended(at, Call.CALLERS, 0, Event.Ending.BROKEN, what));
        }
    }

    /** What a driver does wrong says nothing about the client. */
    void requireSound(String during) {
        if (complaint != null && !complaint.startsWith("printed")) {
            instance.awaitExit(500);
        }
        if (complaint != null || !instance.alive()) {
            throw instance.failure(during + ", the driver "
                    + (complaint != null && (instance.alive() || complaint.startsWith("printed"))
                            ? complaint
                            : "ended"));
        }
    }
}
