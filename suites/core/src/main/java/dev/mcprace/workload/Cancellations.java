package dev.mcprace.workload;

import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cancels calls before, during and after their replies, and watches their neighbours. */
final class Cancellations implements Workload {
    private static final String NAME = "cancel";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Arm> arms = new ArrayList<>(List.of(
                Arm.early("during", 0.5, planner -> during(planner, model, null, null, 0)),
                Arm.of("burst", 0.7, planner -> burst(planner, model))));
        if (!byHangingUp(endpoint)) {
            arms.add(Arm.of("after and unknown", 0.15, planner -> afterwards(planner, model)));
        }
        if (endpoint.renewable()) {
            arms.add(Arm.of("id 0", 0.1, planner -> during(planner, model, RequestId.of(0), null, 0)));
            arms.add(Arm.early("string beside number", 0.15, planner -> {
                int id = planner.between(1, 999);
                return during(planner, model, RequestId.of(Integer.toString(id)), RequestId.of(id), 0);
            }));
        }
        // With no session, nothing says which client a cancellation comes from.
        if (endpoint.manyClients() && (endpoint.sessions() || byHangingUp(endpoint))) {
            arms.add(Arm.early(
                    "another session", 0.3, planner -> during(planner, model, RequestId.of(7), RequestId.of(7), 1)));
        }
        return arms;
    }

    private static boolean byHangingUp(Endpoint endpoint) {
        return endpoint.revision().stateless() && endpoint.streamPerCall();
    }

    private static Step cancel(Endpoint endpoint, Call call) {
        return byHangingUp(endpoint) ? new Step.Drop(call.label()) : Step.Cancel.of(call);
    }

    private static Scenario during(
            Planner planner,
            ServerModel model,
            @Nullable RequestId cancelledId,
            @Nullable RequestId neighbourId,
            int neighbourConnection) {
        CallTemplate template = planner.inTurn(model.slowOrAny());
        Call cancelled = planner.call(template).withId(cancelledId);
        List<Call> calls = new ArrayList<>(
                List.of(cancelled, planner.call(template).withId(neighbourId).on(neighbourConnection)));
        Collections.shuffle(calls, planner.random());
        return planner.scenario(
                NAME,
                new Step.Send(calls, Step.Packing.SEPARATE, 1000),
                Peers.partWay(cancelled),
                cancel(model.endpoint(), cancelled),
                Peers.outlast(cancelled));
    }

    /** The cancellations come at once, or just as the replies do. */
    private static Scenario burst(Planner planner, ServerModel model) {
        List<Call> calls =
                Peers.calls(planner, planner.pick(planner.chance(0.5) ? model.windows() : model.quickTools()), 16);
        List<Step> steps = new ArrayList<>(List.of(
                Step.Send.together(calls),
                planner.oneOf(List.of(
                        new Step.Pause(0),
                        new Step.AwaitFirst(),
                        new Step.Pause(calls.get(0).solo().millis() - 1)))));
        calls.stream()
                .skip(1)
                .filter(call -> planner.chance(0.6))
                .forEach(call -> steps.add(cancel(model.endpoint(), call)));
        steps.add(Peers.outlast(calls.get(0)));
        return planner.scenario(NAME, steps);
    }

    private static Scenario afterwards(Planner planner, ServerModel model) {
        Call finished = planner.call(model.telltales());
        Call running = planner.call(model.windows());
        // Ids that no scenario uses, in case the server remembers them.
        return planner.scenario(
                NAME,
                Step.Send.of(finished),
                new Step.Await(),
                Step.Send.of(running),
                Step.Cancel.of(finished),
                Step.Cancel.of(finished),
                new Step.Cancel(0, null, RequestId.of(-1000 - planner.between(0, 999))),
                new Step.Cancel(0, null, RequestId.of(Markers.next(planner.random()))));
    }
}
