package dev.mcprace.learn;

import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Planner;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.Deadline;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the tools that a server lists only after some call, such as one that loads a module. */
record LateTools(Function<Scenario, Run> runner, Supplier<Planner> planners, Endpoint endpoint) {
    private static final long LAG_MILLIS = 100;

    /** By the call that brings them. Those that each call makes anew, or names after our own values, are left out. */
    Map<CallTemplate, List<Tool>> find(List<CallTemplate> templates, Deadline deadline) {
        Set<String> known = endpoint.catalog().tools().stream().map(Tool::name).collect(Collectors.toSet());
        Map<CallTemplate, List<Tool>> late = new LinkedHashMap<>();
        if (!endpoint.catalog().capabilities().at("/tools/listChanged").asBoolean()
                || listedAfter(List.of(), known, false).isEmpty()) {
            return late;
        }
        List<CallTemplate> calls = templates.stream()
                .filter(template -> template.callsTool()
                        && template.accepted()
                        && template.ordinary()
                        && template.millis() < TriedCalls.SLOW_MILLIS)
                .toList();
        for (int i = 0; i < calls.size() && !deadline.passed(); i++) {
            List<Tool> more = listedAfter(calls.subList(i, i + 1), known, i == 0);
            more.forEach(tool -> known.add(tool.name()));
            List<Tool> further = more.isEmpty() ? List.of() : listedAfter(calls.subList(i, i + 1), known, false);
            further.forEach(tool -> known.add(tool.name()));
            if (!more.isEmpty() && further.isEmpty()) {
                late.put(calls.get(i), more);
            }
        }
        return late;
    }

    private List<Tool> listedAfter(List<CallTemplate> calls, Set<String> known, boolean anew) {
        Planner planner = planners.get();
        calls.forEach(planner::ahead);
        Call list = planner.plain("tools/list", Json.object());
        Run run = runner.apply(
                planner.scenario(Learner.NAME, new Step.Pause(calls.isEmpty() ? 0 : LAG_MILLIS), Step.Send.of(list))
                        .starting(start -> start.cold(anew && endpoint.launched())));
        return run.ledger().find(list.label()).stream()
                .flatMap(made -> Json.elements(made.result().path("tools")))
                .map(Tool::new)
                .filter(tool -> !tool.name().isEmpty()
                        && !known.contains(tool.name())
                        && Markers.in(tool.name()).isEmpty())
                .limit(Limit.TOOLS.get())
                .toList();
    }
}
