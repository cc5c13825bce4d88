package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Arbitraries of overlapping writes, each with the observation that shows what they did. */
public final class StateScenarios {
    public static final String NAME = "state";
    private static final List<Long> STAGGERS_MICROS = List.of(0L, 0L, 0L, 0L, 100L, 1000L);
    private static final int MOST_READS = 8;
    private static final int MANY_WRITES = 12;
    private static final long BURST_MILLIS = 600;
    private static final long STREAM_MILLIS = 3000;

    private final ServerModel model;
    private final StateFacts facts;
    private final Batches batches;

    public StateScenarios(ServerModel model) {
        this.model = model;
        this.facts = model.state();
        this.batches = new Batches(model, NAME);
    }

    /** Two calls that the state allows only once, on a process where no earlier scenario has used any up. */
    Arbitrary<Scenario> twice(CallTemplate scarce) {
        return batches.planners()
                .map(planner -> narrow(planner, planner.sharing(1).calls(List.of(scarce, scarce)))
                        .starting(start -> start.cold(model.endpoint().launched())));
    }

    Arbitrary<Scenario> severalTools(long turn) {
        // Four calls can take 48 serial runs, which is most of a short budget, so the wider ones come later.
        List<Integer> widths =
                List.of(2, 2, 2, 2, 3, 3, 4).subList(0, (int) Math.min(7, 3 + Batches.round(facts.writers(), turn)));
        Arbitrary<CallTemplate> anyWriter = Batches.anyOf(facts.writers());
        return Combinators.combine(
                        batches.planners(),
                        Draw.several(Draw.oneOf(List.of(0, 0, 1, 1, 1)), anyWriter),
                        Draw.several(
                                Draw.oneOf(widths), Draw.either(0.8, Batches.anyOf(facts.provenWriters()), anyWriter)))
                .as((planner, earlier, templates) -> {
                    earlier.forEach(planner.sharing(0.85)::ahead);
                    List<Call> calls = new ArrayList<>();
                    for (CallTemplate template : templates) {
                        Call call = planner.call(template);
                        calls.add(
                                calls.isEmpty() || planner.chance(0.6)
                                        ? Conflicts.lengthen(planner, template, call, model)
                                        : Conflicts.collide(planner, template, call, calls.get(0)));
                    }
                    return narrow(planner, calls);
                });
    }

    /** The first of each tool is as wide as is quick, so that it passes any small quota. */
    Arbitrary<Scenario> wide(List<CallTemplate> writers, long turn) {
        return Combinators.combine(
                        batches.planners(),
                        Batches.inTurn(writers, turn),
                        Draw.oneOf(Batches.round(writers, turn) == 0 ? List.of(64) : List.of(8, 12, 24, 64)))
                .as((planner, template, most) -> repeated(planner, template, most, BURST_MILLIS));
    }

    /** Writes keep arriving past the hundredth, so that they meet what a server does only now and then, such as compacting a log. */
    Arbitrary<Scenario> stream(List<CallTemplate> writers, long turn) {
        return Combinators.combine(batches.planners(), Batches.inTurn(writers, turn))
                .as((planner, template) -> Batches.mapSends(
                        repeated(planner, template, 300, STREAM_MILLIS), send -> send.staggered(1000)));
    }

    private Scenario repeated(Planner planner, CallTemplate template, int most, long millis) {
        int width = (int) Math.max(8, Math.min(most, millis / (template.millis() + facts.readLagMillis())));
        return observed(planner, planner.sharing(1).calls(Collections.nCopies(width, template)), 2 * width)
                .judgedBy(Oracle.MARKER_SURVIVAL)
                .starting(start -> start.pristine(facts.resettable()));
    }

    /** The burst after the planner's set-up, judged against its serial orders. */
    public Scenario narrow(Planner planner, List<Call> burst) {
        return observed(planner, burst, MOST_READS)
                .judgedBy(Oracle.SERIAL_ORDERS)
                .starting(start -> start.pristine(true));
    }

    /** Over one or two clients, and at once or nearly so. */
    public Arbitrary<Scenario> dealtOut(Scenario scenario) {
        return Combinators.combine(batches.spread(scenario, List.of(1, 2)), Draw.oneOf(STAGGERS_MICROS))
                .as((spread, micros) -> Batches.mapSends(spread, send -> send.staggered(micros)));
    }

    Scenario observed(Planner planner, List<Call> burst, int mostReads) {
        List<Call> written =
                Stream.concat(planner.setUp().stream(), burst.stream()).toList();
        List<Step> observation = new ArrayList<>(List.of(new Step.Settle(facts.readLagMillis())));
        List<Call> shown =
                Observers.showing(burst, Observers.of(planner, facts.readers(), written), model.tools(), mostReads);
        // A read that was raced is made again, since it may have filled a cache.
        List<Call> reads = Stream.concat(
                        shown.stream(),
                        burst.stream()
                                .filter(read -> !read.solo().writes()
                                        && shown.stream()
                                                .noneMatch(later -> later.tool().equals(read.tool())
                                                        && later.references().equals(read.references())
                                                        && (!read.references().isEmpty()
                                                                || later.params()
                                                                        .equals(read.params()))))
                                .map(read -> read.labelled(planner.label())))
                .toList();
        boolean inFiles = burst.stream()
                .allMatch(call -> !call.solo().writes() || model.tools().changesFiles(call.tool()));
        observation.addAll(Observers.steps(
                inFiles && (mostReads > MOST_READS || model.tools().footprints().size() > MANY_WRITES)
                        ? Observers.affordable(planner, reads)
                        : reads,
                "",
                false));
        if (facts.readLagMillis() < facts.settleMillis()) {
            observation.add(new Step.Settle(facts.settleMillis()));
        }
        if (facts.files()) {
            observation.add(new Step.Look());
        }
        if (facts.verify() != null) {
            observation.add(new Step.Verify(facts.verify()));
        }
        return planner.scenario(NAME, Step.Send.together(burst))
                .settingUp(settled(planner.setUp(), facts))
                .observing(observation);
    }

    /** The calls one at a time, each with the time to show. */
    static List<Step> settled(List<Call> calls, StateFacts facts) {
        List<Step> steps = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            steps.addAll(Step.inTurn(calls.subList(i, i + 1)));
            if (i == calls.size() - 1) {
                steps.add(new Step.Settle(facts.settleMillis()));
            } else if (facts.readLagMillis() > 0) {
                steps.add(new Step.Settle(facts.readLagMillis()));
            }
        }
        return steps;
    }
}
