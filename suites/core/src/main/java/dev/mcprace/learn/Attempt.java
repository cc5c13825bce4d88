package dev.mcprace.learn;

import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Hints;
import dev.mcprace.model.ReplyKind;
import java.util.Optional;

/**
 * One call that was made alone.
 *
 * @param template with what the call has shown
 * @param complains whether its reply is not marked as a failure and yet reads like one
 */
record Attempt(CallTemplate template, Exchange exchange, boolean complains) {
    /** Whether it is worth building on. */
    boolean promising() {
        return template.accepted() && !complains;
    }

    Optional<ReplyKind> kind(Hints hints, boolean detailed) {
        return exchange.reply().map(reply -> ReplyKind.of(exchange.request(), reply, hints, detailed));
    }
}
