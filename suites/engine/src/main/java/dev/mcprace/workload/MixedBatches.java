package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Two to 64 overlapping calls that mix tools, resources, prompts and lists. */
final class MixedBatches implements Workload {
    @Override
    public String name() {
        return "mixed";
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Batches batches = new Batches(model, name());
        Arbitrary<CallTemplate> tool =
                Draw.either(0.5, Batches.anyOf(model.windows()), Batches.anyOf(model.quickTools()));
        List<Generator> generators = new ArrayList<>(List.of(
                Generator.of("narrow", batches.mixed(2, 8).flatMap(Batches::staggered))
                        .tries(9),
                Generator.of("wide", batches.mixed(9, 64).flatMap(Batches::staggered))
                        .tries(3),
                // Calls to one tool finish at the same moment, which is when replies collide on their way out.
                Generator.of(
                                "one tool",
                                Combinators.combine(batches.planners(), tool, Draw.oneOf(List.of(4, 16, 32)))
                                        .as(this::rounds))
                        .tries(4)));
        // A mixed batch has these only by chance: two lists at once, and a second client.
        List<CallTemplate> lists =
                model.where(template -> template.accepted() && template.method().endsWith("/list"));
        if (lists.size() > 1) {
            generators.add(Generator.of("lists", batches.of(lists)).tries(2));
        }
        if (model.endpoint().manyClients()) {
            generators.add(Generator.of(
                            "two clients",
                            batches.of(Batches.anyOf(model.windows()), 8)
                                    .flatMap(batch -> batches.spread(batch, List.of(2))))
                    .tries(2));
        }
        generators.addAll(PureReads.generators(model, name()));
        if (model.endpoint().batches()) {
            generators.add(Generator.of("arrays", batches.mixed(2, 24).map(MixedBatches::asArray))
                    .withBatchArrays()
                    .tries(4));
        }
        return generators;
    }

    static Scenario asArray(Scenario scenario) {
        return Batches.mapSends(scenario, send -> new Step.Send(send.calls(), Step.Packing.ARRAY, 0));
    }

    private Scenario rounds(Planner planner, CallTemplate template, int width) {
        List<Step> steps = new ArrayList<>();
        boolean costly = template.millis() > 200 || 2L * template.replyBytes() > Batches.burstBytes();
        for (int round = costly ? 1 : 3; round > 0; round--) {
            steps.add(Step.Send.together(planner.calls(Batches.copies(template, width))));
            steps.add(new Step.Await());
        }
        return planner.scenario(name(), steps);
    }
}
