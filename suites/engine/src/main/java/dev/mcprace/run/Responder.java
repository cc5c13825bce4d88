package dev.mcprace.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.history.Delivery;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Ledger;
import dev.mcprace.model.Profiles;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.Message;
import dev.mcprace.world.Outgoing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers what the server asks of us: its requests, the {@code input_required} rounds that replace them, and task handles. */
final class Responder {
    private static final int MOST_ROUNDS = 8;
    private static final int MOST_POLLS = 300;
    private static final long LEAST_POLL_MILLIS = 20;
    /** A longer wait than this would be taken for the server's silence. */
    private static final long LONGEST_POLL_MILLIS = 250;

    private static final int MOST_ANSWERS = 5000;

    /** Something that the server is waiting for. {@code interim} is the reply that asked, where no request did. */
    record Ask(
            Connection connection,
            Message message,
            @Nullable Exchange interim) {}

    private final Ledger ledger;
    private final List<Delivery> deliveries;
    private final Map<Integer, Connection> connections;
    private final Profiles profiles;
    private final String dir;
    private final Answers answers;
    private final Map<String, Integer> rounds = new HashMap<>();
    private final List<Ask> held = new ArrayList<>();
    private boolean holding;
    private int requests;
    private int deliveriesSeen;

    Responder(Ledger ledger, Map<Integer, Connection> connections, Profiles profiles, String dir, Answers answers) {
        this.answers = answers;
        this.ledger = ledger;
        this.deliveries = ledger.deliveries();
        this.connections = connections;
        this.profiles = profiles;
        this.dir = dir;
    }

    void hold() {
        holding = true;
    }

    boolean holding() {
        return holding;
    }

    List<Ask> held() {
        return held;
    }

    /** Stops holding, and gives what was held. */
    List<Ask> release() {
        List<Ask> released = List.copyOf(held);
        held.clear();
        holding = false;
        return released;
    }

    void react(Event event) {
        if (!(event instanceof Event.Received received)) {
            return;
        }
        Connection connection = connections.get(received.connection());
        if (connection == null) {
            return;
        }
        for (Message message : received.frame().messages()) {
            if (message.isRequest()
                    && message.id().wellTyped()
                    && !connection.revision.stateless()
                    && requests++ < MOST_ANSWERS) {
                asked(new Ask(connection, message, null));
            }
        }
        for (; deliveriesSeen < deliveries.size(); deliveriesSeen++) {
            Delivery delivery = deliveries.get(deliveriesSeen);
            Exchange exchange = delivery.exchange();
            if (exchange == null
                    || delivery.kind() != Delivery.Kind.PROPER
                    || exchange.abandoned()
                    || ledger.hungUp(connection.number)) {
                continue;
            }
            if (exchange.result().path("resultType").asText().equals("input_required")
                    && rounds.merge(exchange.call(), 1, Integer::sum) <= MOST_ROUNDS) {
                asked(new Ask(connection, delivery.response(), exchange));
            } else {
                followTask(connection, exchange);
            }
        }
    }

    private void asked(Ask ask) {
        if (holding && !ask.message.method().equals("ping")) {
            held.add(ask);
        } else {
            answer(ask, true);
        }
    }

    /** Unwillingly, a request gets an error and a round is left as it is. */
    void answer(Ask ask, boolean willingly) {
        Message request = ask.message;
        if (ask.interim != null) {
            if (willingly) {
                ask.connection.send(retry(ask, ask.interim, ask.interim.call()));
            }
        } else {
            ask.connection.send(
                    !willingly
                            ? Message.failure(request.id(), Message.INTERNAL_ERROR, "The user is away")
                            : answerTo(ask.connection, request.json())
                                    .map(result -> Message.success(request.id(), result))
                                    .orElse(Message.failure(
                                            request.id(), Message.METHOD_NOT_FOUND, "Method not found")),
                    "~answer");
        }
    }

    private Optional<JsonNode> answerTo(Connection connection, JsonNode request) {
        return answers.to(request.path("method").asText(), request.path("params"), connection.roots ? dir : null);
    }

    /** The next round of a call, with the state of this interim result. */
    Outgoing retry(Ask ask, Exchange stateOf, String label) {
        Connection connection = ask.connection;
        Exchange interim = requireNonNull(ask.interim);
        ObjectNode params = interim.request().params().deepCopy();
        params.remove(List.of("requestState", "inputResponses"));
        if (stateOf.result().has("requestState")) {
            params.set("requestState", stateOf.result().path("requestState"));
        }
        interim.result()
                .path("inputRequests")
                .forEachEntry((key, request) -> answerTo(connection, request)
                        .ifPresent(answer ->
                                params.withObjectProperty("inputResponses").set(key, answer)));
        Message next = connection.request(null, interim.request().method(), params);
        return connection.frame(next, label, profiles.toolOf(next).inputSchema(), 0, 0);
    }

    static long pollMillis(JsonNode task) {
        return Math.max(
                LEAST_POLL_MILLIS,
                Math.min(LONGEST_POLL_MILLIS, task.path("pollIntervalMs").asLong()));
    }

    /** 2025-11-25 has a request that waits for the outcome; the later extension has to be polled. */
    private void followTask(Connection connection, Exchange exchange) {
        boolean polling = exchange.request().method().equals("tasks/get")
                && Labels.isOurs(exchange.call())
                && exchange.result().path("status").asText().equals("working");
        Optional<String> task =
                polling ? Optional.of(exchange.request().params().path("taskId").asText()) : exchange.taskId();
        if (task.isEmpty()) {
            return;
        }
        String label = polling ? exchange.call() : Labels.task(exchange.call());
        if (rounds.merge(label, 1, Integer::sum) > MOST_POLLS) {
            return;
        }
        ObjectNode params = Json.object("taskId", task.get());
        if (connection.revision.stateless()) {
            params.set(
                    "_meta",
                    Json.object(Envelope.META + "clientCapabilities", Envelope.withTasks(connection.capabilities())));
        }
        Message request =
                connection.request(null, connection.revision.stateless() ? "tasks/get" : "tasks/result", params);
        connection.send(connection.frame(
                request, label, MissingNode.getInstance(), polling ? 1000 * pollMillis(exchange.result()) : 0, 0));
    }
}
