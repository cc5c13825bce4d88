package dev.mcprace.history;

import dev.mcprace.wire.Message;
import java.util.List;

/** A request or notification from the peer, with where and when it arrived. */
public record Heard(Event.Received event, Message message) {
    public boolean is(String method) {
        return message.method().equals(method);
    }

    public int connection() {
        return event.connection();
    }

    /** The requests whose POST it came on. */
    public List<Exchange> hosts(Ledger ledger) {
        return event.stream() == 0 ? List.of() : ledger.onStream(event.connection(), event.stream());
    }

    public boolean replayed(Ledger ledger) {
        return ledger.wasResumed(event.connection(), event.stream());
    }
}
