package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.history.Action;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;

/** Drops a POST, ends a session with work in flight, resumes a stream and holds several. */
final class Disconnects implements Workload {
    private static final String NAME = "disconnects";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String requirement() {
        return "HTTP";
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Arm> arms = new ArrayList<>();
        if (endpoint.streamPerCall()) {
            arms.add(Arm.of("drop", 0.6, planner -> drop(planner, model)));
        }
        if (endpoint.sessions() && endpoint.manyClients()) {
            arms.add(Arm.early("end a session", 0.5, planner -> endSession(planner, model)));
        }
        if (endpoint.streamPerCall() && endpoint.sessions()) {
            arms.add(Arm.early("resume", 0.4, planner -> resume(planner, model)));
            arms.add(Arm.of(
                    "several streams",
                    0.2,
                    planner -> planner.scenario(
                            NAME,
                            new Step.Act(Action.LISTEN, 0),
                            Step.Send.together(Peers.calls(planner, planner.pick(model.talkative()), 4).stream()
                                    .map(call -> Peers.withProgress(planner, call))
                                    .toList()))));
        }
        return arms;
    }

    private static Scenario drop(Planner planner, ServerModel model) {
        List<Call> calls = Peers.calls(planner, planner.pick(model.windows()), 6);
        List<Step> steps = new ArrayList<>(List.of(Step.Send.together(calls), Peers.partWay(calls.get(0))));
        calls.stream().limit(calls.size() / 2).forEach(call -> steps.add(new Step.Drop(call.label())));
        steps.add(Peers.outlast(calls.get(0)));
        return planner.scenario(NAME, steps);
    }

    private static Scenario endSession(Planner planner, ServerModel model) {
        CallTemplate template = planner.inTurn(model.slowOrAny());
        Call doomed = planner.call(template).on(1);
        return planner.scenario(
                NAME,
                Step.Send.of(doomed, planner.call(template)),
                Peers.partWay(doomed),
                new Step.Act(Action.END_SESSION, 1),
                Peers.outlast(doomed),
                Step.Send.together(
                        model.endpoint().streamPerCall()
                                ? List.of(planner.plain("tools/list", Json.object())
                                        .on(1))
                                : List.of()));
    }

    /** Other streams have events while this one is away, which a careless event store replays too. */
    private static Scenario resume(Planner planner, ServerModel model) {
        Call slow = Peers.withProgress(planner, planner.call(planner.inTurn(model.slowOrAny())));
        return planner.scenario(
                NAME,
                Step.Send.of(slow),
                Peers.partWay(slow),
                Step.Send.of(
                        planner.plain("tools/list", Json.object()),
                        Peers.withProgress(planner, planner.call(model.talkative()))),
                new Step.AwaitFirst(),
                new Step.Reconnect(slow.label()),
                new Step.Pause(60),
                Peers.outlast(slow));
    }
}
