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
    public List<Arm> arms(Repertoire repertoire) {
        Lane lane = repertoire.lane();
        List<Arm> arms = new ArrayList<>(List.of(
                Arm.early("during", 0.5, planner -> during(planner, repertoire, null, null, 0)),
                Arm.of("burst", 0.7, planner -> burst(planner, repertoire))));
        if (!byHangingUp(lane)) {
            arms.add(Arm.of("after and unknown", 0.15, planner -> afterwards(planner, repertoire)));
        }
        if (lane.renewable()) {
            arms.add(Arm.of("id 0", 0.1, planner -> during(planner, repertoire, RequestId.of(0), null, 0)));
            arms.add(Arm.early("string beside number", 0.15, planner -> {
                int id = planner.between(1, 999);
                return during(planner, repertoire, RequestId.of(Integer.toString(id)), RequestId.of(id), 0);
            }));
        }
        // With no session, nothing says which client a cancellation comes from.
        if (lane.manyClients() && (lane.sessions() || byHangingUp(lane))) {
            arms.add(Arm.early(
                    "another session",
                    0.3,
                    planner -> during(planner, repertoire, RequestId.of(7), RequestId.of(7), 1)));
        }
        return arms;
    }

    private static boolean byHangingUp(Lane lane) {
        return lane.revision().stateless() && lane.streamPerCall();
    }

    private static Step cancel(Lane lane, Call call) {
        return byHangingUp(lane) ? new Step.Drop(call.label()) : Step.Cancel.of(call);
    }

    private static Scenario during(
            Planner planner,
            Repertoire repertoire,
            @Nullable RequestId cancelledId,
            @Nullable RequestId neighbourId,
            int neighbourConnection) {
        Recipe recipe = planner.inTurn(repertoire.slowOrAny());
        Call cancelled = planner.call(recipe).withId(cancelledId);
        List<Call> calls = new ArrayList<>(
                List.of(cancelled, planner.call(recipe).withId(neighbourId).on(neighbourConnection)));
        Collections.shuffle(calls, planner.random());
        return planner.scenario(
                NAME,
                new Step.Send(calls, Step.Packing.SEPARATE, 1000),
                Peers.partWay(cancelled),
                cancel(repertoire.lane(), cancelled),
                Peers.outlast(cancelled));
    }

    /** The cancellations come at once, or just as the replies do. */
    private static Scenario burst(Planner planner, Repertoire repertoire) {
        List<Call> calls = Peers.calls(
                planner, planner.pick(planner.chance(0.5) ? repertoire.windows() : repertoire.quickTools()), 16);
        List<Step> steps = new ArrayList<>(List.of(
                Step.Send.together(calls),
                planner.oneOf(List.of(
                        new Step.Pause(0),
                        new Step.AwaitFirst(),
                        new Step.Pause(calls.get(0).solo().millis() - 1)))));
        calls.stream()
                .skip(1)
                .filter(call -> planner.chance(0.6))
                .forEach(call -> steps.add(cancel(repertoire.lane(), call)));
        steps.add(Peers.outlast(calls.get(0)));
        return planner.scenario(NAME, steps);
    }

    private static Scenario afterwards(Planner planner, Repertoire repertoire) {
        Call finished = planner.call(repertoire.telltales());
        Call running = planner.call(repertoire.windows());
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
