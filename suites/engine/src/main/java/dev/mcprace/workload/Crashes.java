package dev.mcprace.workload;

import dev.mcprace.history.TraceEntry;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitraries;

/** Ends the server in the middle of a write, starts it again, and reads what is left. */
final class Crashes implements Workload {
    static final String NAME = "crash";
    private static final int MOST_POINTS = 6;
    // Each costs two starts of the server.
    private static final int MOST_TRIES = 8;

    private record Aim(CallTemplate writer, Step.Kill kill) {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String requirement() {
        return "--allow-writes, and a store in {dir}";
    }

    @Override
    public boolean onlyWarns() {
        return true;
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        StateFacts facts = model.state();
        List<CallTemplate> writers = CallTemplate.byTool(facts.provenWriters()).stream()
                .map(own -> Batches.shallowest(own).get(0))
                .filter(writer ->
                        facts.files() && facts.resettable() && model.tools().changesFiles(writer.tool()))
                .sorted(Comparator.comparing((CallTemplate writer) -> !writer.bringsMarker()))
                .toList();
        // Tools mostly save through one function, whose points need one visit.
        Set<Step.Kill> known = new HashSet<>();
        List<Aim> aims = new ArrayList<>();
        writers.forEach(writer -> kills(facts.traces().of(writer.tool()), facts.settleMillis() > 0).stream()
                .filter(kill ->
                        known.add(kill) || (kill.moment() == Step.Moment.FILE_CHANGE && writers.indexOf(writer) == 1))
                .forEach(kill -> aims.add(new Aim(writer, kill))));
        if (writers.isEmpty()) {
            return orderlyRestart(model).stream().toList();
        }
        // The scenarios of one round differ in the kill alone, and so share their serial runs.
        return aims.isEmpty()
                ? List.of()
                : List.of(Generator.inTurn(
                                "kill",
                                turn -> Arbitraries.just(
                                        plan(model, aims.get((int) (turn % aims.size())), turn / aims.size())))
                        .tries(Math.min(aims.size(), MOST_TRIES)));
    }

    /** A server that makes a store and saves no write to it at once has to do so as it ends. */
    private static Optional<Generator> orderlyRestart(ServerModel model) {
        StateFacts facts = model.state();
        return CallTemplate.creators(facts.provenWriters()).stream()
                .findFirst()
                .filter(writer -> !facts.documents().isEmpty()
                        && facts.resettable()
                        && !facts.readers().isEmpty())
                .map(writer -> Generator.of(
                        "orderly restart", new Batches(model, NAME).planners().map(planner -> {
                                    Scenario written =
                                            new StateScenarios(model).narrow(planner, List.of(planner.call(writer)));
                                    List<Step> steps = new ArrayList<>(written.observation());
                                    steps.add(new Step.Restart());
                                    steps.addAll(Step.inTurn(written.reads().stream()
                                            .map(read -> read.labelled(planner.label()))
                                            .toList()));
                                    return written.observing(steps).in(NAME).judgedBy(Oracle.REPLIES);
                                })));
    }

    private static List<Step.Kill> kills(List<TraceEntry> trace, boolean lags) {
        List<TraceEntry> writes = trace.stream()
                .filter(entry ->
                        entry.kind() == TraceEntry.Kind.WRITE && !entry.point().isEmpty())
                .limit(MOST_POINTS)
                .toList();
        List<Step.Kill> within = new ArrayList<>();
        for (TraceEntry write : writes) {
            // Before the first write nothing has happened, unless an open that is no point came first.
            if (!write.equals(writes.get(0)) || write.file().isEmpty()) {
                within.add(new Step.Kill(Step.Moment.BEFORE, write.point(), false));
            }
            if (write.truncates()) {
                within.add(new Step.Kill(Step.Moment.TRUNCATED, write.point(), false));
            }
        }
        List<Step.Kill> all = new ArrayList<>();
        within.stream().limit(1).forEach(kill -> all.add(new Step.Kill(kill.moment(), kill.point(), true)));
        all.addAll(within.isEmpty() ? List.of(new Step.Kill(Step.Moment.FILE_CHANGE, "", false)) : within);
        if (lags) {
            all.add(new Step.Kill(Step.Moment.REPLY, "", true));
        }
        all.add(new Step.Kill(Step.Moment.REPLY, "", false));
        return all;
    }

    /** Something is written first, so that there is something to lose. */
    private static Scenario plan(ServerModel model, Aim aim, long round) {
        Planner planner = new Planner(round, model.endpoint().revision()).sharing(1);
        CallTemplate.creators(model.state().provenWriters()).stream().limit(2).forEach(planner::ahead);
        if (planner.setUp().isEmpty() && !aim.writer.linked()) {
            planner.ahead(aim.writer);
        }
        return new StateScenarios(model)
                .narrow(planner, List.of(planner.call(aim.writer)))
                .restarting()
                .around(List.of(aim.kill), List.of())
                .in(NAME)
                .judgedBy(Oracle.CRASH);
    }
}
