package dev.mcprace.workload;

import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Json;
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
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import net.jqwik.api.Arbitrary;

/** Plans the race of two calls, or of one call each of many tools, which tries every pair of them at once. */
public final class PairRaces {
    /** The most calls for which every serial order is tried. */
    public static final int NARROW = 3;

    /** In a wider batch, most calls on one thing would be refused, and so not count as raced. */
    private static final int MOST_AIMED = 6;

    /** In one round of this many, a third call joins, which a lock that wakes all of its waiters needs. */
    private static final int THREE_CALLS_EVERY = 3;

    private static final int READS_FIRST_EVERY = 3;

    static final int ROUND_WITH_ONE_LEFT = 2;

    private final ServerModel model;
    private final StateFacts facts;
    private final StateScenarios scenarios;
    private final Batches batches;

    public PairRaces(ServerModel model) {
        this.model = model;
        this.facts = model.state();
        this.scenarios = new StateScenarios(model);
        this.batches = new Batches(model, StateScenarios.NAME);
    }

    /**
     * Aims that differ only in order or point get the same calls from one seed, and so share their serial runs.
     *
     * @param held the tool that goes first, if the aim has a point
     */
    public Scenario draw(List<String> tools, String held, Aim aim, long seed) {
        Scenario scenario = Draw.one(
                batches.planners()
                        .map(planner -> Set.copyOf(tools).size() == 1
                                ? sameTool(planner, facts.writersOf(tools.get(0)), aim)
                                : severalTools(planner, tools, aim))
                        .flatMap(planned -> batches.spread(planned, List.of(1, 2))),
                seed);
        Scenario ordered = Batches.mapSends(scenario, send -> {
            List<Call> calls = new ArrayList<>(send.calls());
            if (aim.reversed()) {
                Collections.reverse(calls);
            }
            calls.sort(Comparator.comparing(
                    call -> !aim.point().isEmpty() && !call.tool().equals(held)));
            return send.with(calls);
        });
        return !aim.point().isEmpty() ? ordered.holding(Step.Hold.at(aim.point())) : partWay(ordered, aim.round());
    }

    /** In two rounds of five, the second call is sent while the first is under way. */
    private static Scenario partWay(Scenario scenario, int round) {
        long micros = Math.min(100, scenario.burst().get(0).solo().millis())
                * 1000
                * List.of(0, 0, 0, 1, 2).get(round % 5)
                / 4;
        return scenario.burst().size() > NARROW ? scenario : Batches.mapSends(scenario, send -> send.staggered(micros));
    }

    /** A race of one tool with itself on the ways in turn, for the shapes that add something to it. */
    Arbitrary<Scenario> sameTool(List<CallTemplate> writers, long turn) {
        List<List<CallTemplate>> tools = CallTemplate.byTool(writers);
        int round = (int) (turn / tools.size() % 1000);
        Aim aim = new Aim(round % 2 == 0 ? Aim.Keys.ONE_RECORD : Aim.Keys.ONE_VALUE, false, round / 2, "");
        return batches.planners()
                .map(planner -> sameTool(planner, tools.get((int) (turn % tools.size())), aim))
                .flatMap(scenario -> batches.spread(scenario, List.of(1, 2)));
    }

    private Scenario sameTool(Planner planner, List<CallTemplate> own, Aim aim) {
        CallTemplate template = choose(planner, own, aim);
        // A tool that names nothing, such as one that takes the next task, needs something to act on. A sample
        // has that, and is added to only for the further bursts.
        if (template.keyless() && !(template.namesSample() && aim.round() == 0)) {
            CallTemplate.creators(facts.provenWriters())
                    .forEach(creator ->
                            Collections.nCopies((aim.round() + 2) % 3, creator).forEach(planner::ahead));
        }
        planner.sharing(aim.keys().shareRecord() && facts.resettable() ? 1 : 0);
        Call first = Conflicts.lengthen(planner, template, planner.call(template), model);
        // Two updates of different fields of one record undo each other if each writes all of it.
        List<CallTemplate> others = own.stream()
                .filter(other -> other.bringsMarker()
                        && other.sources().equals(template.sources())
                        && !fields(other).equals(fields(template)))
                .toList();
        CallTemplate second =
                aim.keys() == Aim.Keys.ONE_RECORD && template.linked() && template.bringsMarker() && !others.isEmpty()
                        ? others.get(aim.round() % others.size())
                        : template;
        List<Call> calls = new ArrayList<>(List.of(first));
        int count = aim.point().isEmpty() && aim.round() % THREE_CALLS_EVERY == THREE_CALLS_EVERY - 1 ? 3 : 2;
        while (calls.size() < count) {
            Call next = planner.call(second);
            Call rival = aim.keys().shareValue() && facts.resettable()
                    ? Conflicts.collide(planner, template, next, first, aim.round())
                    : next;
            calls.add(aim.reversed() ? Conflicts.mirror(second, rival, model) : rival);
        }
        return judged(planner, calls);
    }

    /**
     * The first call that was learned and the last, which had most purpose, come first. Long chains of earlier calls are
     * mostly accidents, so they come later.
     */
    private static CallTemplate choose(Planner planner, List<CallTemplate> own, Aim aim) {
        int round = aim.round();
        List<CallTemplate> simple = candidates(own, !aim.point().isEmpty(), round);
        return round >= Math.max(2, simple.size()) && planner.chance(0.3)
                ? planner.oneOf(own)
                : simple.get(Math.floorMod(-round, simple.size()));
    }

    /** The call of a write that is held at each of its points, if it has any. */
    static List<CallTemplate> held(List<CallTemplate> own) {
        return candidates(own, true, 0).stream().limit(1).toList();
    }

    private static List<CallTemplate> candidates(List<CallTemplate> own, boolean forHold, int round) {
        List<CallTemplate> simple = Batches.shallowest(own);
        // A hold is tried once, so its write has to leave something that can be missed.
        if (forHold && simple.stream().anyMatch(CallTemplate::bringsMarker)) {
            simple = simple.stream().filter(CallTemplate::bringsMarker).toList();
        }
        // Calls that act on the sample as a whole use it up, so that the second is refused however they interleave.
        Predicate<CallTemplate> ownFile =
                call -> !Samples.ownFilesIn(call.params()).isEmpty();
        if (forHold && round == 0 && simple.stream().anyMatch(ownFile)) {
            simple = simple.stream().filter(ownFile).toList();
        }
        return simple;
    }

    private static Set<String> fields(CallTemplate template) {
        return Json.leaves(template.params()).keySet();
    }

    private Scenario severalTools(Planner planner, List<String> tools, Aim aim) {
        boolean together = aim.keys() != Aim.Keys.APART && facts.resettable();
        List<CallTemplate> creators = CallTemplate.creators(facts.provenWriters());
        List<CallTemplate> writers = tools.stream()
                .map(facts::writersOf)
                .filter(own -> !own.isEmpty())
                .map(own -> choose(planner, own, aim))
                .sorted(Comparator.comparing(writer -> !writer.linked()))
                .toList();
        // A read needs something to show, and a write that names nothing needs something to act on.
        // Writes that bring their own record do without in every other round, since another may stand in their way.
        boolean alone = together && aim.round() % 2 == 1 && writers.stream().allMatch(CallTemplate::linked);
        creators.stream()
                .filter(creator -> !alone
                        && !creator.namesSample()
                        && writers.stream().anyMatch(writer -> model.tools().conflict(writer.tool(), creator.tool())))
                .forEach(planner::ahead);
        planner.sharing(together ? 1 : 0);
        // What a read needs first may undo what a write acts on, as a new session does, so some rounds prepare it
        // sooner.
        if (together && aim.round() % READS_FIRST_EVERY == READS_FIRST_EVERY - 1) {
            CallTemplate.byTool(facts.readers()).stream()
                    .map(own -> own.get(0))
                    .filter(reader -> tools.contains(reader.tool())
                            && facts.writersOf(reader.tool()).isEmpty())
                    .forEach(planner::call);
        }
        List<Call> calls = new ArrayList<>();
        for (CallTemplate writer : writers) {
            Call call = Conflicts.lengthen(planner, writer, planner.call(writer), model);
            // One that makes up a name is aimed at the thing that the others act on, or else at one that is there.
            if (together
                    && !writer.linked()
                    && (aim.point().isEmpty() ? tools : writers).size() <= MOST_AIMED
                    && (!calls.isEmpty() || (writers.size() == 1 && !writer.namesSample()))
                    && !writer.keyless()) {
                call = Conflicts.collide(
                        planner, writer, call, calls.isEmpty() ? planner.ahead(writer) : calls.get(0), aim.round());
            }
            calls.add(aim.round() % 2 == 1 && calls.size() % 2 == 1 ? Conflicts.mirror(writer, call, model) : call);
        }
        List<Call> writes = List.copyOf(calls);
        tools.stream()
                .filter(tool -> facts.writersOf(tool).isEmpty())
                .forEach(tool -> calls.add(read(planner, tool, writes, together)));
        calls.sort(Comparator.comparing(Call::tool));
        return judged(planner, calls);
    }

    /** Of the thing that a write acts on, or of another. */
    private Call read(Planner planner, String tool, List<Call> writes, boolean together) {
        List<CallTemplate> own = facts.readers().stream()
                .filter(reader -> reader.tool().equals(tool))
                .toList();
        return Observers.of(planner, own, planner.setUp()).stream()
                .max(Comparator.comparing(
                        read -> together == writes.stream().anyMatch(write -> nameOneThing(read, write))))
                .orElseGet(() -> planner.call(own.get(0)));
    }

    private static boolean nameOneThing(Call one, Call other) {
        return !Collections.disjoint(
                        one.references().values(), other.references().values())
                || !Collections.disjoint(Markers.in(one.params()), Markers.in(other.params()));
    }

    private Scenario judged(Planner planner, List<Call> calls) {
        if (!facts.resettable()) {
            return scenarios.observed(planner, calls, 2 * calls.size()).judgedBy(Oracle.MARKER_SURVIVAL);
        }
        return calls.size() <= NARROW
                ? scenarios.narrow(planner, calls)
                : scenarios
                        .observed(planner, calls, calls.size() + 4)
                        .judgedBy(Oracle.LIKELY_ORDERS)
                        .starting(start -> start.pristine(true));
    }
}
