package dev.mcprace.workload;

import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Hints;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Asks of each write that changes no file or row whether it selects something, such as a project. One session sets it,
 * stores a record, sets another value and then the first again. Then a second session sets it.
 */
record SessionSettings(ServerModel model) {
    private static final int MOST_READS = 6;

    List<Generator> generators() {
        Hints hints = model.profiles().hints();
        List<CallTemplate> readers = model.state().readers().stream()
                .filter(reader -> reader.keyless() && reader.callsTool())
                .toList();
        List<CallTemplate> candidates = CallTemplate.byTool(model.state().writers()).stream()
                .map(own -> Batches.shallowest(own).get(0))
                .filter(writer -> !writer.keyless()
                        && hints.setsPerSession(writer.tool())
                                .orElse(!model.tools().changesFiles(writer.tool())
                                        && !storing(writer).isEmpty()))
                .toList();
        return candidates.isEmpty() || readers.isEmpty()
                ? List.of()
                : List.of(Generator.inTurn(
                                "another session's setting",
                                turn -> new Batches(model, Identities.NAME)
                                        .planners()
                                        .map(planner -> plan(
                                                planner, candidates.get((int) (turn % candidates.size())), readers)))
                        .tries(candidates.size()));
    }

    private List<CallTemplate> storing(CallTemplate setter) {
        return CallTemplate.creators(model.state().provenWriters().stream()
                .filter(writer -> !writer.key().equals(setter.key()))
                .toList());
    }

    private Scenario plan(Planner planner, CallTemplate setter, List<CallTemplate> readers) {
        List<Call> values = planner.sharing(0).calls(Collections.nCopies(3, setter));
        List<Call> lists = Observers.of(planner, readers, List.of());
        // A record's own prerequisite may be this very setting, which would undo ours.
        List<Call> records = planner.calls(
                storing(setter).stream().map(writer -> writer.after(List.of())).toList());
        List<Call> reads = Observers.showing(records, lists, model.tools(), MOST_READS);
        List<Step> setUp = Step.inTurn(planner.setUp());
        List<List<Call>> rounds = List.of(
                Stream.concat(Stream.of(values.get(0)), records.stream()).toList(),
                List.of(values.get(1)),
                List.of(values.get(0).labelled(planner.label())));
        for (int round = 0; round < rounds.size(); round++) {
            setUp.addAll(StateScenarios.settled(rounds.get(round), model.state()));
            setUp.addAll(Observers.steps(reads, "@" + round, false));
        }
        return planner.scenario(Identities.NAME, Step.Send.of(values.get(2).on(1)))
                .settingUp(setUp)
                .observing(Observers.steps(reads, "", false))
                .starting(start -> start.pristine(model.state().resettable()))
                .judgedBy(Oracle.SESSION_SETTING);
    }
}
