package dev.mcprace.history;

import dev.mcprace.wire.Message;
import dev.mcprace.wire.Payload;

/** What became of a call, as far as its caller can tell. Each call is given one, by what was observed and never by its words. */
public enum Outcome {
    /** Its reply is like the tool's successes when called alone. */
    OK,
    /** Its reply is like a refusal that changed nothing when called alone, or is one that the user has declared. */
    NO_EFFECT,
    /** It has no reply, or one of a kind that was never seen alone. It may or may not have taken effect. */
    UNKNOWN;

    /** Gives the outcome of a call that was answered. */
    public interface Classifier {
        /** Knows only the protocol's own marks of failure. */
        Classifier BY_FLAG = (request, reply) -> Payload.flaggedAsError(reply) ? UNKNOWN : OK;

        Outcome classify(Message request, Message reply);
    }
}
