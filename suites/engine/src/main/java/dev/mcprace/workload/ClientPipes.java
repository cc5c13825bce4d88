package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.generate.Draw;
import dev.mcprace.history.Action;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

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
    public List<Generator> generators(ServerModel model) {
        Arbitrary<Script> scripts = Script.any(model);
        Endpoint endpoint = model.endpoint();
        boolean asks = !endpoint.revision().stateless();
        Arbitrary<Boolean> largeCall = Draw.chance(asks ? 0.5 : 1);
        List<Generator> all = new ArrayList<>(List.of(
                Generator.of(
                                "replies",
                                Combinators.combine(scripts, largeCall)
                                        .as((script, large) -> replies(script, large, asks)))
                        .tries(3),
                Generator.of(
                                "deadlines",
                                Combinators.combine(scripts, largeCall)
                                        .as((script, large) -> deadlines(script, large, asks)))
                        .tries(3),
                Generator.of(
                        "close",
                        Combinators.combine(scripts, largeCall).as((script, large) -> close(script, large, asks)))));
        if (endpoint.transport() == Transport.STDIO) {
            all.add(Generator.of(
                    "stderr",
                    scripts.map(script -> script.hold(script.echo().taking(200))
                            .act(Action.FLOOD_STDERR)
                            .as(this))));
        }
        if (endpoint.transport() == Transport.STDIO && asks) {
            all.add(Generator.of(
                    "siege", scripts.map(script -> script.then(new Step.Siege()).as(this))));
        }
        return all;
    }

    /** Leaves the client with a write that cannot finish: a large call, its answers to us, or both. */
    private static Script block(Script script, boolean largeCall, boolean asks) {
        script.act(Action.STALL);
        if (largeCall) {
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

    private Scenario replies(Script script, boolean largeCall, boolean asks) {
        return block(script.hold(script.echo().taking(100)), largeCall, asks)
                .await()
                .as(this);
    }

    /** The first call shows that the driver keeps deadlines at all. */
    private Scenario deadlines(Script script, boolean largeCall, boolean asks) {
        Call control = script.withDeadline();
        Call host = script.echo();
        script.send(control)
                .serve(Cue.Kind.WITHHOLD, control)
                .await()
                .send(host)
                .serve(Cue.Kind.WITHHOLD, host);
        return block(script, largeCall, asks)
                .send(script.withDeadline())
                .await()
                .act(Action.RESUME)
                .serve(Cue.Kind.REPLY, host)
                .as(this);
    }

    private Scenario close(Script script, boolean largeCall, boolean asks) {
        return block(script, largeCall, asks)
                .send(script.plain(ClientCalls.CLOSE).taking(CLOSING_MILLIS))
                .await()
                .as(this);
    }
}
