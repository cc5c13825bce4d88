package dev.mcprace.history;

import dev.mcprace.wire.Message;
import org.jspecify.annotations.Nullable;

/** A response, and how it relates to the request that it was matched with. */
public record Delivery(
        Kind kind,
        Event.Received event,
        Message response,
        @Nullable Exchange exchange) {
    public enum Kind {
        /** The right id on the right stream. */
        PROPER,
        /** The id of a request that belongs to another stream or connection. */
        MISROUTED,
        /** Meant for the request, but its id was changed. */
        ALTERED_ID,
        /** The request had been answered already. */
        REPEATED,
        /** No request matches. */
        STRAY
    }
}
