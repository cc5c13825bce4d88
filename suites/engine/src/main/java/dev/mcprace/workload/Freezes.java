package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.model.CallClass;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Stops the server for a moment in mid-burst, as a GC pause or CPU throttling would. */
final class Freezes implements Workload {
    private static final long BRIEF_MILLIS = 40;

    /**
     * On one core, the thread that writes a reply puts off the one that has handed it over, while others wait their turn. A
     * pause after the first of so many replies meets that in one round of three. With 32, or on two cores, it is one of twenty.
     */
    private static final int CROWD = 256;

    /** So that even a server which takes them in turn is through before the usual timeout. */
    private static final long SLOWEST_IN_A_CROWD_MILLIS = 35;

    private static final int CROWDED_ROUNDS = 10;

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
        Generator rounds = Generator.inTurn(
                "rounds",
                turn -> (turn == 0 ? Batches.anyOf(model.windows()) : tool)
                        .flatMap(template -> Combinators.combine(
                                        batches.planners(),
                                        turn == 0 && !mayWait(model)
                                                ? freeze(0, 1).map(List::of)
                                                : freezes(template.millis(), turn))
                                .as((planner, freezes) -> rounds(planner, template, freezes))));
        return Stream.concat(Stream.of(rounds), crowded(model, batches).stream())
                .toList();
    }

    /** In Node.js and Python, one loop writes all replies. Any other server may hand them over between threads. */
    private Optional<Generator> crowded(ServerModel model, Batches batches) {
        return model.quickTools().stream()
                .filter(template -> !model.endpoint().hooked()
                        && template.callsTool()
                        && template.accepted()
                        && !template.solo().writes()
                        && !template.linked()
                        && template.millis() <= SLOWEST_IN_A_CROWD_MILLIS
                        && template.replyBytes() <= Batches.burstBytes() / CROWD)
                .min(Comparator.comparingLong(CallTemplate::millis))
                .map(template -> Generator.of(
                                "crowded",
                                Combinators.combine(batches.of(Collections.nCopies(CROWD, template)), freeze(0, 1))
                                        .as((crowd, freeze) ->
                                                crowd.around(List.of(new Step.Act(Action.ONE_CORE, 0)), freeze)))
                        .tries(CROWDED_ROUNDS)
                        .unless(history -> tookThemInTurn(history, template.millis())));
    }

    /** Then each further round would cost seconds, on a server whose replies most likely never contend. */
    private static boolean tookThemInTurn(History history, long soloMillis) {
        LongSummaryStatistics replies =
                history.all(Event.Received.class).mapToLong(Event::at).summaryStatistics();
        return soloMillis >= 8 && (replies.getMax() - replies.getMin()) / 1_000_000 > CROWD * soloMillis * 3 / 4;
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
