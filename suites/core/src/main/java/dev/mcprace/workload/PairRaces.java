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
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.Combinators;

/** Races the given tools all at once, on the same things, so that one scenario tries every pair of them. */
public final class PairRaces {
    /** The most calls for which every serial order is tried. */
    public static final int NARROW = 3;

    // Beyond this many calls, making a thing for each costs more than the race.
    private static final int MOST_APART = 12;
    // In a wider batch, most calls on one thing would be refused, and so not count as raced.
    private static final int MOST_AIMED = 6;

    private final ServerModel model;
    private final StateFacts facts;
    private final StateScenarios scenarios;

    public PairRaces(ServerModel model) {
        this.model = model;
        this.facts = model.state();
        this.scenarios = new StateScenarios(model);
    }

    /** A tool that is named twice is called twice. */
    public Scenario draw(List<String> tools, long seed) {
        return Draw.one(
                Combinators.combine(
                                new Batches(model, StateScenarios.NAME).planners(),
                                Draw.shuffled(tools),
                                Draw.oneOf(
                                        tools.size() > MOST_APART
                                                ? List.of(1.0, 1.0, 0.85)
                                                : List.of(1.0, 1.0, 0.5, 0.0)))
                        .as(this::plan)
                        .flatMap(scenario -> new Batches(model, StateScenarios.NAME).spread(scenario, List.of(1, 2))),
                seed);
    }

    private Scenario plan(Planner planner, List<String> tools, double sharing) {
        List<CallTemplate> creators = CallTemplate.creators(facts.provenWriters());
        // A read needs something to show, and a write that names nothing needs something to act on.
        creators.stream()
                .filter(creator -> planner.chance(1.5 / creators.size()))
                .forEach(planner::ahead);
        planner.sharing(facts.resettable() ? sharing : 0);
        List<CallTemplate> writers = tools.stream()
                .map(tool -> facts.writers().stream()
                        .filter(writer -> writer.tool().equals(tool))
                        .toList())
                .filter(own -> !own.isEmpty())
                .map(own -> planner.oneOf(planner.chance(0.7) ? Batches.shallowest(own) : own))
                .sorted(Comparator.comparing(writer -> !writer.linked()))
                .toList();
        // Those that make something up are aimed at the thing that the others act on.
        boolean aimed =
                !writers.isEmpty() && writers.get(0).linked() && tools.size() <= MOST_AIMED && planner.chance(0.7);
        List<Call> calls = new ArrayList<>();
        for (CallTemplate writer : writers) {
            calls.add(write(
                    planner,
                    writer,
                    aimed && !writer.linked() ? calls.subList(0, 1) : calls,
                    aimed && !writer.linked() ? 1 : 0.25));
        }
        Collections.shuffle(calls, planner.random());
        for (String tool : tools) {
            List<CallTemplate> own = facts.readers().stream()
                    .filter(reader -> reader.tool().equals(tool))
                    .toList();
            if (!own.isEmpty()
                    && facts.writers().stream()
                            .noneMatch(writer -> writer.tool().equals(tool))) {
                Call read = Observers.of(planner, own, planner.setUp()).stream()
                        .findFirst()
                        .orElseGet(() -> planner.call(own.get(0)));
                calls.add(planner.between(0, calls.size()), read);
            }
        }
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

    private Call write(Planner planner, CallTemplate template, List<Call> earlier, double colliding) {
        Call call = Conflicts.lengthen(planner, template, planner.call(template), model);
        // With no serial orders, one write could not be told to have rightly overwritten another.
        if (facts.resettable() && !earlier.isEmpty() && planner.chance(colliding)) {
            call = Conflicts.collide(planner, template, call, planner.oneOf(earlier));
        }
        return planner.chance(0.35) ? Conflicts.mirror(template, call, model) : call;
    }
}
