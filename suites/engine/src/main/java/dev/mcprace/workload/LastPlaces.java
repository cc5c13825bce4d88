package dev.mcprace.workload;

import dev.mcprace.history.Ledger;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.Traces;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;

/** Races two calls that the state allows only once: in a burst, and held at each point. */
public final class LastPlaces {
    private static final int UNHELD_TRIES = 3;

    private LastPlaces() {}

    /** Each tool has its own, since a fault ends the tries of a generator. */
    public static Generator generator(ServerModel model, List<CallTemplate> scarce) {
        StateScenarios scenarios = new StateScenarios(model);
        String tool = scarce.get(0).tool();
        Traces traces = model.state().traces();
        List<Arbitrary<Scenario>> races = scarce.stream()
                .flatMap(template -> Stream.concat(
                        Stream.generate(() -> scenarios.twice(template))
                                .limit(traces.classOf(tool).known() ? 1 : UNHELD_TRIES),
                        Traces.holdPoints(traces.of(tool)).stream()
                                .map(point -> scenarios
                                        .twice(template)
                                        .map(race -> race.holding(Step.Hold.at(point))
                                                .starting(start -> start.cold(false))))))
                .toList();
        return Generator.inTurn("more than there is for " + tool, turn -> races.get((int) (turn % races.size())))
                .tries(races.size())
                // A hold spares the cold start, unless a reset has left the places used up.
                .until(history -> Ledger.of(history, model.profiles()).exchanges().stream()
                                .filter(call -> call.isToolCall() && call.failed())
                                .count()
                        < 2)
                .retrying(race ->
                        race.starting(start -> start.cold(model.endpoint().launched())));
    }
}
