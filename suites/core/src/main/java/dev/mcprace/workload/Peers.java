package dev.mcprace.workload;

import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.List;
import java.util.stream.Stream;

/** What the workloads of an awkward peer share. */
final class Peers {
    private static final long SOLO_ALLOWANCE_MILLIS = 800;

    private Peers() {}

    /** Up to that many calls of one recipe, fewer if a server that runs them in turn would take long. */
    static List<Call> calls(Planner planner, CallTemplate template, int most) {
        return Stream.generate(() -> planner.call(template))
                .limit(Math.max(
                        Math.min(2, most), Math.min(most, SOLO_ALLOWANCE_MILLIS / Math.max(1, template.millis()))))
                .toList();
    }

    static List<Call> quick(Planner planner, ServerModel model, int most) {
        return calls(planner, planner.pick(model.telltales()), most);
    }

    static List<Call> on(int connection, List<Call> calls) {
        return calls.stream().map(call -> call.on(connection)).toList();
    }

    /** Lands inside the call. */
    static Step partWay(Call call) {
        return new Step.Pause(Math.min(100, call.solo().millis() / 3));
    }

    /** Outlasts a call that we no longer wait for, since its end is when servers trip. */
    static Step outlast(Call call) {
        return new Step.Pause(call.solo().millis() * 5 / 4 + 30);
    }

    static Call withProgress(Planner planner, Call call) {
        return call.withMeta("progressToken", Markers.next(planner.random()));
    }
}
