package dev.mcprace.workload;

import dev.mcprace.history.Action;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.List;
import net.jqwik.api.Arbitrary;

/** The server goes away, or a call's stream does, in mid-call. */
final class ClientEndings implements Workload {
    @Override
    public String name() {
        return "disconnects";
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Arbitrary<Script> scripts = Script.any(model);
        Generator exit = Generator.of("exit", scripts.map(script -> ending(script, false)));
        return model.endpoint().streamPerCall()
                ? List.of(
                        Generator.of("end of stream", scripts.map(script -> ending(script, true)))
                                .tries(2),
                        exit)
                : List.of(exit);
    }

    /** The time that the call is said to take allows for a client that first tries to reconnect. */
    private Scenario ending(Script script, boolean streamOnly) {
        Call call = script.echo().taking(500);
        script.hold(call).then(new Step.Pause(20));
        return (streamOnly ? script.serve(Cue.Kind.END_STREAM, call) : script.act(Action.EXIT)).as(this);
    }
}
