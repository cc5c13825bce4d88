package dev.mcprace.workload;

import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import java.util.ArrayList;
import java.util.List;

/** Overlapping writes, followed by reads and a look at the files. */
final class StateRaces implements Workload {
    private static final long CHEAP_SETTLING_MILLIS = 200;
    // On a busy machine, a short lag is often over before the read arrives.
    private static final int READS_AFTER_WRITES = 8;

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
        List<CallTemplate> proven = facts.provenWriters();
        List<CallTemplate> quiet = facts.writers().stream()
                .filter(writer -> !proven.contains(writer))
                .toList();
        List<CallTemplate> independent =
                proven.stream().filter(writer -> writer.sources().isEmpty()).toList();
        List<CallTemplate> marking =
                proven.stream().filter(CallTemplate::bringsMarker).toList();
        int tools = CallTemplate.byTool(proven).size();
        int writers = CallTemplate.byTool(facts.writers()).size();
        if (facts.resettable()) {
            // Each tool on one key and on two. Where the files are just put back, a try costs no start-up.
            int most = facts.reset() == StateFacts.Reset.RESTORE ? Math.min(24 * tools, 96) : Math.min(12 * tools, 32);
            all.add(Generator.inTurn(
                            "one tool",
                            14,
                            turn -> scenarios.sameTool(proven, turn).flatMap(scenarios::dealtOut))
                    .tries(tries(facts, 2 * tools, most)));
            all.add(Generator.inTurn(
                            "several tools",
                            3,
                            turn -> scenarios.severalTools(turn).flatMap(scenarios::dealtOut))
                    .tries(tries(facts, 2, 4)));
        }
        if (facts.resettable() && tools > 1) {
            all.add(Generator.inTurn(
                            "two tools",
                            6,
                            turn -> scenarios.twoTools(proven, turn).flatMap(scenarios::dealtOut))
                    .tries(tries(facts, 2, Math.min(2 * tools * (tools - 1), 12))));
        }
        all.addAll(new HeldRaces(model).generators());
        List<CallTemplate> scarce = proven.stream()
                .filter(writer -> writer.is(CallTemplate.Trait.SCARCE))
                .toList();
        if (facts.resettable() && !scarce.isEmpty()) {
            all.add(Generator.inTurn("more than there is", 3, turn -> scenarios.twice(scarce, turn))
                    .tries(3 * scarce.size()));
        }
        // Their effect may be late, or show only in their own replies.
        if (facts.resettable() && !quiet.isEmpty()) {
            all.add(Generator.inTurn(
                            "one quiet tool",
                            3,
                            turn -> scenarios.sameTool(quiet, turn).flatMap(scenarios::dealtOut))
                    .tries(2 * CallTemplate.byTool(quiet).size()));
        }
        if (facts.resettable() && model.endpoint().launched() && !independent.isEmpty()) {
            all.add(Generator.inTurn(
                            "cold",
                            3,
                            turn -> scenarios
                                    .sameTool(independent, turn)
                                    .flatMap(scenarios::dealtOut)
                                    .map(scenario -> scenario.starting(start -> start.cold(true))))
                    .tries(tries(facts, 2, 4)));
        }
        if (facts.resettable() && !facts.readers().isEmpty()) {
            all.add(Generator.inTurn(
                            "write beside read",
                            2.5,
                            turn -> scenarios
                                    .writeBesideRead(turn)
                                    .flatMap(scenarios::dealtOut)
                                    .map(scenario -> StateScenarios.partWay(scenario, turn)))
                    .tries(tries(facts, 2, Math.min(6 * tools, 12))));
        }
        if (facts.resettable() && facts.files()) {
            all.add(Generator.inTurn(
                            "restart",
                            1.5,
                            turn -> scenarios.sameTool(proven, turn).map(StateScenarios::restarting))
                    .tries(2));
        }
        if (!marking.isEmpty() && (facts.files() || !facts.readers().isEmpty())) {
            all.add(Generator.inTurn(
                            "wide", 4, turn -> scenarios.wide(marking, turn).flatMap(scenarios::dealtOut))
                    .tries(tries(facts, CallTemplate.byTool(marking).size(), 4)));
        }
        if (!marking.isEmpty() && facts.sharable()) {
            all.add(Generator.inTurn(
                            "two processes",
                            1.5,
                            turn -> scenarios
                                    .wide(marking, turn)
                                    .map(scenario -> Batches.mapBurst(scenario, (call, i) -> call.on(i % 2))
                                            .starting(start -> start.twoProcesses(true))))
                    .tries(2));
        }
        if (!facts.readers().isEmpty()) {
            all.add(Generator.inTurn(
                            "read after write",
                            ReadAfterWrite.lags(model) ? 16 : 3.5,
                            turn -> ReadAfterWrite.scenarios(model, turn))
                    .runEarly()
                    .tries(
                            ReadAfterWrite.lags(model)
                                    ? Math.max(writers, Math.min(READS_AFTER_WRITES * writers, 12))
                                    : Math.max(READS_AFTER_WRITES, writers)));
        }
        if (facts.resettable() && model.profiles().hints().model() != null) {
            all.add(Generator.of(
                    "model",
                    8,
                    new Batches(model, name()).planners().map(planner -> ModelHistories.plan(planner, model))));
        }
        return all;
    }

    /** More than the least, unless every call has to wait for its write to show. */
    private static int tries(StateFacts facts, int least, int ifCheap) {
        return facts.settleMillis() > CHEAP_SETTLING_MILLIS ? least : Math.max(least, ifCheap);
    }
}
