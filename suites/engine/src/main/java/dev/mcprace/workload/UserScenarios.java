package dev.mcprace.workload;

import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.Traces;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Start;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;

/** The user's own scenarios, and each of their examples against itself. */
public final class UserScenarios implements Workload {
    public static final String NAME = "scenarios";

    private static final int TRIES = 5;
    private static final int MOST_HOLDS = 6;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String requirement() {
        return "'scenarios' or 'examples' in mcprace.yaml, or --session";
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        List<Generator> all = new ArrayList<>();
        model.cases().scenarios().stream()
                .filter(written -> runs(written, model))
                .forEach(written -> all.add(generator(written.name(), model, plan(written, model))));
        Set<String> shown = model.cases().examples().stream()
                .map(example -> Markers.blanked(example.call().params().toString()))
                .collect(Collectors.toSet());
        List<CallTemplate> examples = model.state().provenWriters().stream()
                .filter(writer -> model.state().resettable()
                        && writer.is(CallTemplate.Trait.GIVEN)
                        && shown.contains(Markers.blanked(writer.params().toString())))
                .toList();
        for (CallTemplate example : examples) {
            Planner planner = new Planner(all.size(), model.endpoint().revision()).sharing(1);
            all.add(generator(
                    example.tool() + " twice" + (all.isEmpty() ? "" : " (" + (all.size() + 1) + ")"),
                    model,
                    new StateScenarios(model)
                            .narrow(planner, planner.calls(List.of(example, example)))
                            .in(NAME)));
        }
        return all;
    }

    /** Writes can be judged only if every run of them starts alike. */
    public static boolean runs(Cases.Written written, ServerModel model) {
        Scenario scenario = plan(written, model);
        return !scenario.writes()
                || model.state().resettable()
                || model.state().writers().isEmpty();
    }

    public static List<Scenario> plain(ServerModel model) {
        return model.cases().scenarios().stream()
                .filter(written -> runs(written, model))
                .map(written -> plan(written, model))
                .toList();
    }

    /** As written first. Then each call in turn is held at each of its points, and then they come from two clients, or a little apart. */
    private static Generator generator(String name, ServerModel model, Scenario scenario) {
        List<Scenario> held = new ArrayList<>();
        for (Call first : scenario.overlap().size() == 1 && scenario.writes() ? scenario.burst() : List.<Call>of()) {
            Scenario leading = scenario.overlapping(Step.Send.together(scenario.burst().stream()
                    .sorted(Comparator.comparing(call -> !call.equals(first)))
                    .toList()));
            Traces.holdPoints(model.state().traces().of(first.tool())).stream()
                    .limit(MOST_HOLDS / 2)
                    .forEach(point -> held.add(leading.holding(Step.Hold.at(point))));
        }
        int holds = Math.min(MOST_HOLDS, held.size());
        boolean free = scenario.overlap().size() == 1
                && scenario.calls().stream().allMatch(call -> call.connection() == 0 && call.id() == null);
        return Generator.inTurn(name, turn -> {
                    int place = (int) (turn % (holds + TRIES));
                    Scenario chosen = (place >= 1 && place <= holds ? held.get(place - 1) : scenario).salted(turn);
                    return free && place > holds + 2
                            ? new StateScenarios(model).dealtOut(chosen)
                            : Arbitraries.just(chosen);
                })
                .tries(holds + TRIES);
    }

    private static Scenario plan(Cases.Written written, ServerModel model) {
        Scenario bare = new Scenario(
                        NAME,
                        model.endpoint().revision(),
                        Start.ANY.cold(written.cold()),
                        Oracle.REPLIES,
                        written.setUp(),
                        written.together(),
                        written.then())
                .mapCalls(call -> timed(call, model));
        if (!bare.writes()) {
            return bare;
        }
        Planner planner = new Planner(0, bare.revision());
        Step.calls(bare.setUp())
                .forEach(call -> planner.adopt(
                        CallTemplate.draft(
                                call.method(),
                                call.params(),
                                Map.of(),
                                call.solo().writes()),
                        call));
        Scenario judged = new StateScenarios(model).narrow(planner, bare.burst());
        List<Step> observation = new ArrayList<>(judged.observation());
        observation.addAll(1, bare.observation());
        return judged.in(NAME)
                .overlapping(bare.overlap())
                .observing(observation)
                .starting(start -> start.cold(written.cold()));
    }

    /** With the longest time that its tool took alone, and as a read if that is all that the tool was seen to be. */
    private static Call timed(Call call, ServerModel model) {
        String key = Profiles.key(call.method(), call.params());
        List<CallTemplate> own = model.where(template -> template.key().equals(key));
        boolean reads =
                model.state().readers().stream().anyMatch(reader -> reader.key().equals(key));
        return new Call(
                call.label(),
                call.connection(),
                call.id(),
                call.method(),
                call.params(),
                call.references(),
                new Call.Solo(
                        own.stream()
                                .mapToLong(CallTemplate::millis)
                                .max()
                                .orElse(call.solo().millis()),
                        own.stream()
                                .anyMatch(template -> template.solo().reflects()
                                        && Markers.blanked(template.params().toString())
                                                .equals(Markers.blanked(
                                                        call.params().toString()))),
                        call.solo().writes() && !reads));
    }
}
