package dev.mcprace.scenario;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.history.Action;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One instruction to the runner. A step that names a call which is not there does nothing, so any can be removed. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "step")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Step.Send.class, name = "send"),
    @JsonSubTypes.Type(value = Step.Await.class, name = "await"),
    @JsonSubTypes.Type(value = Step.Pause.class, name = "pause"),
    @JsonSubTypes.Type(value = Step.Cancel.class, name = "cancel"),
    @JsonSubTypes.Type(value = Step.Fence.class, name = "fence"),
    @JsonSubTypes.Type(value = Step.AwaitNotice.class, name = "await-notice"),
    @JsonSubTypes.Type(value = Step.Settle.class, name = "settle"),
    @JsonSubTypes.Type(value = Step.Look.class, name = "look"),
    @JsonSubTypes.Type(value = Step.Sample.class, name = "sample"),
    @JsonSubTypes.Type(value = Step.Verify.class, name = "verify"),
    @JsonSubTypes.Type(value = Step.Invariant.class, name = "invariant"),
    @JsonSubTypes.Type(value = Step.Restart.class, name = "restart"),
    @JsonSubTypes.Type(value = Step.Connect.class, name = "connect"),
    @JsonSubTypes.Type(value = Step.Act.class, name = "act"),
    @JsonSubTypes.Type(value = Step.AwaitFirst.class, name = "await-first"),
    @JsonSubTypes.Type(value = Step.AwaitBlocked.class, name = "await-blocked"),
    @JsonSubTypes.Type(value = Step.Freeze.class, name = "freeze"),
    @JsonSubTypes.Type(value = Step.Hold.class, name = "hold"),
    @JsonSubTypes.Type(value = Step.Kill.class, name = "kill"),
    @JsonSubTypes.Type(value = Step.Leave.class, name = "leave"),
    @JsonSubTypes.Type(value = Step.StartSecond.class, name = "start-second"),
    @JsonSubTypes.Type(value = Step.Churn.class, name = "churn"),
    @JsonSubTypes.Type(value = Step.Answer.class, name = "answer"),
    @JsonSubTypes.Type(value = Step.Reconnect.class, name = "reconnect"),
    @JsonSubTypes.Type(value = Step.Drop.class, name = "drop"),
    @JsonSubTypes.Type(value = Step.SpeakAs.class, name = "speak-as"),
    @JsonSubTypes.Type(value = Step.ResumeOthers.class, name = "resume-others"),
    @JsonSubTypes.Type(value = Step.Serve.class, name = "serve"),
    @JsonSubTypes.Type(value = Step.Flood.class, name = "flood"),
    @JsonSubTypes.Type(value = Step.Siege.class, name = "siege")
})
public sealed interface Step {
    /**
     * Releases calls together, or each {@code staggerMicros} after the one before. Does not wait for replies.
     *
     * @param cutAt if above 0, all go at once but for the last, which stops at this share of its bytes for {@code staggerMicros}
     * @param lead the part of the handshake that goes in the same write
     */
    record Send(List<Call> calls, Packing packing, long staggerMicros, double cutAt, Lead lead) implements Step {
        public Send(List<Call> calls, Packing packing, long staggerMicros) {
            this(calls, packing, staggerMicros, 0, Lead.NONE);
        }

        /** Whether even one call sent this way is more than an ordinary request. */
        public boolean awkward() {
            return cutAt > 0 || lead != Lead.NONE;
        }

        public static Send of(Call... calls) {
            return together(List.of(calls));
        }

        public static Send together(List<Call> calls) {
            return new Send(calls, Packing.SEPARATE, 0);
        }

        public Send staggered(long micros) {
            return new Send(calls, packing, micros, cutAt, lead);
        }

        public Send with(List<Call> others) {
            return new Send(others, packing, staggerMicros, cutAt, lead);
        }
    }

    enum Lead {
        NONE,
        INITIALIZE,
        INITIALIZED
    }

    /** How held questions are answered. It is always newest first. */
    enum Manner {
        WILLINGLY,
        SOME_ERRORS,
        ONE_NEVER,
        AFTER_SAME_ID,
        /** Only the last call is retried, with the state of the first. */
        WITH_OTHERS_STATE,
        /** Each retry is sent twice: the first call's in turn, and the last one's at once. */
        TWICE
    }

    record Act(Action action, int connection) implements Step {}

    /** Waits for the next reply. */
    record AwaitFirst() implements Step {}

    /** Waits, for a short time, until the output that we are not reading is full. */
    record AwaitBlocked() implements Step {}

    /** Stops the server's processes for this long. */
    record Freeze(long millis) implements Step {}

    /**
     * The first call of the next send goes ahead and waits at this point inside the server, until the others have passed.
     * What each does there is traced. With no hook, they are sent as usual.
     *
     * @param since the first point of the stretch that ends at this one, and in which a hold has the same effect
     */
    record Hold(String point, String since) implements Step {
        /** Only traces. */
        public static final Hold NOWHERE = at("");

        /** Only traces, and adds what the call's own code has compared our values with. */
        public static final Hold COMPARING = at("comparisons");

        public static Hold at(String point) {
            return new Hold(point, point);
        }
    }

    /**
     * Ends the server during the next send.
     *
     * @param point where, if the moment needs one
     * @param politely as an editor does, and not by SIGKILL
     */
    record Kill(Moment moment, String point, boolean politely) implements Step {}

    enum Moment {
        /** Before the write at the point. */
        BEFORE,
        /** When the write at the point has emptied its file. */
        TRUNCATED,
        /** When any file changes, which needs no hook. */
        FILE_CHANGE,
        REPLY
    }

    /** Closes the server's stdin, and sees whether all of its processes end. */
    record Leave() implements Step {}

    /** Starts a second server on the same state, and sees whether it answers. */
    record StartSecond() implements Step {}

    /** Opens one session after another for the scenario's calls, and sees what the server keeps of them. */
    record Churn(boolean abandoning) implements Step {}

    /** Waits for the server's questions, keeps it waiting this long, and answers them. */
    record Answer(Manner manner, long afterMillis) implements Step {}

    /** Breaks a call's stream and resumes it with {@code Last-Event-ID}. */
    record Reconnect(String call) implements Step {}

    /** Until the end of this part, a connection's requests carry the credentials of this user. */
    record SpeakAs(int connection, int user) implements Step {
        /** In place of a user's number: one who has no credentials. */
        public static final int NOBODY = -1;
    }

    /** Sends the first event id of another's call as this connection's {@code Last-Event-ID}. */
    record ResumeOthers(int connection, String call) implements Step {}

    enum Packing {
        SEPARATE,
        /** One JSON-RPC batch array for each connection. */
        ARRAY
    }

    /** Waits for every reply that is owed. */
    record Await() implements Step {}

    /** One that is {@code forCancelled} only outlasts the calls that were cancelled, and so may end with them. */
    record Pause(
            long millis,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonSetter(nulls = Nulls.AS_EMPTY)
            boolean forCancelled)
            implements Step {
        public Pause(long millis) {
            this(millis, false);
        }
    }

    /** Cancels a call on a connection, which need not be the call's own; with no call, cancels the given id. */
    record Cancel(
            int connection, @Nullable String call, @Nullable RequestId id) implements Step {
        public static Cancel of(Call call) {
            return new Cancel(call.connection(), call.label(), null);
        }
    }

    /** Waits until the server has answered a later request on each connection, and so has read what came before. */
    record Fence() implements Step {}

    /** Waits for a {@code list_changed} notification, or else for every reply. */
    record AwaitNotice() implements Step {}

    /** Gives a write the time to show. It lasts longer while a finding is being confirmed. */
    record Settle(long millis) implements Step {}

    /** Takes a snapshot of {dir} at rest. */
    record Look() implements Step {}

    /** The scenario starts with this sample in {dir}, though none of its calls names it. */
    record Sample(String name) implements Step {}

    /** Runs the user's own check of {dir}. */
    record Verify(String command) implements Step {}

    /**
     * Checks a rule of the user's.
     *
     * @param read for jq, the params of the tool call whose result it is given; for rows, the name of their resource
     */
    record Invariant(
            String name,
            Language language,
            String text,
            @Nullable ObjectNode read) implements Step {}

    enum Language {
        JQ,
        /** jq over the rows of one resource of a store. */
        ROWS,
        SQL,
        COMMAND
    }

    /** Stops the server and starts it again on the same folder. */
    record Restart() implements Step {}

    /** Opens one more session and closes it again, where the server has several. */
    record Connect() implements Step {}

    /** Hangs up on one call's POST. */
    record Drop(String call) implements Step {}

    /** As the server, waits for the cues' calls to arrive and then plays the cues. Any other wait answers them plainly. */
    record Serve(List<Cue> cues, Framing framing) implements Step {}

    enum Framing {
        APART,
        /** In one write. */
        JOINED,
        /** Each in two writes, cut inside a character. */
        SPLIT
    }

    /** As the server, sends this many requests whose answers are large. None is recorded or owed. */
    record Flood(int requests) implements Step {}

    /** As the server, floods without reading, and watches the client's threads and memory. */
    record Siege() implements Step {}

    static List<Call> calls(List<Step> steps) {
        List<Call> calls = new ArrayList<>();
        for (Step step : steps) {
            if (step instanceof Send send) {
                calls.addAll(send.calls());
            }
        }
        return calls;
    }

    /** The calls one at a time. */
    static List<Step> inTurn(List<Call> calls) {
        List<Step> steps = new ArrayList<>();
        for (Call call : calls) {
            steps.add(Send.of(call));
            steps.add(new Await());
        }
        return steps;
    }

    /** Whether it ends, starts or measures the server's processes, which must then be ours. */
    default boolean needsLaunch() {
        return this instanceof Kill || this instanceof Leave || this instanceof StartSecond || this instanceof Churn;
    }

    /** Whether it is something that a well-behaved, quiet client would not do. */
    default boolean disturbs() {
        return this instanceof Cancel
                || this instanceof Drop
                || this instanceof Restart
                || this instanceof Act
                || this instanceof Freeze
                || needsLaunch()
                || this instanceof Answer
                || this instanceof Reconnect
                || this instanceof SpeakAs
                || this instanceof ResumeOthers
                || this instanceof Serve
                || this instanceof Flood
                || this instanceof Siege;
    }
}
