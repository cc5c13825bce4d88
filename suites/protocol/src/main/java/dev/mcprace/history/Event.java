package dev.mcprace.history;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.RequestId;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One observation, stamped in nanoseconds. A send is stamped before its first byte and a reply after its last, so two
 * calls that look ordered really were. Stream 0 is a connection's shared stream; each HTTP exchange has its own number.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "event")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Event.Began.class, name = "began"),
    @JsonSubTypes.Type(value = Event.Opened.class, name = "opened"),
    @JsonSubTypes.Type(value = Event.Sent.class, name = "sent"),
    @JsonSubTypes.Type(value = Event.Received.class, name = "received"),
    @JsonSubTypes.Type(value = Event.Status.class, name = "status"),
    @JsonSubTypes.Type(value = Event.Ended.class, name = "ended"),
    @JsonSubTypes.Type(value = Event.Acted.class, name = "acted"),
    @JsonSubTypes.Type(value = Event.Overdue.class, name = "overdue"),
    @JsonSubTypes.Type(value = Event.Checked.class, name = "checked"),
    @JsonSubTypes.Type(value = Event.Looked.class, name = "looked"),
    @JsonSubTypes.Type(value = Event.Traced.class, name = "traced"),
    @JsonSubTypes.Type(value = Event.Refreshed.class, name = "refreshed"),
    @JsonSubTypes.Type(value = Event.Behind.class, name = "behind"),
    @JsonSubTypes.Type(value = Event.Stderr.class, name = "stderr"),
    @JsonSubTypes.Type(value = Event.Exited.class, name = "exited")
})
public sealed interface Event {
    long at();

    /** The scenario starts, with this scratch folder for {dir}. */
    record Began(long at, String dir) implements Event {}

    /** A connection is in use. {@code leftovers} are requests of earlier scenarios that may still be answered. */
    record Opened(
            long at,
            int connection,
            Transport transport,
            Revision revision,
            List<RequestId> leftovers,
            @Nullable String user)
            implements Event {
        public Opened(long at, int connection, Transport transport, Revision revision, List<RequestId> leftovers) {
            this(at, connection, transport, revision, leftovers, null);
        }
    }

    /** {@code calls} holds the scenario's label for each message of the frame. */
    record Sent(long at, int connection, int stream, List<String> calls, Frame frame) implements Event {}

    record Received(
            long at,
            int connection,
            int stream,
            Frame frame,
            @Nullable String eventId) implements Event {}

    /** An HTTP status line arrived. {@code method} is POST, GET, DELETE or RESUME (a GET with Last-Event-ID). */
    record Status(
            long at,
            int connection,
            int stream,
            String method,
            int code,
            @Nullable String session,
            String detail) implements Event {}

    record Ended(long at, int connection, int stream, Ending how, String detail) implements Event {}

    /** We did something other than send a frame. */
    record Acted(long at, int connection, Action action) implements Event {}

    /**
     * These calls outlived the deadline that their solo times allow. {@code patient} means that we then waited for the
     * whole of the call timeout.
     */
    record Overdue(long at, List<String> calls, long quietMillis, boolean patient) implements Event {}

    /** Something outside the protocol was tried: the user's own check, a restart, or a new session. */
    record Checked(long at, String what, boolean passed, String output) implements Event {
        /** Ahead of an invariant's name: one that was evaluated, and one that could not be. */
        public static final String INVARIANT = "~invariant:";

        public static final String UNEVALUATED = "~unevaluated:";
        /** Ahead of an operation of an API that our double could answer only with its example. */
        public static final String UNMODELLED = "~unmodelled:";

        public static final String THREADS = "~threads";
        public static final String MEMORY = "~memory";
        public static final String RECOVERY = "~recovery";
        public static final String ENDS_WITH_INPUT = "~ends-with-input";
        public static final String ONE_OF_EACH_CHILD = "~one-of-each-child";
        public static final String SECOND_INSTANCE = "~second-instance";
        public static final String ENDED_SESSIONS = "~ended-sessions";
        public static final String ABANDONED_SESSIONS = "~abandoned-sessions";
        public static final String UNMEASURED = "~unmeasured";
        public static final String NEW_SESSION = "~new-session";
        public static final String SERVED_WHILE_STALLED = "~served-while-stalled";
    }

    /** A snapshot of {dir} was taken. {@code onlyGrew} says that no file of the one before has been rewritten. */
    record Looked(long at, long digest, boolean onlyGrew) implements Event {}

    /** A hook saw this while only that call was at work; with no call, while several were. */
    record Traced(long at, String call, TraceEntry entry) implements Event {}

    /** A refresh token, which the number stands for, was presented from {@code since} on, and has now got this status. */
    record Refreshed(long at, long since, int token, int status) implements Event {}

    /** Our backend behind a gateway saw this become of a request. The marker is the first of its arguments, or is empty. */
    record Behind(long at, Passage passage, String marker) implements Event {}

    enum Passage {
        RECEIVED,
        ANSWERED,
        CANCELLED
    }

    record Stderr(long at, String text) implements Event {}

    record Exited(long at, int code, String stderr) implements Event {
        /** The code, with its meaning if it stands for one of the signals that end a faulty program. */
        /** By an illegal instruction, an abort, a bus or an arithmetic error, or a segmentation fault. One bug can end in any. */
        public boolean inNativeCode() {
            return Set.of(132, 134, 135, 136, 139).contains(code);
        }

        public String describeCode() {
            return code
                    + switch (code) {
                        case 132 -> " (an illegal instruction)";
                        case 134 -> " (an abort)";
                        case 137 -> " (killed, as for lack of memory)";
                        case 139 -> " (a segmentation fault)";
                        default -> "";
                    };
        }
    }

    enum Ending {
        /** The peer finished the stream. */
        COMPLETE,
        /** The connection failed after it was made. */
        BROKEN,
        /** No connection could be made. */
        UNREACHABLE,
        /** We hung up. */
        DROPPED,
        /** One of our own limits was passed. */
        LIMIT
    }
}
