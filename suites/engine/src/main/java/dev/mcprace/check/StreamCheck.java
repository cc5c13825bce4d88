package dev.mcprace.check;

import dev.mcprace.base.Text;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Heard;
import dev.mcprace.history.Ledger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A session's streams stay apart: nothing is broadcast or replayed across them, and their event ids do not collide. */
final class StreamCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Ledger ledger = evidence.ledger();
        List<Suspicion> found = new ArrayList<>();
        Map<List<Object>, Event.Received> byEventId = new HashMap<>();
        evidence.history()
                .all(Event.Received.class)
                .filter(received -> received.eventId() != null
                        && !ledger.connection(received.connection()).revision().stateless())
                .forEach(received -> {
                    Event.Received first =
                            byEventId.putIfAbsent(List.of(ledger.sessionOf(received), received.eventId()), received);
                    if (first == null || first.stream() == received.stream()) {
                        return;
                    }
                    if (!first.frame().equals(received.frame())
                            || received.frame().text().isEmpty()) {
                        found.add(Suspicion.of(
                                Rule.EVENT_ID_REUSED,
                                Proof.FRAMES,
                                "Two streams of one session both used the event id '"
                                        + Text.clip(received.eventId(), 40) + "'.",
                                hosts(first, received, ledger)));
                    } else if (ledger.wasResumed(received.connection(), received.stream())) {
                        found.add(Suspicion.of(
                                Rule.REPLAYED_OTHER_STREAM,
                                Proof.FRAMES,
                                "A resumed stream replayed an event of another stream.",
                                hosts(first, received, ledger)));
                    }
                });
        // Two equal notifications may be two events; a request or a step of progress is one.
        Map<List<Object>, Heard> once = new HashMap<>();
        evidence.ledger().heard().stream()
                .filter(heard ->
                        (heard.message().isRequest() || heard.is("notifications/progress")) && !heard.replayed(ledger))
                .forEach(heard -> {
                    Heard first = once.putIfAbsent(
                            List.of(
                                    ledger.sessionOf(heard.event()),
                                    heard.message().json()),
                            heard);
                    boolean session = evidence.history()
                            .all(Event.Status.class)
                            .anyMatch(status -> status.connection() == heard.connection() && status.session() != null);
                    if (first != null && first.event().stream() != heard.event().stream() && session) {
                        found.add(Suspicion.of(
                                Rule.BROADCAST,
                                Proof.FRAMES,
                                "One " + heard.message().method() + " was sent on two streams of one client.",
                                hosts(first.event(), heard.event(), ledger)));
                    }
                });
        return found.stream().limit(4);
    }

    private static List<Exchange> hosts(Event.Received one, Event.Received other, Ledger ledger) {
        return Stream.of(one, other)
                .flatMap(received -> ledger.onStream(received.connection(), received.stream()).stream())
                .toList();
    }
}
