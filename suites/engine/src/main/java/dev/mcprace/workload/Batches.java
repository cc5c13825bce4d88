package dev.mcprace.workload;

import dev.mcprace.base.Limit;
import dev.mcprace.generate.Draw;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Arbitraries of scenarios whose overlapping part is one burst of calls, after the set-up that those need. */
public final class Batches {
    private static final long SOLO_ALLOWANCE_MILLIS = 800;
    private static final long MIXED_ALLOWANCE_MILLIS = 1500;
    private static final List<Long> STAGGERS_MICROS = List.of(0L, 0L, 0L, 50L, 300L, 2000L);

    private final ServerModel model;
    private final String workload;

    public Batches(ServerModel model, String workload) {
        this.model = model;
        this.workload = workload;
    }

    /** Each brings markers of its own. */
    public Arbitrary<Planner> planners() {
        return Draw.seeds().map(seed -> new Planner(seed, model.endpoint().revision()));
    }

    /** Every tool is as likely as any other, however many templates it has. */
    static Arbitrary<CallTemplate> anyOf(List<CallTemplate> templates) {
        return Draw.oneOf(CallTemplate.byTool(templates)).flatMap(Draw::oneOf);
    }

    /** A template of the tool whose turn it is. Long chains of earlier calls are many and mostly accidents, so they come later. */
    static Arbitrary<CallTemplate> inTurn(List<CallTemplate> templates, long turn) {
        List<List<CallTemplate>> tools = CallTemplate.byTool(templates);
        List<CallTemplate> own = tools.get((int) (turn % tools.size()));
        long round = round(templates, turn);
        List<CallTemplate> simple = shallowest(own);
        // The first and the last, which were learned with most purpose, come first. Each gets two rounds.
        int index = (int) (round / 2 % simple.size());
        return Draw.either(
                round < 4 ? 1 : 0.7,
                Arbitraries.just(simple.get(index == 0 ? 0 : simple.size() - index)),
                Draw.oneOf(own));
    }

    /** How often each of these tools has had its turn. */
    static long round(List<CallTemplate> templates, long turn) {
        return turn / CallTemplate.byTool(templates).size();
    }

    static List<CallTemplate> shallowest(List<CallTemplate> templates) {
        int least = templates.stream().mapToInt(CallTemplate::depth).min().orElse(0);
        return templates.stream().filter(template -> template.depth() == least).toList();
    }

    /** Up to that many of one template, fewer if a server that runs them in turn would take long, or say too much. */
    static List<CallTemplate> copies(CallTemplate template, int most) {
        long affordable = Math.min(
                SOLO_ALLOWANCE_MILLIS / Math.max(1, template.millis()),
                burstBytes() / Math.max(1, template.replyBytes()));
        return Collections.nCopies((int) Math.max(Math.min(2, most), Math.min(most, affordable)), template);
    }

    /** What the replies to one burst may hold. A scenario has up to three, and passing its limit stops the run. */
    static long burstBytes() {
        return Limit.SCENARIO_BYTES.get() / 4;
    }

    /** One call for each template, in their order. */
    Arbitrary<Scenario> of(List<CallTemplate> templates) {
        return planners().map(planner -> planner.scenario(workload, Step.Send.together(planner.calls(templates))));
    }

    Arbitrary<Scenario> of(Arbitrary<CallTemplate> template, int most) {
        return template.flatMap(chosen -> of(copies(chosen, most)));
    }

    /** One call for each draw. */
    Arbitrary<Scenario> each(List<Arbitrary<CallTemplate>> templates) {
        return Combinators.combine(templates).flatAs(list -> of(List.copyOf(list)));
    }

    /** Tools, resources, prompts and lists, on one connection or several. */
    Arbitrary<Scenario> mixed(int least, int most) {
        List<CallTemplate> tools = model.where(CallTemplate::callsTool);
        Arbitrary<CallTemplate> protocol = anyOf(model.where(template -> !template.callsTool()));
        Arbitrary<CallTemplate> template = Draw.either(
                0.7, anyOf(model.quickTools()), tools.isEmpty() ? protocol : Draw.either(0.1, anyOf(tools), protocol));
        return Draw.several(Draw.between(least, most), template)
                .flatMap(templates -> of(affordable(templates)))
                .flatMap(scenario -> spread(scenario, List.of(1, 1, 2, 3)));
    }

    private static List<CallTemplate> affordable(List<CallTemplate> templates) {
        int size = 0;
        for (long solo = 0, bytes = 0;
                size < templates.size() && (size < 2 || (solo < MIXED_ALLOWANCE_MILLIS && bytes < burstBytes()));
                size++) {
            solo += templates.get(size).millis();
            bytes += templates.get(size).replyBytes();
        }
        return templates.subList(0, size);
    }

    /** Deals the burst out over one of these numbers of clients, where the server takes several. */
    Arbitrary<Scenario> spread(Scenario scenario, List<Integer> clients) {
        return Draw.oneOf(model.endpoint().manyClients() ? clients : List.of(1))
                .map(count -> mapBurst(scenario, (call, i) -> call.on(i % count)));
    }

    public static Arbitrary<Scenario> staggered(Scenario scenario) {
        return Draw.oneOf(STAGGERS_MICROS).map(micros -> mapSends(scenario, send -> send.staggered(micros)));
    }

    static Scenario mapSends(Scenario scenario, UnaryOperator<Step.Send> change) {
        return scenario.overlapping(scenario.overlap().stream()
                .map(step -> step instanceof Step.Send send ? change.apply(send) : step)
                .toList());
    }

    /** Changes each call of the burst, given its position. */
    static Scenario mapBurst(Scenario scenario, BiFunction<Call, Integer, Call> change) {
        return mapSends(
                scenario,
                send -> send.with(IntStream.range(0, send.calls().size())
                        .mapToObj(i -> change.apply(send.calls().get(i), i))
                        .toList()));
    }

    /** Lands inside the call. */
    static Step partWay(Call call) {
        return new Step.Pause(Math.min(100, call.solo().millis() / 3));
    }

    /** Outlasts calls that we no longer wait for, since their end is when servers trip. */
    static Step.Pause outlast(List<Call> calls) {
        long millis =
                calls.stream().mapToLong(call -> call.solo().millis()).max().orElse(0);
        return new Step.Pause(millis * 5 / 4 + Math.min(30, 10 * Math.max(1, millis)));
    }

    /** The label is unique within a scenario, and so is the token. */
    static Call withProgress(Call call) {
        return call.withMeta(
                "progressToken",
                Markers.salted(
                        "zqbbbbbb", call.label().hashCode() + call.params().hashCode()));
    }
}
