package dev.mcprace.history;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Payload;
import dev.mcprace.wire.RequestId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One request and what became of it. Only its {@link Ledger} changes it. */
public final class Exchange {
    private static final Pattern PROTOCOL = Pattern.compile(
            "ping|initialize|close|\\(unknown tool\\)|(tools|resources|prompts|server|logging|tasks|subscriptions|completion|sampling|mcprace)/.*");

    /** The method under which the user's own HTTP requests and commands are recorded. It is never sent to a server. */
    public static final String OPERATION = "mcprace/operation";

    public enum State {
        PENDING,
        ANSWERED,
        /** An HTTP error status, which is an answer too. */
        REFUSED,
        /** The server finished the request's stream with no reply on it. */
        CUT_SHORT,
        /** The connection failed or could not be made. */
        BROKEN
    }

    private final String call;
    private final Event.Sent sent;
    private final Message request;
    private @Nullable Set<String> markers;
    private final RequestId id;
    private final Outcome.Classifier classifier;
    private @Nullable Outcome outcome;
    State state = State.PENDING;
    long abandonedAt = Long.MAX_VALUE;
    /** All requests with this id on its connection, itself included. */
    List<Exchange> sameId = List.of();

    int status;
    String detail = "";
    long endedAt = Long.MAX_VALUE;

    @Nullable
    Message reply;

    Exchange(String call, Event.Sent sent, Message request, Outcome.Classifier classifier) {
        this.classifier = classifier;
        this.call = call;
        this.sent = sent;
        this.request = request;

        this.id = request.id();
    }

    /** The label in the scenario. The rounds of one {@code input_required} chain share it. */
    public String call() {
        return call;
    }

    public int connection() {
        return sent.connection();
    }

    public int stream() {
        return sent.stream();
    }

    public Message request() {
        return request;
    }

    public RequestId id() {
        return id;
    }

    public Set<String> markers() {
        if (markers == null) {
            JsonNode params = request.params();
            markers = Markers.in(params.has("arguments") ? params.path("arguments") : params, params.path("name"));
        }
        return markers;
    }

    /** Whether its reply holds markers, and none of its own. */
    public boolean gotOnlyOthersMarkers() {
        Set<String> returned = reply == null ? Set.of() : Markers.in(reply.body());
        return !returned.isEmpty() && Collections.disjoint(returned, markers());
    }

    public State state() {
        return state;
    }

    /** We cancelled it or hung up, so no reply is owed and its effect is unknown. */
    public boolean abandoned() {
        return abandonedAt != Long.MAX_VALUE;
    }

    /** When we gave it up, or {@code Long.MAX_VALUE}. */
    public long abandonedAt() {
        return abandonedAt;
    }

    public long sentAt() {
        return sent.at();
    }

    /** When it was settled, or {@code Long.MAX_VALUE}. */
    public long endedAt() {
        return endedAt;
    }

    public long millis() {
        return (endedAt - sentAt()) / 1_000_000;
    }

    public int status() {
        return status;
    }

    public Optional<Message> reply() {
        return Optional.ofNullable(reply);
    }

    /** The result, or a missing node. */
    public JsonNode result() {
        return reply == null ? MissingNode.getInstance() : reply.result();
    }

    public Outcome outcome() {
        if (reply == null) {
            return notNow() ? Outcome.NO_EFFECT : Outcome.UNKNOWN;
        }
        if (outcome == null) {
            outcome = classifier.classify(request, reply);
        }
        return outcome;
    }

    public boolean accepted() {
        return outcome() == Outcome.OK;
    }

    /** Whether it got one of the statuses by which HTTP says "not now". */
    public boolean notNow() {
        return state == State.REFUSED && (status == 409 || status == 423 || status == 429 || status == 503);
    }

    /** Whether it was turned away for its credentials, and so was never tried. */
    public boolean unauthorized() {
        return status == 401 || status == 403;
    }

    /** Whether it was answered, and not with a success. */
    public boolean failed() {
        return (reply != null || state == State.REFUSED) && !accepted();
    }

    public boolean isToolCall() {
        return request.method().equals("tools/call") || request.method().equals(OPERATION);
    }

    /** Still waiting for a reply that the server must give. */
    public boolean owed() {
        return state == State.PENDING && !abandoned() && !request.method().equals("subscriptions/listen");
    }

    /** The task that the server started in place of an answer, in either format. */
    public Optional<String> taskId() {
        JsonNode task = result().path("resultType").asText().equals("task")
                ? result()
                : request.params().has("task") ? result().path("task") : MissingNode.getInstance();
        return Optional.ofNullable(task.path("taskId").textValue());
    }

    public boolean overlaps(Exchange other) {
        return sentAt() < other.endedAt && other.sentAt() < endedAt;
    }

    /** A tool's name, or else the method. */
    public String subject() {
        return subject(request.method(), request.params());
    }

    public static String subject(String method, JsonNode params) {
        String name = params.path("name").asText();
        if (!method.equals("tools/call") && !method.equals(OPERATION)) {
            return method;
        }
        return Markers.in(name).isEmpty() ? name : "(unknown tool)";
    }

    /** Whether a subject is a method of the protocol, and not a tool. */
    public static boolean isProtocol(String subject) {
        return PROTOCOL.matcher(subject).matches();
    }

    /** What came back, in a few words. */
    public String describe() {
        return switch (state) {
            case ANSWERED -> Payload.describe(requireNonNull(reply));
            case REFUSED -> ("HTTP " + status + " " + detail).strip();
            case PENDING -> "no reply";
            case CUT_SHORT -> ("stream ended with no reply " + detail).strip();
            case BROKEN -> "connection failed: " + detail;
        };
    }
}
