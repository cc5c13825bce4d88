package dev.mcprace.learn;

import dev.mcprace.history.Event;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Traces;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Calls each tool once more, under a hook. */
record Tracer(Function<Scenario, Run> runner, Supplier<Planner> planners) {
    private static final int MOST_BLANKS = 4;

    /** The writers come first. If the first few show nothing, the hook is blind to this server. */
    Traces trace(List<CallTemplate> templates) {
        Map<String, List<TraceEntry>> byTool = new LinkedHashMap<>();
        for (List<CallTemplate> own : CallTemplate.byTool(templates)) {
            CallTemplate template = own.get(0);
            if (template.callsTool()
                    && template.millis() < Trials.SLOW_MILLIS
                    && (byTool.size() < MOST_BLANKS || !new Traces(byTool).isEmpty())) {
                Planner planner = planners.get().sharing(0);
                Run run = runner.apply(
                        planner.scenario(Learner.NAME, Step.Hold.NOWHERE, Step.Send.of(planner.call(template))));
                byTool.put(
                        template.tool(),
                        run.history()
                                .all(Event.Traced.class)
                                .map(Event.Traced::entry)
                                .toList());
            }
        }
        return new Traces(byTool);
    }
}
