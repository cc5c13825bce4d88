package dev.mcprace.workload;

import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Two to 64 overlapping calls that mix tools, resources, prompts and lists. */
final class MixedBatches implements Workload {
    private static final String NAME = "mixed";
    private static final long SOLO_ALLOWANCE_MILLIS = 1500;
    private static final List<Long> STAGGERS_MICROS = List.of(0L, 0L, 0L, 50L, 300L, 2000L);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        List<Arm> arms = new ArrayList<>(List.of(
                Arm.of("narrow", 3, planner -> burst(planner, model, planner.between(2, 8), Step.Packing.SEPARATE)),
                Arm.of("wide", 2, planner -> burst(planner, model, planner.between(9, 64), Step.Packing.SEPARATE)),
                Arm.of("one tool", 2, planner -> rounds(planner, model))));
        if (model.endpoint().batches()) {
            arms.add(Arm.batched(
                    "arrays", 3, planner -> burst(planner, model, planner.between(2, 24), Step.Packing.ARRAY)));
        }
        return arms;
    }

    private static Scenario burst(Planner planner, ServerModel model, int width, Step.Packing packing) {
        int connections = model.endpoint().manyClients() ? planner.oneOf(List.of(1, 1, 2, 3)) : 1;
        List<CallTemplate> tools = model.where(CallTemplate::callsTool);
        List<CallTemplate> quick = model.quickTools();
        List<Call> calls = new ArrayList<>();
        long solo = 0;
        while (calls.size() < width && (calls.size() < 2 || solo < SOLO_ALLOWANCE_MILLIS)) {
            Call call = planner.call(
                    planner.chance(0.7)
                            ? quick
                            : planner.chance(0.1) && !tools.isEmpty()
                                    ? tools
                                    : model.where(template -> !template.callsTool()));
            solo += call.solo().millis();
            calls.add(call.on(calls.size() % connections));
        }
        return planner.scenario(
                NAME,
                new Step.Send(calls, packing, packing == Step.Packing.ARRAY ? 0 : planner.oneOf(STAGGERS_MICROS)));
    }

    /** Calls to one tool finish at the same moment, which is when replies collide on their way out. */
    private static Scenario rounds(Planner planner, ServerModel model) {
        CallTemplate template = planner.pick(planner.chance(0.5) ? model.windows() : model.quickTools());
        int width = (int) Math.max(
                2, Math.min(planner.oneOf(List.of(4, 16, 32)), SOLO_ALLOWANCE_MILLIS / Math.max(1, template.millis())));
        List<Step> steps = new ArrayList<>();
        for (int round = template.millis() > 200 ? 1 : 3; round > 0; round--) {
            steps.add(Step.Send.together(
                    Stream.generate(() -> planner.call(template)).limit(width).toList()));
            steps.add(new Step.Await());
        }
        return planner.scenario(NAME, steps);
    }
}
