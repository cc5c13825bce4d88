package dev.mcprace.auth;

import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.SetupException;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Deadline;

/** An access token, with the moments from which it is renewed: between scenarios, and even within one. */
record Token(String value, Deadline ageing, Deadline expiring) {
    private static final long MOST_MARGIN_MILLIS = 60_000;
    private static final long UNKNOWN_SECONDS = 1_000_000_000;

    /** With 0 for a lifetime that is not known. */
    static Token of(String value, long seconds, Clock clock) {
        if (!value.matches("[!-~]+")) {
            throw new SetupException("the token is empty, or is more than one word of ASCII");
        }
        long millis = 1000 * (seconds <= 0 ? UNKNOWN_SECONDS : Math.min(seconds, UNKNOWN_SECONDS));
        long margin = Math.min(MOST_MARGIN_MILLIS, millis / 2);
        return new Token(IssuedSecrets.add(value), clock.in(millis - margin), clock.in(millis - margin / 2));
    }
}
