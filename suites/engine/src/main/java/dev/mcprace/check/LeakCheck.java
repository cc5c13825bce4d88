package dev.mcprace.check;

import dev.mcprace.base.Text;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Heard;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the server says about one client's call does not reach another. Application data may be shared; this is not that. */
final class LeakCheck implements Check.OfFrames {
    private static final Set<String> PRIVATE = Set.of(
            "notifications/message", "sampling/createMessage", "elicitation/create", "notifications/tasks/status");

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        return evidence.ledger().heard().stream()
                .flatMap(heard -> leak(heard, evidence)
                        .or(() -> unaskedLog(heard, evidence.ledger()))
                        .or(() -> unaskedUpdate(heard, evidence))
                        .stream())
                .limit(4);
    }

    private static Optional<Suspicion> leak(Heard heard, Evidence evidence) {
        if (!PRIVATE.contains(heard.message().method())) {
            return Optional.empty();
        }
        Set<String> markers = Markers.in(heard.message().params());
        long at = heard.event().at();
        List<Exchange> own = evidence.ledger().exchanges().stream()
                .filter(exchange -> exchange.connection() == heard.connection())
                .toList();
        if (own.stream().anyMatch(exchange -> !Collections.disjoint(exchange.markers(), markers))) {
            return Optional.empty();
        }
        // A call of its own might be reporting on shared data that the other has written.
        boolean bystander = own.stream().noneMatch(exchange -> exchange.isToolCall() && exchange.sentAt() < at);
        Set<String> writes = evidence.scenario().calls().stream()
                .filter(call -> call.solo().writes())
                .map(Call::label)
                .collect(Collectors.toSet());
        return evidence.ledger().exchanges().stream()
                .filter(other -> other.connection() != heard.connection()
                        && !Collections.disjoint(other.markers(), markers)
                        && (bystander
                                || (!writes.contains(other.call())
                                        && heard.message().isRequest())))
                .findFirst()
                .map(owner -> Suspicion.of(
                                Rule.LEAK,
                                Proof.FRAMES,
                                "A " + heard.message().method() + " about a call to " + owner.subject()
                                        + " went to another client.",
                                owner)
                        .explained(List.of(
                                "It said: " + Text.clip(heard.message().params().toString(), 140))));
    }

    private static Optional<Suspicion> unaskedLog(Heard heard, Ledger ledger) {
        if (!heard.is("notifications/message")
                || !ledger.connection(heard.connection()).revision().stateless()) {
            return Optional.empty();
        }
        Set<String> markers = Markers.in(heard.message().params());
        return heard.hosts(ledger).stream()
                .filter(host -> Collections.disjoint(host.markers(), markers)
                        && !host.request().params().path("_meta").has(Envelope.META + "logLevel"))
                .flatMap(host -> ledger.exchanges().stream()
                        .filter(other -> other.overlaps(host) && !Collections.disjoint(other.markers(), markers))
                        .limit(1)
                        .map(owner -> Suspicion.of(
                                Rule.LEAK,
                                Proof.FRAMES,
                                "A log message about a call to " + owner.subject()
                                        + " came on the stream of a request that asked for none.",
                                owner,
                                host)))
                .findFirst();
    }

    private static Optional<Suspicion> unaskedUpdate(Heard heard, Evidence evidence) {
        if (!heard.is("notifications/resources/updated")) {
            return Optional.empty();
        }
        List<Exchange> subscribers = evidence.ledger().exchanges().stream()
                .filter(exchange -> exchange.request().method().equals("resources/subscribe")
                        && heard.message()
                                .params()
                                .path("uri")
                                .asText()
                                .startsWith(
                                        exchange.request().params().path("uri").asText()))
                .toList();
        return subscribers.isEmpty()
                        || subscribers.stream().anyMatch(subscriber -> subscriber.connection() == heard.connection())
                ? Optional.empty()
                : Optional.of(Suspicion.of(
                        Rule.UNSUBSCRIBED_UPDATE,
                        Proof.FRAMES,
                        "One client subscribed to a resource, and another was told of its update.",
                        subscribers));
    }
}
