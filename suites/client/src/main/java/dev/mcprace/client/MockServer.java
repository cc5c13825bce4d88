package dev.mcprace.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.history.Event;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.serve.Front;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Recorder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The server that the client talks to. It answers everything at once but tool calls, which it holds for their cues. */
final class MockServer {

    static final String FLOOD_ID = "flood-";
    private static final String OURS = "~served";

    /** A request of the client, and where its reply goes. */
    record Arrival(Message request, int stream) {}

    final Front front;
    private final Recorder recorder;
    private final List<String> tools = new ArrayList<>(List.of(ClientCalls.TOOL));
    private final Map<String, String> labelByMarker = new HashMap<>();
    private final Map<String, Arrival> arrivals = new HashMap<>();
    private final Map<String, Arrival> pending = new LinkedHashMap<>();
    private final Set<String> withheld = new HashSet<>();
    private final Set<RequestId> usedIds = new HashSet<>();
    private final List<Arrival> subscriptions = new ArrayList<>();
    private boolean eager;
    private long ids = 1_000_000;
    Revision revision;
    JsonNode clientInfo = MissingNode.getInstance();
    JsonNode capabilities = MissingNode.getInstance();

    /** An older revision of the same era is spoken if the client asks for one. */
    MockServer(Transport transport, Revision newest, Recorder recorder) {
        this.recorder = recorder;
        this.revision = newest;
        this.front = Front.open(transport, (stream, frame) -> {
            if (!frame.json().path("id").asText().startsWith(FLOOD_ID)) {
                recorder.record(at -> new Event.Received(at, Call.WIRE, stream, frame, null));
            }
        });
    }

    void begin() {
        labelByMarker.clear();
        arrivals.clear();
        pending.clear();
        withheld.clear();
    }

    void expect(Call call) {
        Markers.in(call.params()).forEach(marker -> labelByMarker.put(marker, call.label()));
    }

    void react(Event event) {
        if (event instanceof Event.Received received && received.connection() == Call.WIRE) {
            received.frame().messages().stream()
                    .filter(message -> message.isRequest() && message.defect().isEmpty())
                    .forEach(request -> arrived(new Arrival(request, received.stream())));
        }
    }

    private void arrived(Arrival arrival) {
        Message request = arrival.request;
        JsonNode meta = request.params().path("_meta");
        boolean stateless =
                meta.has(Envelope.META + "protocolVersion") && !request.method().equals("initialize");
        if (revision.stateless() ? !stateless : request.method().equals("server/discover")) {
            answer(
                    arrival,
                    OURS,
                    Message.failure(
                            request.id(),
                            Message.METHOD_NOT_FOUND,
                            "Method not found; this server speaks " + revision));
            return;
        }
        if (revision.stateless()) {
            capabilities = meta.path(Envelope.META + "clientCapabilities");
            clientInfo = meta.path(Envelope.META + "clientInfo");
        }
        switch (request.method()) {
            case "tools/call" -> called(arrival);
            case "subscriptions/listen" -> subscribed(arrival);
            default ->
                answer(
                        arrival,
                        OURS,
                        resultOf(request)
                                .map(result -> success(request.id(), result))
                                .orElse(Message.failure(request.id(), Message.METHOD_NOT_FOUND, "Method not found")));
        }
    }

    private Optional<ObjectNode> resultOf(Message request) {
        ObjectNode offered = Json.object("tools", Json.object("listChanged", true));
        ObjectNode identity = Json.object("name", "mcprace", "version", Envelope.VERSION);
        return Optional.ofNullable(
                switch (request.method()) {
                    case "initialize" -> {
                        revision = Revision.find(
                                        request.params().path("protocolVersion").asText())
                                .filter(revision::atLeast)
                                .orElse(revision);
                        capabilities = request.params().path("capabilities");
                        clientInfo = request.params().path("clientInfo");
                        yield Json.object("protocolVersion", revision, "capabilities", offered, "serverInfo", identity);
                    }
                    case "server/discover" ->
                        uncached(Json.object(
                                "supportedVersions",
                                List.of(revision),
                                "capabilities",
                                offered,
                                "_meta",
                                Json.object(Envelope.META + "serverInfo", identity)));
                    case "tools/list" ->
                        uncached(Json.object(
                                "tools",
                                tools.stream()
                                        .map(name ->
                                                Json.object("name", name, "inputSchema", Json.object("type", "object")))
                                        .toList()));
                    case "ping" -> Json.object();
                    default -> null;
                });
    }

    private ObjectNode uncached(ObjectNode result) {
        return revision.stateless() ? result.put("ttlMs", 0).put("cacheScope", "private") : result;
    }

    Message success(RequestId id, ObjectNode result) {
        return Message.success(
                id, revision.stateless() && !result.has("resultType") ? result.put("resultType", "complete") : result);
    }

    Message text(RequestId id, String text) {
        return success(id, Json.object("content", List.of(Json.object("type", "text", "text", text))));
    }

    static String markerOf(Arrival arrival) {
        return Markers.in(arrival.request.params().path("arguments")).stream()
                .findFirst()
                .orElse("");
    }

    private void called(Arrival arrival) {
        String label = labelByMarker.getOrDefault(markerOf(arrival), OURS);
        arrivals.put(label, arrival);
        pending.put(label, arrival);
        if (eager || label.equals(OURS)) {
            replyPlainly(label);
        }
    }

    private void subscribed(Arrival arrival) {
        boolean wanted =
                arrival.request.params().at("/notifications/toolsListChanged").asBoolean();
        if (wanted) {
            subscriptions.add(arrival);
        }
        write(
                arrival.stream,
                OURS,
                Message.notification(
                        "notifications/subscriptions/acknowledged",
                        tagged(arrival)
                                .set("notifications", wanted ? Json.object("toolsListChanged", true) : Json.object())));
    }

    private static ObjectNode tagged(Arrival subscription) {
        return Json.object("_meta", Json.object(Envelope.META + "subscriptionId", subscription.request.id()));
    }

    /** The new tool is named after the call that brought it. */
    void changeTools(String label, Arrival cause) {
        tools.subList(1, tools.size()).clear();
        tools.add("tool_" + markerOf(cause));
        String changed = "notifications/tools/list_changed";
        if (revision.stateless()) {
            subscriptions.forEach(subscription ->
                    write(subscription.stream, label, Message.notification(changed, tagged(subscription))));
        } else {
            write(cause.stream, label, Message.notification(changed, Json.object()));
        }
    }

    /** While eager, calls are answered as they come. */
    void eager(boolean wanted) {
        eager = wanted;
        if (eager) {
            List.copyOf(pending.keySet()).forEach(this::replyPlainly);
        }
    }

    private void replyPlainly(String label) {
        if (!withheld.contains(label)) {
            take(label).ifPresent(arrival -> answer(arrival, label, text(arrival.request.id(), markerOf(arrival))));
        }
    }

    void withhold(String label) {
        withheld.add(label);
    }

    boolean withholds(String label) {
        return withheld.contains(label) && pending.containsKey(label);
    }

    /** The call, if it is unanswered; from now on it counts as answered. */
    Optional<Arrival> take(String label) {
        return Optional.ofNullable(pending.remove(label));
    }

    Optional<Arrival> pending(String label) {
        return Optional.ofNullable(pending.get(label));
    }

    Optional<Arrival> arrival(String label) {
        return Optional.ofNullable(arrivals.get(label));
    }

    /** An open call's stream if there is one, since a client need not hold any other. */
    OptionalInt streamForRequests() {
        return pending.values().stream()
                .findFirst()
                .map(arrival -> OptionalInt.of(arrival.stream))
                .orElseGet(front::standalone);
    }

    /** Sends a request of our own, unless there is no stream for it or its id has been used. */
    void ask(Call call, OptionalInt stream) {
        RequestId id = call.id() == null ? RequestId.of(++ids) : call.id();
        if (stream.isPresent() && usedIds.add(id)) {
            write(stream.getAsInt(), call.label(), Message.request(id, call.method(), call.params()));
        }
    }

    boolean hasUsed(@Nullable RequestId id) {
        return usedIds.contains(id);
    }

    private void answer(Arrival arrival, String label, Message reply) {
        write(arrival.stream, label, reply);
        front.finish(arrival.stream);
    }

    private void write(int stream, String label, Message message) {
        front.write(stream, List.of(recorded(stream, label, message)), false);
    }

    Frame recorded(int stream, String label, Message message) {
        Frame frame = Frame.of(message);
        recorder.record(at -> new Event.Sent(at, Call.WIRE, stream, List.of(label), frame));
        return frame;
    }
}
