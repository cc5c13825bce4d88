package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.history.Action;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;

/** A server that stops reading, and one that fills its stderr. */
final class ClientPipes implements Workload {
    // More than a pipe or a socket pair holds.
    private static final int BLOCKING_BYTES = 600_000;
    private static final int BLOCKING_REQUESTS = 100;
    private static final long CLOSING_MILLIS = 2500;

    @Override
    public String name() {
        return "pipes";
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        boolean asks = !endpoint.revision().stateless();
        List<Arm> arms = new ArrayList<>(List.of(
                Arm.early("replies", 1, planner -> replies(planner, asks)),
                Arm.early("deadlines", 1, planner -> deadlines(planner, asks)),
                Arm.of("close", 0.2, planner -> close(planner, asks))));
        if (endpoint.transport() == Transport.STDIO) {
            arms.add(Arm.early("stderr", 0.3, planner -> {
                Script script = new Script(planner);
                return script.hold(script.echo().taking(200))
                        .act(Action.FLOOD_STDERR)
                        .as(this);
            }));
        }
        if (endpoint.transport() == Transport.STDIO && asks) {
            arms.add(Arm.of(
                    "siege",
                    0.2,
                    planner -> new Script(planner).then(new Step.Siege()).as(this)));
        }
        return arms;
    }

    /** Leaves the client with a write that cannot finish: a large call, its answers to us, or both. */
    private static Script block(Planner planner, Script script, boolean asks) {
        script.act(Action.STALL);
        if (!asks || planner.chance(0.5)) {
            script.send(script.padded(BLOCKING_BYTES))
                    .then(new Step.AwaitBlocked())
                    .then(new Step.Pause(20));
        }
        return asks
                ? script.send(script.request(ClientCalls.UNKNOWN_METHOD, Json.object()))
                        .then(new Step.Flood(BLOCKING_REQUESTS))
                        .then(new Step.AwaitBlocked())
                        .then(new Step.Pause(60))
                : script;
    }

    private Scenario replies(Planner planner, boolean asks) {
        Script script = new Script(planner);
        return block(planner, script.hold(script.echo().taking(100)), asks)
                .await()
                .as(this);
    }

    /** The first call shows that the driver keeps deadlines at all. */
    private Scenario deadlines(Planner planner, boolean asks) {
        Script script = new Script(planner);
        Call control = script.withDeadline();
        Call host = script.echo();
        script.send(control)
                .serve(Cue.Kind.WITHHOLD, control)
                .await()
                .send(host)
                .serve(Cue.Kind.WITHHOLD, host);
        return block(planner, script, asks)
                .send(script.withDeadline())
                .await()
                .act(Action.RESUME)
                .serve(Cue.Kind.REPLY, host)
                .as(this);
    }

    private Scenario close(Planner planner, boolean asks) {
        Script script = new Script(planner);
        return block(planner, script, asks)
                .send(planner.plain(ClientCalls.CLOSE, Json.object()).taking(CLOSING_MILLIS))
                .await()
                .as(this);
    }
}
