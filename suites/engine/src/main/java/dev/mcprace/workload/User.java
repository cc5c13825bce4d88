package dev.mcprace.workload;

import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.List;
import java.util.stream.Stream;

/** One user's part of a scenario between users. */
record User(int number, Planner planner) {
    private static final int MOST_READS = 4;

    static Scenario scenario(ServerModel model, List<Step> setUp, List<Step> overlap, List<Step> observation) {
        return Scenario.of(Identities.NAME, model.endpoint().revision())
                .settingUp(setUp)
                .overlapping(overlap)
                .observing(observation)
                .judgedBy(Oracle.IDENTITIES);
    }

    int connection() {
        return Connections.ofUser(number);
    }

    /** With what it needs, unless that has been planned before. */
    List<Call> plan(CallTemplate template) {
        int known = planner.setUp().size();
        Call call = planner.sharing(0).call(template);
        return Stream.concat(planner.setUp().stream().skip(known), Stream.of(call))
                .map(planned ->
                        planned.relabelled(label -> label + "u" + number).on(connection()))
                .toList();
    }

    /** Asks only for what this user has written. */
    List<Call> looks(List<CallTemplate> readers, List<Call> written, ToolFacts tools) {
        List<Call> own = written.stream()
                .filter(call -> call.connection() == connection())
                .toList();
        return Observers.showing(written, Observers.of(planner, readers, own), tools, MOST_READS).stream()
                .map(read -> read.labelled(read.label() + "u" + number).on(connection()))
                .toList();
    }
}
