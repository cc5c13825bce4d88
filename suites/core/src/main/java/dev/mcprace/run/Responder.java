package dev.mcprace.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.history.Delivery;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.wire.Message;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Answers what the server asks of us: its requests, and the {@code input_required} rounds that replace them. */
final class Responder {
    private static final int MOST_ROUNDS = 8;
    private static final int MOST_ANSWERS = 5000;
    private static final String ANSWER = "~answer";

    private final Ledger ledger;
    private final Map<Integer, Connection> connections;
    private final Profiles profiles;
    private final Path dir;
    private final Map<String, Integer> rounds = new HashMap<>();
    private int answers;
    private int deliveriesSeen;

    Responder(Ledger ledger, Map<Integer, Connection> connections, Profiles profiles, Path dir) {
        this.ledger = ledger;
        this.connections = connections;
        this.profiles = profiles;
        this.dir = dir;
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
                    && answers++ < MOST_ANSWERS) {
                answer(connection, message);
            }
        }
        for (; deliveriesSeen < ledger.deliveries().size(); deliveriesSeen++) {
            Delivery delivery = ledger.deliveries().get(deliveriesSeen);
            Exchange exchange = delivery.exchange();
            if (exchange != null
                    && delivery.kind() == Delivery.Kind.PROPER
                    && !exchange.abandoned()
                    && delivery.response().result().path("resultType").asText().equals("input_required")
                    && rounds.merge(exchange.call(), 1, Integer::sum) <= MOST_ROUNDS) {
                retry(connection, exchange);
            }
        }
    }

    private Optional<JsonNode> answerTo(Connection connection, JsonNode request) {
        return Answers.to(request.path("method").asText(), request.path("params"), connection.roots ? dir : null);
    }

    private void answer(Connection connection, Message request) {
        connection.send(
                answerTo(connection, request.json())
                        .map(result -> Message.success(request.id(), result))
                        .orElse(Message.failure(request.id(), Message.METHOD_NOT_FOUND, "Method not found")),
                ANSWER);
    }

    private void retry(Connection connection, Exchange interim) {
        ObjectNode params = interim.request().params().deepCopy();
        params.remove(List.of("requestState", "inputResponses"));
        if (interim.result().has("requestState")) {
            params.set("requestState", interim.result().path("requestState"));
        }
        interim.result()
                .path("inputRequests")
                .forEachEntry((key, request) -> answerTo(connection, request)
                        .ifPresent(answer ->
                                params.withObjectProperty("inputResponses").set(key, answer)));
        Message next = connection.request(null, interim.request().method(), params);
        connection.send(
                connection.frame(next, interim.call(), profiles.toolOf(next).inputSchema(), 0, 0));
    }
}
