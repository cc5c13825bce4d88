package dev.mcprace.check;

import dev.mcprace.history.Delivery;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Each reply has its request's exact id, comes once, and travels on its own stream. */
final class DeliveryCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        return evidence.ledger().deliveries().stream()
                .filter(delivery -> delivery.kind() != Delivery.Kind.PROPER)
                .flatMap(delivery -> inspect(delivery, evidence.ledger()).stream());
    }

    private static Optional<Suspicion> inspect(Delivery delivery, Ledger ledger) {
        Exchange exchange = delivery.exchange();
        RequestId id = delivery.response().id();
        if (exchange == null) {
            return suspect(Rule.WRONG_ID, "A reply bears the id " + id + ", which no request had.");
        }
        return switch (delivery.kind()) {
            case PROPER, STRAY -> Optional.empty();
            case ALTERED_ID -> altered(delivery.response(), exchange, ledger);
            // A cancelled call's error may cross its result, and a resumed stream may replay.
            case REPEATED ->
                exchange.abandoned() || ledger.wasResumed(exchange.connection(), exchange.stream())
                        ? Optional.empty()
                        : suspect(Rule.DUPLICATE_REPLY, "The request with id " + id + " was answered twice.", exchange);
            case MISROUTED -> misrouted(delivery.event(), exchange, ledger);
        };
    }

    /** The id may be right for the content, and both be those of a call whose id looks alike. */
    private static Optional<Suspicion> altered(Message reply, Exchange exchange, Ledger ledger) {
        Set<String> markers = Markers.in(reply.body());
        return ledger.exchanges().stream()
                .filter(owner -> owner.id().equals(reply.id())
                        && !Collections.disjoint(owner.markers(), markers)
                        && Collections.disjoint(exchange.markers(), markers))
                .findFirst()
                .flatMap(owner -> suspect(
                        Rule.WRONG_CALLER,
                        "The request with id " + exchange.id() + " got the reply to the one with id " + owner.id()
                                + ".",
                        exchange,
                        owner))
                .or(() -> suspect(
                        Rule.WRONG_ID,
                        "The request with id " + exchange.id() + " was answered with id " + reply.id() + ".",
                        exchange));
    }

    private static Optional<Suspicion> misrouted(Event.Received arrival, Exchange exchange, Ledger ledger) {
        List<Exchange> hosts =
                arrival.stream() == 0 ? List.of() : ledger.onStream(arrival.connection(), arrival.stream());
        Exchange[] involved =
                Stream.concat(Stream.of(exchange), hosts.stream().limit(1)).toArray(Exchange[]::new);
        String reply = "The reply to " + exchange.subject() + " (id " + exchange.id() + ")";

        if (ledger.wasResumed(arrival.connection(), arrival.stream())) {
            return suspect(
                    Rule.REPLAYED_OTHER_STREAM, reply + " was replayed on another request's resumed stream.", involved);
        }
        if (arrival.connection() != exchange.connection()) {
            return suspect(Rule.WRONG_STREAM, reply + " went to another client.", involved);
        }
        if (hosts.isEmpty()) {
            return suspect(Rule.WRONG_STREAM, reply + " came on a stream that carried no request.", involved);
        }
        boolean stateless = ledger.connection(exchange.connection()).revision().stateless();
        return suspect(
                stateless ? Rule.WRONG_STREAM : Rule.OTHER_POST, reply + " came on another request's POST.", involved);
    }

    private static Optional<Suspicion> suspect(Rule rule, String summary, Exchange... involved) {
        return Optional.of(Suspicion.of(rule, Proof.FRAMES, summary, involved));
    }
}
