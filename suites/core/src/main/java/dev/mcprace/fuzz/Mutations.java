package dev.mcprace.fuzz;

import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.workload.CallTemplate;
import dev.mcprace.workload.Endpoint;
import dev.mcprace.workload.Planner;
import dev.mcprace.workload.ServerModel;
import dev.mcprace.workload.StateRaces;
import dev.mcprace.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The workload that varies what the corpus holds: its calls, arguments, staggers and faults. */
public final class Mutations implements Workload {
    public static final String NAME = "fuzz";
    private static final List<Long> STAGGERS_MICROS = List.of(0L, 0L, 0L, 50L, 300L, 1000L, 4000L);
    private static final Set<String> GRAFTABLE =
            Set.of("ids", "cancel", "disconnects", "pipes", "freezes", "isolation");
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
    public List<Arm> arms(ServerModel model) {
        // A tool that asks is told apart from its neighbours by its marker, which shared keys would blur.
        List<CallTemplate> tools = model.where(
                template -> template.callsTool() && template.millis() < 250 && !template.is(CallTemplate.Trait.ASKS));
        List<Arm> all = others.stream()
                .flatMap(workload -> workload.arms(model).stream())
                .toList();
        List<Arm> hosts = others.stream()
                .filter(workload -> GRAFTABLE.contains(workload.name()))
                .flatMap(workload -> workload.arms(model).stream())
                .toList();
        if (tools.isEmpty()) {
            return List.of();
        }
        Mutator mutator = new Mutator(model, tools);
        double weight = 2 + all.stream().mapToDouble(Arm::weight).sum();
        List<Arm> arms = new ArrayList<>(List.of(Arm.of("mutate", 1.5 * weight, mutator::mutate)));
        if (!hosts.isEmpty()) {
            arms.add(Arm.of("graft", 0.15 * weight, planner -> mutator.graft(planner, planner.oneOf(hosts))));
        }
        return arms;
    }

    /** Whether a scenario's calls can be taken apart and put together again. */
    public static boolean takesApart(Scenario scenario) {
        return !scenario.has(Need.TWO_PROCESSES)
                && !scenario.has(Need.ROOTS)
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
        private final Map<String, CallTemplate> allowed = new HashMap<>();

        Mutator(ServerModel model, List<CallTemplate> tools) {
            this.model = model;
            this.tools = tools;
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

        private Sketch begin(Planner planner) {
            Sketch sketch = new Sketch(planner, model);
            corpus.pick(planner.random(), this::usable)
                    .ifPresentOrElse(
                            sketch::append, () -> sketch.burst.add(sketch.withOtherChoices(planner.call(tools))));
            return sketch;
        }

        Scenario mutate(Planner planner) {
            Sketch sketch = begin(planner);
            do {
                change(sketch, planner);
            } while (planner.chance(0.25) && sketch.hasRoom());
            return assemble(sketch, planner);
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
            CallTemplate template = planner.pick(favoured.isEmpty() ? tools : favoured);
            return planner.chance(0.85) ? sketch.callOnSameKey(template) : planner.call(template);
        }

        /** Every tool on the same key, in turn or at once. One scenario then tries all next steps. */
        private void sweep(Sketch sketch, boolean inTurn) {
            Map<String, CallTemplate> oneOfEach = new LinkedHashMap<>();
            List<CallTemplate> shuffled = new ArrayList<>(tools);
            Collections.shuffle(shuffled, sketch.planner.random());
            shuffled.forEach(template -> oneOfEach.putIfAbsent(template.key(), template));
            oneOfEach.values().stream()
                    .limit(MOST_SWEPT)
                    .takeWhile(template -> sketch.burst.isEmpty() || sketch.hasRoom())
                    .forEach(template -> {
                        if (inTurn) {
                            sketch.serialize();
                        }
                        sketch.burst.add(sketch.callOnSameKey(template));
                    });
        }

        private Scenario assemble(Sketch sketch, Planner planner) {
            boolean resets = model.state().resettable()
                    && sketch.calls().stream().anyMatch(call -> call.solo().writes());
            boolean judged = resets
                    && sketch.burst.size() >= 2
                    && sketch.burst.size() <= 4
                    && sketch.burst.stream().anyMatch(call -> call.solo().writes());
            if (judged && planner.chance(0.85)) {
                return StateRaces.narrow(planner, model, sketch.burst, false).in(NAME);
            }
            List<Step> steps = new ArrayList<>(
                    List.of(new Step.Send(sketch.burst, Step.Packing.SEPARATE, planner.oneOf(STAGGERS_MICROS))));
            if (planner.chance(sketch.burst.size() <= 4 ? 0.4 : 0.1)) {
                steps.addAll(fault(planner, planner.oneOf(sketch.burst)));
            }
            Scenario scenario = planner.scenario(NAME, steps);
            return resets ? scenario.needing(Need.PRISTINE) : scenario;
        }

        private List<Step> fault(Planner planner, Call victim) {
            Endpoint endpoint = model.endpoint();
            List<Step> faults = new ArrayList<>();
            Set<String> chosen = others.stream().map(Workload::name).collect(Collectors.toSet());
            if (chosen.contains("cancel") && !(endpoint.revision().stateless() && endpoint.streamPerCall())) {
                faults.add(Step.Cancel.of(victim));
            }
            if (chosen.contains("disconnects") && endpoint.streamPerCall()) {
                faults.add(new Step.Drop(victim.label()));
            }
            if (chosen.contains("freezes") && endpoint.launched()) {
                faults.add(new Step.Freeze(planner.between(110, 160)));
            }
            long millis = victim.solo().millis();
            return faults.isEmpty() || victim.connection() == Call.OPERATIONS
                    ? List.of()
                    : List.of(
                            new Step.Pause(planner.between(0, (int) millis)),
                            planner.oneOf(faults),
                            new Step.Pause(millis + 5));
        }

        /** Another workload's scenario, after an entry's set-up and with the entry's call in place of its first. */
        Scenario graft(Planner planner, Arm host) {
            Sketch sketch = begin(planner);
            Call scion = planner.oneOf(sketch.burst);
            Scenario scenario = host.plan().apply(planner);
            List<Call> setUp = planner.prefix();
            return scenario.calls().stream()
                    .filter(call -> !setUp.contains(call)
                            && call.connection() == 0
                            && call.method().equals(scion.method())
                            && !call.params().has("task")
                            && !call.params().has("_meta"))
                    .findFirst()
                    .map(first -> scenario.mapCalls(call ->
                            call.equals(first) ? scion.labelled(call.label()).withId(call.id()) : call))
                    .orElse(scenario)
                    .in(NAME);
        }
    }
}
