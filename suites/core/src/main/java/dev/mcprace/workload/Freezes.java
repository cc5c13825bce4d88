package dev.mcprace.workload;

import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Stops the server for a moment in mid-burst, as a GC pause or CPU throttling would. */
final class Freezes implements Workload {
    private static final String NAME = "freezes";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String requirement() {
        return "a server that mcprace launches, on a system with signals";
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        return model.endpoint().launched() && File.separatorChar == '/'
                ? List.of(Arm.of("rounds", 2, planner -> rounds(planner, model)))
                : List.of();
    }

    private static Scenario rounds(Planner planner, ServerModel model) {
        List<CallTemplate> brief = model.where(template ->
                template.callsTool() && template.accepted() && template.millis() >= 8 && template.millis() <= 40);
        CallTemplate template = planner.pick(brief.isEmpty() || planner.chance(0.3) ? model.quickTools() : brief);
        List<Step> steps = new ArrayList<>();
        for (int round = template.millis() > 200 ? 1 : 5; round > 0; round--) {
            steps.addAll(List.of(
                    Step.Send.together(Peers.calls(planner, template, 32)),
                    planner.chance(0.85) ? new Step.AwaitFirst() : new Step.Pause(template.millis() / 2),
                    new Step.Freeze(planner.between(110, 160)),
                    new Step.Await()));
        }
        return planner.scenario(NAME, steps);
    }
}
