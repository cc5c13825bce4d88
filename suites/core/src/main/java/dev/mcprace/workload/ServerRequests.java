package dev.mcprace.workload;

import dev.mcprace.history.Action;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sampling, elicitation and roots, answered late, out of order, with errors or never. In 2026-07-28, the rounds that replace them. */
final class ServerRequests implements Workload {
    private static final String NAME = "server-requests";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String requirement() {
        return "a tool that asks for sampling, elicitation or roots";
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        List<CallTemplate> asking = model.having(CallTemplate.Trait.ASKS).stream()
                .filter(template -> !template.is(CallTemplate.Trait.TASK)
                        && (model.endpoint().renewable() || !template.is(CallTemplate.Trait.ROOTS)))
                .toList();
        return asking.isEmpty()
                ? List.of()
                : Stream.of(Step.Manner.values())
                        .filter(manner -> manner != Step.Manner.AFTER_SAME_ID
                                || !model.endpoint().revision().stateless())
                        .map(manner -> Arm.early(
                                manner.name(), 0.6, planner -> plan(planner, model.endpoint(), asking, manner)))
                        .toList();
    }

    private static Scenario plan(Planner planner, Endpoint endpoint, List<CallTemplate> asking, Step.Manner manner) {
        // With no session, nothing says which client an answer comes from.
        int connections = endpoint.manyClients()
                        && (endpoint.sessions() || endpoint.revision().stateless())
                ? planner.between(1, 2)
                : 1;
        List<CallTemplate> chosen = Stream.generate(() -> planner.pick(asking))
                .limit(planner.between(2, 4))
                .toList();
        List<Call> calls = IntStream.range(0, chosen.size())
                .mapToObj(i -> planner.call(chosen.get(i)).on(i % connections))
                .toList();
        long late = Math.min(
                1000,
                40 + 2 * chosen.stream().mapToLong(CallTemplate::millis).max().orElse(0));
        Scenario scenario = planner.scenario(
                NAME,
                new Step.Act(Action.HOLD_ANSWERS, 0),
                new Step.Send(calls, Step.Packing.SEPARATE, planner.oneOf(List.of(0L, 2000L))),
                new Step.Answer(manner, late));
        return chosen.stream().anyMatch(template -> template.is(CallTemplate.Trait.ROOTS))
                ? scenario.needing(Need.ROOTS)
                : scenario;
    }
}
