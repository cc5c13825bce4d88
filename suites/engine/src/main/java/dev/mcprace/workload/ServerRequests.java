package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.history.Action;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Sampling, elicitation and roots, answered late, out of order, with errors or never. In 2026-07-28, the rounds that replace them. */
final class ServerRequests implements Workload {
    @Override
    public String name() {
        return "server-requests";
    }

    @Override
    public String requirement() {
        return "a tool that asks for sampling, elicitation or roots";
    }

    static List<CallTemplate> asking(ServerModel model) {
        return model.having(CallTemplate.Trait.ASKS).stream()
                .filter(template -> !template.is(CallTemplate.Trait.TASK)
                        && (model.endpoint().renewable() || !template.is(CallTemplate.Trait.ROOTS)))
                .toList();
    }

    @Override
    public List<Variation> variations(ServerModel model) {
        return asking(model).isEmpty()
                ? List.of()
                : List.of(new Variation(
                        Variation.Layer.PEER,
                        scenario -> Arbitraries.just(answeringLate(scenario, Step.Manner.WILLINGLY))));
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        // Only a marker shows whose question an answer was for.
        List<CallTemplate> marked =
                asking(model).stream().filter(CallTemplate::bringsMarker).toList();
        List<CallTemplate> asking = Stream.concat(
                        marked.stream(),
                        asking(model).stream()
                                .filter(template -> marked.stream()
                                        .noneMatch(other -> other.key().equals(template.key()))))
                .toList();
        if (asking.isEmpty()) {
            return List.of();
        }
        Batches batches = new Batches(model, name());
        // With no session, nothing says which client an answer comes from.
        List<Integer> clients = endpoint.sessions() || endpoint.revision().stateless() ? List.of(1, 2) : List.of(1);
        // Each tool first meets itself, since what calls mix up is mostly kept by one tool.
        LongFunction<Arbitrary<List<CallTemplate>>> askers =
                turn -> turn < CallTemplate.byTool(asking).size()
                        ? Combinators.combine(Draw.between(2, 4), Batches.inTurn(asking, turn))
                                .as(Collections::nCopies)
                        : Draw.several(Draw.between(2, 4), Batches.anyOf(asking));
        LongFunction<Arbitrary<Scenario>> questions = turn -> askers.apply(turn)
                .flatMap(templates -> batches.of(templates)
                        .map(scenario -> scenario.starting(start -> start.roots(
                                templates.stream().anyMatch(template -> template.is(CallTemplate.Trait.ROOTS))))))
                .flatMap(scenario -> batches.spread(scenario, clients))
                .flatMap(Batches::staggered);
        boolean rounds = endpoint.revision().stateless();
        List<Generator> all = Stream.of(
                        Step.Manner.WILLINGLY,
                        Step.Manner.SOME_ERRORS,
                        Step.Manner.ONE_NEVER,
                        Step.Manner.AFTER_SAME_ID)
                .filter(manner -> manner != Step.Manner.AFTER_SAME_ID || !rounds)
                .map(manner -> Generator.inTurn(
                                manner.name(),
                                turn -> questions.apply(turn).map(scenario -> answeringLate(scenario, manner)))
                        .tries(manner == Step.Manner.WILLINGLY ? 6 : 2))
                .collect(Collectors.toCollection(ArrayList::new));
        List<CallTemplate> ordinary =
                asking.stream().filter(CallTemplate::ordinary).toList();
        if (rounds && !ordinary.isEmpty()) {
            all.add(Generator.inTurn(
                            "one state twice",
                            turn -> Combinators.combine(batches.planners(), Batches.inTurn(ordinary, turn))
                                    .as((planner, template) -> answeringLate(
                                            planner.scenario(
                                                    name(),
                                                    Step.Send.together(
                                                            planner.sharing(0).calls(List.of(template, template)))),
                                            Step.Manner.TWICE)))
                    .tries(3 * CallTemplate.byTool(ordinary).size()));
        }
        return all;
    }

    static Scenario answeringLate(Scenario scenario, Step.Manner manner) {
        long slowest = scenario.burst().stream()
                .mapToLong(call -> call.solo().millis())
                .max()
                .orElse(0);
        return scenario.around(
                List.of(new Step.Act(Action.HOLD_ANSWERS, 0)),
                List.of(new Step.Answer(manner, Math.min(1000, 40 + 2 * slowest))));
    }
}
