package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Equal and confusable ids. Whether a case is legal is read from the history, so it stays right as a scenario shrinks. */
final class IdCollisions implements Workload {
    private static final String NAME = "ids";
    private static final long TWO_TO_53 = 1L << 53;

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
        // Where the server cannot tell one client from two, it is run as two, which is legal.
        boolean oneClientVisible = endpoint.sessions() || !endpoint.streamPerCall();
        if (endpoint.manyClients()) {
            // First of all, since crossed clients otherwise show as hangs, which take long to wait out.
            arms.add(Arm.early("two clients", 2, planner -> equalIds(planner, model, 1, Step.Packing.SEPARATE)));
        }
        // Processes meet in whatever they share: a daemon behind them, or files named after ids.
        ServerModel readers = model.keeping(template -> template.callsTool()
                && template.solo().reflects()
                && !template.solo().writes());
        if (endpoint.transport() == Transport.STDIO
                && !readers.where(CallTemplate::accepted).isEmpty()) {
            arms.add(Arm.of(
                    "two processes",
                    0.1,
                    planner ->
                            equalIds(planner, readers, 1, Step.Packing.SEPARATE).needing(Need.TWO_PROCESSES)));
        }
        arms.add(Arm.early("number and string", 0.5, planner -> numberAndString(planner, model)));
        if (oneClientVisible) {
            arms.add(Arm.early("reuse in flight", 0.3, planner -> equalIds(planner, model, 0, Step.Packing.SEPARATE)));
        }
        if (endpoint.streamPerCall() && oneClientVisible) {
            arms.add(Arm.early("reuse after a disconnect", 0.3, planner -> afterAbandoning(planner, model, 0, true)));
        }
        if (endpoint.streamPerCall() && endpoint.manyClients()) {
            arms.add(Arm.of(
                    "another client after a disconnect", 0.3, planner -> afterAbandoning(planner, model, 1, true)));
        }
        if (oneClientVisible) {
            arms.add(Arm.of("reuse after a cancel", 0.1, planner -> afterAbandoning(planner, model, 0, false)));
        }
        arms.add(Arm.of("reuse after the reply", 0.1, planner -> afterReply(planner, model)));
        arms.add(Arm.of(
                "zero, negative and empty",
                0.1,
                planner -> together(
                        planner, model, RequestId.of(0), RequestId.of(-planner.between(1, 9)), RequestId.of(""))));
        arms.add(Arm.of(
                "above 2^53",
                0.05,
                planner -> together(planner, model, RequestId.of(TWO_TO_53), RequestId.of(TWO_TO_53 + 1))));
        arms.add(Arm.of(
                "1 and 1.0",
                0.02,
                planner -> together(planner, model, RequestId.of(1), RequestId.of(Json.parse("1.0")))));
        if (endpoint.batches() && oneClientVisible) {
            arms.add(
                    Arm.batched("reuse in one batch", 0.2, planner -> equalIds(planner, model, 0, Step.Packing.ARRAY)));
        }
        return arms;
    }

    /** The first of a pair must end while the second is pending, and the two replies must be told apart. */
    private static List<Call> pair(Planner planner, ServerModel model, boolean sharedStream) {
        CallTemplate first = planner.pick(model.windows());
        List<CallTemplate> unlike = model.where(
                other -> !other.key().equals(first.key()) && other.accepted() && other.millis() <= 10 * first.millis());
        if (first.solo().reflects() || sharedStream || unlike.isEmpty()) {
            return List.of(planner.call(first), planner.call(first));
        }
        CallTemplate second = planner.pick(unlike);
        Comparator<CallTemplate> byTime = Comparator.comparingLong(CallTemplate::millis);
        return Stream.of(first, second)
                .sorted(second.millis() >= 10 ? byTime : byTime.reversed())
                .map(planner::call)
                .toList();
    }

    private static Scenario equalIds(Planner planner, ServerModel model, int otherConnection, Step.Packing packing) {
        boolean sharedStream =
                otherConnection == 0 && (!model.endpoint().streamPerCall() || packing == Step.Packing.ARRAY);
        List<Call> calls = new ArrayList<>();
        for (int id = 1; id <= 4 && (id == 1 || calls.get(0).solo().millis() < 300); id++) {
            List<Call> pair = pair(planner, model, sharedStream);
            int first = id % 2 == 1 ? 0 : otherConnection;
            calls.add(pair.get(0).withId(RequestId.of(id)).on(first));
            calls.add(pair.get(1).withId(RequestId.of(id)).on(otherConnection - first));
        }
        return planner.scenario(NAME, new Step.Send(calls, packing, stagger(planner, calls.get(0))));
    }

    private static long stagger(Planner planner, Call first) {
        return planner.chance(0.3) ? 0 : Math.min(5000, first.solo().millis() * 100);
    }

    private static Scenario numberAndString(Planner planner, ServerModel model) {
        List<Call> pair = pair(planner, model, false);
        int number = planner.between(1, 999);
        List<RequestId> ids = new ArrayList<>(List.of(RequestId.of(number), RequestId.of(Integer.toString(number))));
        Collections.shuffle(ids, planner.random());
        return planner.scenario(
                NAME,
                new Step.Send(
                        List.of(pair.get(0).withId(ids.get(0)), pair.get(1).withId(ids.get(1))),
                        Step.Packing.SEPARATE,
                        stagger(planner, pair.get(0))));
    }

    private static Scenario afterAbandoning(
            Planner planner, ServerModel model, int otherConnection, boolean disconnect) {
        List<Call> pair = pair(planner, model, !model.endpoint().streamPerCall());
        Call first = pair.get(0).withId(RequestId.of(1));
        // A cancel that overtakes on another POST would hit the second call, which is then rightly unanswered.
        List<Step> abandon =
                disconnect ? List.of(new Step.Drop(first.label())) : List.of(Step.Cancel.of(first), new Step.Fence());
        List<Step> steps = new ArrayList<>(List.of(
                Step.Send.of(first), new Step.Pause(Math.min(100, first.solo().millis() / 3))));
        steps.addAll(abandon);
        steps.add(Step.Send.of(pair.get(1).withId(RequestId.of(1)).on(otherConnection)));
        return planner.scenario(NAME, steps);
    }

    private static Scenario afterReply(Planner planner, ServerModel model) {
        RequestId id = RequestId.of(planner.between(1, 999));
        return planner.scenario(
                NAME,
                Step.Send.of(planner.call(model.telltales()).withId(id)),
                new Step.Await(),
                Step.Send.of(planner.call(model.telltales()).withId(id)));
    }

    private static Scenario together(Planner planner, ServerModel model, RequestId... ids) {
        return planner.scenario(
                NAME,
                Step.Send.together(Stream.of(ids)
                        .map(id -> planner.call(model.telltales()).withId(id))
                        .toList()));
    }
}
