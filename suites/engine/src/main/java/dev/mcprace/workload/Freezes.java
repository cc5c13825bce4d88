package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.model.CallClass;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Stops the server for a moment in mid-burst, as a GC pause or CPU throttling would. */
final class Freezes implements Workload {
    @Override
    public String name() {
        return "freezes";
    }

    @Override
    public String requirement() {
        return "a server that mcprace launches, on a system with signals";
    }

    @Override
    public boolean differsByRevision() {
        return false;
    }

    /** A pause lets timers run out in mid-call, so it adds nothing to the races of tools that wait for nothing. */
    @Override
    public List<Variation> variations(ServerModel model) {
        Set<CallClass> classes = model.where(CallTemplate::callsTool).stream()
                .map(template -> model.state().traces().classOf(template.tool()))
                .collect(Collectors.toSet());
        return model.endpoint().freezable()
                        && (classes.isEmpty()
                                || !Set.of(CallClass.ATOMIC, CallClass.ONE_TURN).containsAll(classes))
                ? List.of(new Variation(
                        Variation.Layer.FAULT,
                        scenario -> freeze(scenario.burst().get(0).solo().millis(), 0.3)
                                .map(steps -> scenario.around(List.of(), steps))))
                : List.of();
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        if (!model.endpoint().freezable()) {
            return List.of();
        }
        List<CallTemplate> brief = model.where(template ->
                template.callsTool() && template.accepted() && template.millis() >= 8 && template.millis() <= 40);
        Arbitrary<CallTemplate> quick = Batches.anyOf(model.quickTools());
        Arbitrary<CallTemplate> tool = brief.isEmpty() ? quick : Draw.either(0.3, quick, Batches.anyOf(brief));
        Batches batches = new Batches(model, name());
        return List.of(Generator.inTurn(
                "rounds",
                turn -> tool.flatMap(template -> Combinators.combine(
                                batches.planners(),
                                freeze(template.millis(), 0.85)
                                        .list()
                                        .ofSize(template.millis() > 200 ? 1 : turn == 0 ? 2 : 5))
                        .as((planner, freezes) -> rounds(planner, template, freezes)))));
    }

    /** At the first reply, with this chance, or else half way through a call. */
    private static Arbitrary<List<Step>> freeze(long soloMillis, double atFirstReply) {
        return Combinators.combine(Draw.chance(atFirstReply), Draw.between(110, 160))
                .as((atReply, millis) -> List.of(
                        atReply ? new Step.AwaitFirst() : new Step.Pause(soloMillis / 2), new Step.Freeze(millis)));
    }

    private Scenario rounds(Planner planner, CallTemplate template, List<List<Step>> freezes) {
        List<Step> steps = new ArrayList<>();
        for (List<Step> freeze : freezes) {
            steps.add(Step.Send.together(planner.calls(Batches.copies(template, 32))));
            steps.addAll(freeze);
            steps.add(new Step.Await());
        }
        return planner.scenario(name(), steps);
    }
}
