package dev.mcprace.scenario;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.mcprace.wire.RequestId;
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
    @JsonSubTypes.Type(value = Step.Verify.class, name = "verify"),
    @JsonSubTypes.Type(value = Step.Restart.class, name = "restart"),
    @JsonSubTypes.Type(value = Step.Drop.class, name = "drop")
})
public sealed interface Step {
    /** Releases calls together, or each {@code staggerMicros} after the one before. Does not wait for replies. */
    record Send(List<Call> calls, Packing packing, long staggerMicros) implements Step {
        public static Send of(Call... calls) {
            return together(List.of(calls));
        }

        public static Send together(List<Call> calls) {
            return new Send(calls, Packing.SEPARATE, 0);
        }

        public Send with(List<Call> others) {
            return new Send(others, packing, staggerMicros);
        }
    }

    enum Packing {
        SEPARATE,
        /** One JSON-RPC batch array for each connection. */
        ARRAY
    }

    /** Waits for every reply that is owed. */
    record Await() implements Step {}

    record Pause(long millis) implements Step {}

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

    /** Runs the user's own check of {dir}. */
    record Verify(String command) implements Step {}

    /** Stops the server and starts it again on the same folder. */
    record Restart() implements Step {}

    /** Hangs up on one call's POST. */
    record Drop(String call) implements Step {}

    /** Whether it is something that a well-behaved, quiet client would not do. */
    default boolean disturbs() {
        return this instanceof Cancel || this instanceof Drop || this instanceof Restart;
    }
}
