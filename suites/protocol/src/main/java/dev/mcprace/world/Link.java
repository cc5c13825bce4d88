package dev.mcprace.world;

import dev.mcprace.base.SetupException;
import dev.mcprace.history.Action;
import dev.mcprace.wire.Revision;
import java.util.List;

/** One client's connection. No method blocks on the peer: what comes of it arrives as events. */
public interface Link extends AutoCloseable {
    /** A GET was answered, but not with an event stream. */
    final class Refused extends SetupException {
        private static final long serialVersionUID = 1L;

        public final int status;

        public Refused(int status, String contentType) {
            super(("GET gave HTTP " + status + " " + contentType).strip());
            this.status = status;
        }
    }

    /** No token could be had, so the server was not even asked. */
    final class NoCredentials extends SetupException {
        private static final long serialVersionUID = 1L;

        public NoCredentials(String why) {
            super("no token could be had: " + why);
        }
    }

    void send(List<Outgoing> frames);

    /** Does nothing if this transport has no such action. */
    void perform(Action action);

    /** Sets the revision that later HTTP requests name. */
    default void negotiated(Revision revision) {}

    /** Whether the server keeps a session for this connection alone. */
    default boolean hasSession() {
        return true;
    }

    /** Hangs up on one call, where a call has its own stream. */
    default void drop(String call) {}

    /** Breaks a call's stream and resumes it from its last event id, if it has one. */
    default void reconnect(String call) {}

    /** Later requests carry the credentials of this user, whoever opened the session. */
    default void speakAs(int user) {}

    /** Asks for what followed this event, which need not be of this link's own streams. */
    default void resumeAfter(String eventId) {}

    /** Goes away without ending its session, as a client that has crashed does. */
    default void abandon() {
        close();
    }

    /** Whether a stalled link has taken in all that its buffers hold. */
    boolean backedUp();

    @Override
    void close();
}
