package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Requests in the same write as the handshake of a new process, and many handshakes at once. */
final class HandshakeRaces implements Workload {
    private static final String NAME = "handshake";
    private static final int FIRST_NEWCOMER = 10;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String requirement() {
        return "a second session, or a server that mcprace launches";
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Arm> arms = new ArrayList<>();
        if (!endpoint.renewable()) {
            return arms;
        }
        // With a session, nothing can be sent until the reply to initialize has named it.
        boolean canPipeline = !endpoint.streamPerCall() || !endpoint.sessions();
        for (Step.Lead lead : List.of(Step.Lead.INITIALIZE, Step.Lead.INITIALIZED)) {
            if (lead == Step.Lead.INITIALIZE
                    ? !canPipeline
                    : endpoint.revision().stateless()) {
                continue;
            }
            arms.add(Arm.of("with " + lead, 0.4, planner -> behind(planner, model, lead, Step.Packing.SEPARATE)));
            if (endpoint.batches()) {
                arms.add(Arm.batched(
                        "array with " + lead,
                        lead == Step.Lead.INITIALIZE ? 6 : 2,
                        planner -> behind(planner, model, lead, Step.Packing.ARRAY)));
            }
        }
        if (endpoint.manyClients() && !endpoint.revision().stateless()) {
            arms.add(Arm.early("many at once", 0.5, planner -> crowd(planner, endpoint)));
        }
        return arms;
    }

    private static Scenario behind(Planner planner, ServerModel model, Step.Lead lead, Step.Packing packing) {
        List<CallTemplate> standalone =
                model.where(template -> template.sources().isEmpty() && template.millis() < 300);
        List<Call> calls = Stream.generate(() -> planner.call(
                        standalone.isEmpty() ? model.where(template -> !template.callsTool()) : standalone))
                .limit(planner.between(2, 6))
                .toList();
        Scenario scenario = planner.scenario(
                NAME,
                new Step.Send(
                        Peers.on(0, calls).stream()
                                .filter(call -> call.connection() == 0)
                                .toList(),
                        packing,
                        0,
                        0,
                        lead));
        return scenario.needing(Need.COLD);
    }

    /** Each handshake is then repeated alone, which says what it should have got. A bystander's tools must stay its own. */
    private static Scenario crowd(Planner planner, Endpoint endpoint) {
        List<Revision> revisions = Stream.of(Revision.values())
                .filter(revision -> !revision.stateless())
                .toList();
        IntFunction<Call> hello = n -> {
            Revision revision = revisions.get(n % revisions.size());
            return planner.plain(
                            "initialize",
                            Envelope.initialize(
                                    revision, n % 3 == 0 ? Envelope.capabilities(revision, false) : Json.object()))
                    .on(FIRST_NEWCOMER + n);
        };
        boolean cold = endpoint.launched() && planner.chance(0.3);
        Supplier<List<Step>> list = () ->
                cold ? List.of() : List.of(Step.Send.of(planner.plain("tools/list", Json.object())), new Step.Await());
        List<Step> steps = new ArrayList<>(list.get());
        steps.addAll(list.get());
        steps.addAll(
                List.of(Step.Send.together(IntStream.range(0, 8).mapToObj(hello).toList()), new Step.Await()));
        IntStream.range(8, 12).forEach(n -> steps.addAll(List.of(Step.Send.of(hello.apply(n)), new Step.Await())));
        steps.addAll(list.get());
        return cold ? planner.scenario(NAME, steps).needing(Need.COLD) : planner.scenario(NAME, steps);
    }
}
