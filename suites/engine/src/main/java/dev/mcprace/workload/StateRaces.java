package dev.mcprace.workload;

import dev.mcprace.model.CallClass;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.scenario.Scenario;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Overlapping writes in the shapes that the races of pairs do not have: cold, wide, across a restart, and read at once. */
final class StateRaces implements Workload {
    /** A cold race costs a start, and a server mostly sets up once for all of its tools. */
    private static final int MOST_COLD = 3;

    /** For these, a wide burst only checks the class once more. */
    private static final int MOST_WIDE_ATOMIC = 4;

    private static final int MODEL_HISTORIES = 24;

    @Override
    public String name() {
        return StateScenarios.NAME;
    }

    @Override
    public String requirement() {
        return "--allow-writes, and a write that the server accepts";
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        StateFacts facts = model.state();
        List<Generator> all = new ArrayList<>();
        if (facts.writers().isEmpty()) {
            return all;
        }
        StateScenarios scenarios = new StateScenarios(model);
        Predicate<CallTemplate> atomic = writer -> facts.traces().classOf(writer.tool()) == CallClass.ATOMIC;
        List<CallTemplate> marking = facts.provenWriters().stream()
                .filter(CallTemplate::bringsMarker)
                .sorted(Comparator.comparing(atomic::test))
                .toList();
        if (facts.resettable()) {
            all.addAll(fromTheStart(model, scenarios));
        }
        if (!marking.isEmpty() && (facts.files() || !facts.readers().isEmpty())) {
            all.add(Generator.inTurn(
                            "wide", turn -> scenarios.wide(marking, turn).flatMap(scenarios::dealtOut))
                    .tries(Math.min(
                            CallTemplate.byTool(marking).size(),
                            MOST_WIDE_ATOMIC
                                    + CallTemplate.byTool(marking.stream()
                                                    .filter(atomic.negate())
                                                    .toList())
                                            .size())));
            // It has no duty, and is for spare time.
            all.add(Generator.inTurn("long", turn -> scenarios.stream(marking, turn))
                    .tries(0));
        }
        if (!marking.isEmpty() && facts.sharable() && model.persists()) {
            all.add(Generator.inTurn(
                    "two processes",
                    turn -> scenarios
                            .wide(marking, turn)
                            .map(scenario -> Batches.mapBurst(scenario, (call, i) -> call.on(i % 2))
                                    .starting(start -> start.twoProcesses(true)))));
        }
        if (!facts.readers().isEmpty()) {
            all.add(ReadAfterWrite.generator(model));
        }
        return all;
    }

    private List<Generator> fromTheStart(ServerModel model, StateScenarios scenarios) {
        StateFacts facts = model.state();
        PairRaces races = new PairRaces(model);
        List<CallTemplate> proven = facts.provenWriters();
        List<CallTemplate> independent =
                proven.stream().filter(writer -> writer.sources().isEmpty()).toList();
        List<CallTemplate> scarce = facts.writers().stream()
                .filter(writer -> writer.is(CallTemplate.Trait.SCARCE))
                .toList();
        List<Generator> all = new ArrayList<>();
        // It has no duty, and is for spare time.
        all.add(Generator.inTurn(
                        "several tools", turn -> scenarios.severalTools(turn).flatMap(scenarios::dealtOut))
                .tries(0));
        CallTemplate.byTool(scarce).forEach(own -> all.add(LastPlaces.generator(model, own)));
        if (model.endpoint().launched() && !independent.isEmpty()) {
            all.add(Generator.inTurn(
                            "cold",
                            turn -> races.sameTool(independent, turn)
                                    .map(scenario -> scenario.starting(start -> start.cold(true))))
                    .tries(Math.min(MOST_COLD, CallTemplate.byTool(independent).size() + 1)));
        }
        if (model.persists()) {
            all.add(Generator.inTurn(
                    "restart", turn -> races.sameTool(proven, turn).map(Scenario::restarting)));
        }
        if (model.profiles().hints().model() != null) {
            all.add(Generator.of(
                            "model",
                            new Batches(model, name()).planners().map(planner -> ModelHistories.plan(planner, model)))
                    .tries(MODEL_HISTORIES));
        }
        return all;
    }
}
