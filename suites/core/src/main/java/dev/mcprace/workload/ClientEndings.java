package dev.mcprace.workload;

import dev.mcprace.history.Action;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.List;

/** The server goes away, or a call's stream does, in mid-call. */
final class ClientEndings implements Workload {
    @Override
    public String name() {
        return "disconnects";
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        Arm exit = Arm.early("exit", 0.4, planner -> ending(planner, false));
        return model.endpoint().streamPerCall()
                ? List.of(Arm.early("end of stream", 0.5, planner -> ending(planner, true)), exit)
                : List.of(exit);
    }

    /** The time that the call is said to take allows for a client that first tries to reconnect. */
    private Scenario ending(Planner planner, boolean streamOnly) {
        Script script = new Script(planner);
        Call call = script.echo().taking(500);
        script.hold(call).then(new Step.Pause(20));
        return (streamOnly ? script.serve(Cue.Kind.END_STREAM, call) : script.act(Action.EXIT)).as(this);
    }
}
