package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.history.Action;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;

/** Drops a POST, ends a session with work in flight, resumes a stream and holds several. */
final class Disconnects implements Workload {
    @Override
    public String name() {
        return "disconnects";
    }

    @Override
    public String requirement() {
        return "HTTP";
    }

    @Override
    public List<Variation> variations(ServerModel model) {
        return model.endpoint().streamPerCall()
                ? List.of(new Variation(Variation.Layer.FAULT, Disconnects::droppingSome))
                : List.of();
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        Batches batches = new Batches(model, name());
        List<Generator> all = new ArrayList<>();
        if (endpoint.streamPerCall()) {
            all.add(Generator.of(
                            "drop",
                            batches.of(Batches.anyOf(model.windows()), 6).flatMap(Disconnects::droppingSome))
                    .tries(2));
        }
        if (endpoint.sessions() && endpoint.manyClients()) {
            all.add(Generator.inTurn(
                            "end a session",
                            turn -> batches.of(Batches.inTurn(model.slowOrAny(), turn), 2)
                                    .map(pair -> endSession(pair, endpoint)))
                    .tries(2));
        }
        if (endpoint.streamPerCall() && endpoint.sessions()) {
            all.add(Generator.inTurn(
                    "resume",
                    turn -> batches.each(
                                    List.of(Batches.inTurn(model.slowOrAny(), turn), Batches.anyOf(model.talkative())))
                            .map(Disconnects::resume)));
            all.add(Generator.of(
                    "several streams",
                    batches.of(Batches.anyOf(model.talkative()), 4)
                            .map(scenario -> Batches.mapBurst(scenario, (call, i) -> Batches.withProgress(call))
                                    .around(List.of(new Step.Act(Action.LISTEN, 0)), List.of()))));
        }
        return all;
    }

    private static Arbitrary<Scenario> droppingSome(Scenario scenario) {
        return Cancellations.abandoningSome(scenario, call -> new Step.Drop(call.label()));
    }

    private static Scenario endSession(Scenario pair, Endpoint endpoint) {
        Call doomed = pair.burst().get(0).on(1);
        return pair.overlapping(
                        Step.Send.of(doomed, pair.burst().get(1)),
                        Batches.partWay(doomed),
                        new Step.Act(Action.END_SESSION, 1),
                        Batches.outlast(List.of(doomed)))
                .around(
                        List.of(),
                        endpoint.streamPerCall()
                                ? List.of(Step.Send.of(Call.plain("list", 1, "tools/list", Json.object())))
                                : List.of());
    }

    /** Other streams have events while this one is away, which a careless event store replays too. */
    private static Scenario resume(Scenario pair) {
        Call slow = Batches.withProgress(pair.burst().get(0));
        return pair.overlapping(
                Step.Send.of(slow),
                Batches.partWay(slow),
                Step.Send.of(
                        Call.plain("list", 0, "tools/list", Json.object()),
                        Batches.withProgress(pair.burst().get(1))),
                new Step.AwaitFirst(),
                new Step.Reconnect(slow.label()),
                new Step.Pause(60),
                Batches.outlast(List.of(slow)));
    }
}
