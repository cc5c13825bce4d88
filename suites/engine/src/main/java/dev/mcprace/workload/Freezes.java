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
    private static final long BRIEF_MILLIS = 40;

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
        return model.endpoint().freezable() && mayWait(model)
                ? List.of(new Variation(
                        Variation.Layer.FAULT,
                        scenario -> freeze(scenario.burst().get(0).solo().millis(), 0.3)
                                .map(steps -> scenario.around(List.of(), steps))))
                : List.of();
    }

    private static boolean mayWait(ServerModel model) {
        Set<CallClass> classes = model.where(CallTemplate::callsTool).stream()
                .map(template -> model.state().traces().classOf(template.tool()))
                .collect(Collectors.toSet());
        return classes.isEmpty()
                || !Set.of(CallClass.ATOMIC, CallClass.ONE_TURN).containsAll(classes);
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        if (!model.endpoint().freezable()) {
            return List.of();
        }
        List<CallTemplate> brief = model.where(template -> template.callsTool()
                && template.accepted()
                && template.millis() >= 8
                && template.millis() <= BRIEF_MILLIS);
        Arbitrary<CallTemplate> quick = Batches.anyOf(model.quickTools());
        Arbitrary<CallTemplate> tool = brief.isEmpty() ? quick : Draw.either(0.3, quick, Batches.anyOf(brief));
        Batches batches = new Batches(model, name());
        // The one try that a pass needs leaves nothing to chance: a tool that is still at work when the pause comes.
        // Where no tool waits, only the transport can be.
        return List.of(Generator.inTurn(
                "rounds",
                turn -> (turn == 0 ? Batches.anyOf(model.windows()) : tool)
                        .flatMap(template -> Combinators.combine(
                                        batches.planners(),
                                        turn == 0 && !mayWait(model)
                                                ? freeze(0, 1).map(List::of)
                                                : freezes(template.millis(), turn))
                                .as((planner, freezes) -> rounds(planner, template, freezes)))));
    }

    private static Arbitrary<List<List<Step>>> freezes(long soloMillis, long turn) {
        if (soloMillis > 200) {
            return freeze(soloMillis, turn == 0 ? 0 : 0.85).map(List::of);
        }
        return turn == 0
                ? Combinators.combine(freeze(soloMillis, 1), freeze(soloMillis, 0))
                        .as(List::of)
                : freeze(soloMillis, 0.85).list().ofSize(5);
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
            steps.add(Step.Send.together(
                    planner.calls(Batches.copies(template, template.millis() > BRIEF_MILLIS ? 8 : 32))));
            steps.addAll(freeze);
            steps.add(new Step.Await());
        }
        return planner.scenario(name(), steps);
    }
}
