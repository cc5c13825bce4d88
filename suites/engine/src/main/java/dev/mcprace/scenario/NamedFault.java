package dev.mcprace.scenario;

import dev.mcprace.history.Action;
import java.util.Locale;
import java.util.function.Function;

/** The faults that a scenario in short form can name. Each follows a call, and acts on that call or its connection. */
public enum NamedFault {
    CANCEL(Step.Cancel::of),
    DISCONNECT(call -> new Step.Drop(call.label())),
    FREEZE(call -> new Step.Freeze(150)),
    STOP_READING(call -> new Step.Act(Action.STALL, call.connection())),
    READ_AGAIN(call -> new Step.Act(Action.RESUME, call.connection())),
    END_SESSION(call -> new Step.Act(Action.END_SESSION, call.connection())),
    CLOSE_INPUT(call -> new Step.Act(Action.CLOSE_INPUT, call.connection())),
    EXPIRE_TOKEN(call -> new Step.Act(Action.EXPIRE_TOKEN, 0)),
    RESTART(call -> new Step.Restart());

    @SuppressWarnings("ImmutableEnumChecker") // the functions hold no state
    private final Function<Call, Step> step;

    NamedFault(Function<Call, Step> step) {
        this.step = step;
    }

    public Step on(Call call) {
        return step.apply(call);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
