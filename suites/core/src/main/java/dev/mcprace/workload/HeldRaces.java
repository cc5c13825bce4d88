package dev.mcprace.workload;

import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.Traces;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.Arbitrary;

/** Holds each write at each of its points while another call passes, so that the narrowest window is wide enough. */
final class HeldRaces {
    private static final int ROUNDS = 3;
    private static final int MOST_TRIES = 72;

    /** {@code place} is the point's among its tool's own. */
    private record Aim(List<CallTemplate> own, String point, int place) {}

    private final ServerModel model;
    private final StateScenarios scenarios;
    private final List<Aim> aims = new ArrayList<>();

    HeldRaces(ServerModel model) {
        this.model = model;
        this.scenarios = new StateScenarios(model);
        for (List<CallTemplate> own : CallTemplate.byTool(model.state().provenWriters())) {
            List<String> points =
                    Traces.holdPoints(model.state().traces().of(own.get(0).tool()));
            points.forEach(point -> aims.add(new Aim(own, point, points.indexOf(point))));
        }
        aims.sort(Comparator.comparingInt(Aim::place));
    }

    List<Generator> generators() {
        return aims.isEmpty() || !model.state().resettable()
                ? List.of()
                : List.of(
                        Generator.inTurn("held", 14, this::scenario).tries(Math.min(ROUNDS * aims.size(), MOST_TRIES)));
    }

    /** The rival is the same tool, in turn with other keys and with the same, or else one that it conflicts with. */
    private Arbitrary<Scenario> scenario(long turn) {
        Aim aim = aims.get((int) (turn % aims.size()));
        long round = turn / aims.size();
        String tool = aim.own.get(0).tool();
        List<CallTemplate> rivals = model.state().provenWriters().stream()
                .filter(other -> !other.tool().equals(tool) && model.tools().conflict(tool, other.tool()))
                .toList();
        Arbitrary<Scenario> race = round % ROUNDS == ROUNDS - 1 && !rivals.isEmpty()
                ? Batches.anyOf(rivals).flatMap(rival -> scenarios.twoTools(List.of(aim.own.get(0), rival), 0))
                : scenarios.sameTool(aim.own, round % ROUNDS == ROUNDS - 1 ? round + 1 : round);
        return race.map(scenario -> Batches.mapSends(
                        scenario, send -> send.with(send.calls().subList(0, 2))))
                .map(Slices::withoutOrphans)
                .map(scenario -> scenario.holding(Step.Hold.at(aim.point)));
    }
}
