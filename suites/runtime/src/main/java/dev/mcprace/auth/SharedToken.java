package dev.mcprace.auth;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Link;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One user's current token. Overlapping requests share one renewal, since a refresh token may work only once. */
final class SharedToken {
    private final Supplier<Token> source;
    private @Nullable Token current;
    private boolean accepted;
    private @Nullable SetupException failure;

    SharedToken(Supplier<Token> source) {
        this.source = source;
    }

    /** Throws if there is none to be had. */
    synchronized void prepare() {
        if (current == null || failure != null || current.ageing().passed()) {
            renew();
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** In mid-scenario a failure waits for the next {@link #prepare}, or it would look like the server's. */
    synchronized String value() {
        if (failure == null && requireNonNull(current).expiring().passed()) {
            renew();
        }
        return requireNonNull(current).value();
    }

    synchronized void accepted(String value) {
        accepted |= requireNonNull(current).value().equals(value);
    }

    /** A token that has never been accepted would only be followed by another such. */
    synchronized String after401(String refused) {
        if (failure == null && accepted && requireNonNull(current).value().equals(refused)) {
            renew();
        }
        return requireNonNull(current).value();
    }

    private void renew() {
        try {
            current = source.get();
            accepted = false;
            failure = null;
        } catch (SetupException e) {
            failure = new Link.NoCredentials(String.valueOf(e.getMessage()));
        }
    }
}
