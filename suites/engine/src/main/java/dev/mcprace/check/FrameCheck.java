package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every frame is whole, alone and valid. */
final class FrameCheck implements Check.OfFrames {
    private static final Pattern PIECE_OF_MESSAGE = Pattern.compile("\"(jsonrpc|result|content)\"\\s*:");

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        List<Suspicion> found = evidence.history()
                .all(Event.Received.class)
                .map(received -> inspect(received, evidence))
                .filter(Optional::isPresent)
                .map(Optional::get)
                .toList();
        // The far half of a torn frame looks like stray output.
        boolean torn = found.stream().anyMatch(suspicion -> suspicion.rule() == Rule.TORN_FRAME);
        return found.stream()
                .filter(suspicion -> !torn || suspicion.rule() == Rule.TORN_FRAME)
                .limit(3);
    }

    private static Optional<Suspicion> inspect(Event.Received received, Evidence evidence) {
        Frame frame = received.frame();
        if (frame.text().isBlank()) {
            return Optional.empty();
        }
        if (!frame.utf8()) {
            return suspect(Rule.INVALID_MESSAGE, "A frame is not valid UTF-8.", received, evidence);
        }
        JsonNode json = frame.json();
        if (json.isObject() && isSoundResponse(frame.messages().get(0))) {
            return Optional.empty();
        }
        boolean batch = json.isArray() && json.path(0).has("jsonrpc");
        if (json.isMissingNode() && frame.beyondLimits()) {
            return Optional.empty();
        }
        if (json.isMissingNode() && PIECE_OF_MESSAGE.matcher(frame.text()).find()) {
            return suspect(Rule.TORN_FRAME, "A frame holds part of a message, or more than one.", received, evidence);
        }
        if (!batch && !json.has("jsonrpc") && !json.has("id") && !json.has("method")) {
            boolean leaving = evidence.history()
                    .all(Event.Acted.class)
                    .anyMatch(acted -> acted.action() == Action.CLOSE_INPUT && acted.at() < received.at());
            return suspect(
                            Rule.STRAY_OUTPUT,
                            "The " + evidence.peer() + " sent something that is no MCP message.",
                            received,
                            evidence)
                    .map(found -> leaving
                            ? found.lowered(
                                    Basis.SHOULD,
                                    "It came only after its stdin had closed, when a client has stopped listening.")
                            : found);
        }
        Revision revision = evidence.ledger().connection(received.connection()).revision();
        if (batch
                && revision.atLeast(Revision.V2025_06_18)
                && !evidence.ledger().breached(received.connection())) {
            return suspect(
                    Rule.INVALID_MESSAGE,
                    "The " + evidence.peer() + " sent a batch array, which " + revision + " does not have.",
                    received,
                    evidence);
        }
        if (revision.stateless()
                && !evidence.scenario().testsClient()
                && frame.messages().stream().anyMatch(Message::isRequest)) {
            return suspect(
                    Rule.INVALID_MESSAGE,
                    "The server sent a request, which " + revision + " does not allow.",
                    received,
                    evidence);
        }
        return frame.messages().stream()
                .flatMap(message -> message.defect().stream())
                .findFirst()
                .flatMap(defect -> suspect(
                        Rule.INVALID_MESSAGE,
                        "A frame is no valid JSON-RPC message: " + defect + ".",
                        received,
                        evidence));
    }

    private static boolean isSoundResponse(Message message) {
        return message.isResponse() && message.defect().isEmpty();
    }

    private static Optional<Suspicion> suspect(Rule rule, String summary, Event.Received received, Evidence evidence) {
        String text = received.frame().text();
        Set<String> markers = Markers.in(text);
        List<Exchange> involved = evidence.ledger().exchanges().stream()
                .filter(exchange -> !Collections.disjoint(exchange.markers(), markers))
                .limit(2)
                .toList();
        String shown = text.length() <= 150 ? text : text.substring(0, 75) + "..." + text.substring(text.length() - 70);
        return Optional.of(
                Suspicion.of(rule, Proof.FRAMES, summary, involved).explained(List.of("The frame: " + shown)));
    }
}
