package dev.mcprace.check;

import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.wire.Message;
import java.util.List;

/** A request or notification from the server, with where and when it arrived. */
record Heard(Event.Received event, Message message) {
    static List<Heard> in(Evidence evidence) {
        return evidence.history()
                .all(Event.Received.class)
                .flatMap(received -> received.frame().messages().stream()
                        .filter(message -> message.json().has("method"))
                        .map(message -> new Heard(received, message)))
                .toList();
    }

    boolean is(String method) {
        return message.method().equals(method);
    }

    int connection() {
        return event.connection();
    }

    /** The requests whose POST it came on. */
    List<Exchange> hosts(Ledger ledger) {
        return event.stream() == 0 ? List.of() : ledger.onStream(event.connection(), event.stream());
    }

    boolean replayed(Ledger ledger) {
        return ledger.wasResumed(event.connection(), event.stream());
    }
}
