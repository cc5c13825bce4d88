package dev.mcprace.fuzz;

import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.workload.Batches;
import dev.mcprace.workload.Combinations;
import dev.mcprace.workload.Generator;
import dev.mcprace.workload.StateScenarios;
import dev.mcprace.workload.Variation;
import dev.mcprace.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;

/** The workload that varies what the corpus holds: its calls and arguments, and then its timing, ids, faults and peer. */
public final class Mutations implements Workload {
    public static final String NAME = "fuzz";
    private static final int MOST_SWEPT = 48;

    private final Corpus corpus;
    private final List<Workload> others;

    public Mutations(Corpus corpus, List<Workload> others) {
        this.corpus = corpus;
        this.others = others;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        // A tool that asks is told apart from its neighbours by its marker, which shared keys would blur.
        List<CallTemplate> tools = model.where(
                template -> template.callsTool() && template.millis() < 250 && !template.is(CallTemplate.Trait.ASKS));
        if (tools.isEmpty()) {
            return List.of();
        }

        return List.of(
                Generator.of("mutate", new Batches(model, NAME).planners().flatMap(new Mutator(model, tools)::mutate))
                        .tries(0));
    }

    /** Whether a scenario's calls can be taken apart and put together again. */
    public static boolean takesApart(Scenario scenario) {
        return !scenario.start().twoProcesses()
                && scenario.oracle() != Oracle.IDENTITIES
                && scenario.steps().stream().noneMatch(Step::needsLaunch)
                && !scenario.start().roots()
                && !scenario.calls().isEmpty()
                && scenario.steps().stream().noneMatch(step -> step instanceof Step.Send send && send.awkward())
                && scenario.calls().stream()
                        .allMatch(call -> call.id() == null
                                && !call.method().equals("initialize")
                                && !call.params().has("task"));
    }

    private final class Mutator {
        private final ServerModel model;
        private final List<CallTemplate> tools;
        private final List<Variation> variations;
        private final Map<String, CallTemplate> allowed = new HashMap<>();

        Mutator(ServerModel model, List<CallTemplate> tools) {
            this.model = model;
            this.tools = tools;
            this.variations = new Combinations(others).variations(model);
            model.where(template -> !template.is(CallTemplate.Trait.ASKS))
                    .forEach(template -> allowed.putIfAbsent(template.key(), template));
        }

        /** A stored scenario may call what this run's policy does not allow, or hold a command that is not this run's. */
        private boolean usable(Scenario scenario) {
            return scenario.calls().stream().allMatch(call -> {
                CallTemplate known = allowed.get(Profiles.key(call.method(), call.params()));
                if (known == null) {
                    return false;
                }
                return call.method().equals(Exchange.OPERATION)
                        ? Stream.of("command", "url", "method", "body")
                                .allMatch(field -> call.params()
                                        .path(field)
                                        .equals(known.params().path(field)))
                        : call.connection() != Call.OPERATIONS
                                && !Json.anyText(call.params().path("arguments"), text -> !Policy.mayReuse(text));
            });
        }

        Arbitrary<Scenario> mutate(Planner planner) {
            Sketch sketch = new Sketch(planner, model);
            corpus.pick(planner.random(), this::usable)
                    .ifPresentOrElse(
                            sketch::append,
                            () -> sketch.burst.add(sketch.withOtherChoices(planner.call(pick(planner, tools)))));
            do {
                change(sketch, planner);
            } while (planner.chance(0.25) && sketch.hasRoom());
            return assemble(sketch, planner);
        }

        /** Every tool is as likely as any other. */
        private static CallTemplate pick(Planner planner, List<CallTemplate> templates) {
            return planner.oneOf(planner.oneOf(CallTemplate.byTool(templates)));
        }

        private void change(Sketch sketch, Planner planner) {
            Call some = planner.oneOf(sketch.burst);
            switch (planner.between(0, 9)) {
                case 0 -> sketch.burst.add(next(sketch));
                case 1 -> sketch.burst.add(some.labelled(planner.label()));
                case 2 -> {
                    sketch.serialize();
                    sketch.burst.add(next(sketch));
                }
                case 3, 4 -> sweep(sketch, true);
                case 5, 6 -> {
                    if (planner.chance(0.5)) {
                        sketch.serialize();
                    }
                    sweep(sketch, false);
                }
                case 7 -> sketch.burst.set(sketch.burst.indexOf(some), sketch.withOtherChoices(some));
                case 8 -> corpus.pick(planner.random(), this::usable).ifPresent(sketch::append);
                default -> Collections.shuffle(sketch.burst, planner.random());
            }
        }

        /** Half of the time, a tool that has been seen to share state with one that is there. */
        private Call next(Sketch sketch) {
            Planner planner = sketch.planner;
            List<String> related = planner.chance(0.5)
                    ? corpus.relativesOf(planner.oneOf(sketch.calls()).subject())
                    : List.of();
            List<CallTemplate> favoured = tools.stream()
                    .filter(template ->
                            related.contains(template.params().path("name").asText()))
                    .toList();
            CallTemplate template = pick(planner, favoured.isEmpty() ? tools : favoured);
            return planner.chance(0.85) ? sketch.callOnSameKey(template) : planner.call(template);
        }

        /** Every tool on the same key, in turn or at once. One scenario then tries all next steps. */
        private void sweep(Sketch sketch, boolean inTurn) {
            List<CallTemplate> shuffled = new ArrayList<>(tools);
            Collections.shuffle(shuffled, sketch.planner.random());
            CallTemplate.byTool(shuffled).stream()
                    .limit(MOST_SWEPT)
                    .takeWhile(own -> sketch.burst.isEmpty() || sketch.hasRoom())
                    .forEach(own -> {
                        if (inTurn) {
                            sketch.serialize();
                        }
                        sketch.burst.add(sketch.callOnSameKey(own.get(0)));
                    });
        }

        private Arbitrary<Scenario> assemble(Sketch sketch, Planner planner) {
            boolean resets = model.state().resettable()
                    && sketch.calls().stream().anyMatch(call -> call.solo().writes());
            boolean narrow = sketch.burst.size() <= 4;
            if (resets
                    && narrow
                    && sketch.burst.size() >= 2
                    && sketch.burst.stream().anyMatch(call -> call.solo().writes())
                    && planner.chance(0.85)) {
                StateScenarios state = new StateScenarios(model);
                return state.dealtOut(state.narrow(planner, sketch.burst).in(NAME))
                        .flatMap(scenario -> Variation.any(variations, 0.05, scenario));
            }
            return Batches.staggered(planner.scenario(NAME, Step.Send.together(sketch.burst))
                            .starting(start -> start.pristine(resets)))
                    .flatMap(scenario -> Variation.any(
                            variations.stream()
                                    .filter(variation -> narrow || variation.layer() == Variation.Layer.FAULT)
                                    .toList(),
                            narrow ? 0.35 : 0.1,
                            scenario));
        }
    }
}
