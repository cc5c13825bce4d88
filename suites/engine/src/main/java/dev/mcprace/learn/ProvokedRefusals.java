package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Finds how tools answer what races bring about: a key that is taken, a thing that is gone, the same call twice. */
record ProvokedRefusals(
        Function<Scenario, Run> runner, Effects effects, SoloCalls soloCalls, Supplier<Planner> planners) {
    private static final int MOST_FIELDS = 3;
    private static final long LAG_MILLIS = 300;

    void provoke(List<CallTemplate> templates, Deadline deadline) {
        for (List<CallTemplate> own : CallTemplate.byTool(templates)) {
            CallTemplate template = own.get(0);
            List<BiFunction<Planner, CallTemplate, Call>> variants = new ArrayList<>();
            if (template.solo().writes()) {
                variants.add((planner, same) -> planner.ahead(same).labelled(planner.label()));
                List<String> marked = Links.arguments(template).entrySet().stream()
                        .filter(argument -> !template.sources().containsKey(argument.getKey())
                                && !Markers.in(argument.getValue()).isEmpty())
                        .map(Map.Entry::getKey)
                        .sorted(Comparator.comparing(pointer -> !template.keys().contains(pointer)))
                        .toList();
                marked.stream()
                        .limit(marked.size() > 1 ? MOST_FIELDS : 0)
                        .filter(pointer -> !deadline.passed()
                                && template.millis() < TriedCalls.SLOW_MILLIS
                                && provoke(template, (planner, same) -> sharing(planner, same, pointer)))
                        .forEach(pointer -> effects.noteKey(template, pointer));
            }
            if (template.linked() && soloCalls.mayCall(template.withSources(Map.of()))) {
                variants.add((planner, same) -> unknownKeys(planner, same));
            }
            variants.stream()
                    .takeWhile(variant -> !deadline.passed() && template.millis() < TriedCalls.SLOW_MILLIS)
                    .forEach(variant -> provoke(template, variant));
        }
    }

    /** A second call that has one value of the first. */
    private static Call sharing(Planner planner, CallTemplate template, String pointer) {
        JsonNode taken = planner.sharing(1).ahead(template).params().at(pointer);
        Call call = planner.call(template);
        return call.withParams(
                (ObjectNode) Json.mapLeaves(call.params(), (at, leaf) -> at.equals(pointer) ? taken : leaf));
    }

    /** A made-up number could be the id of something. */
    private static Call unknownKeys(Planner planner, CallTemplate template) {
        Call call = planner.call(template.withSources(Map.of()));
        return call.withParams((ObjectNode) Json.mapLeaves(
                call.params(),
                (at, leaf) -> template.sources().containsKey(at) && leaf.isNumber() ? Json.tree(987_654) : leaf));
    }

    /** Whether the variant is refused. */
    private boolean provoke(CallTemplate template, BiFunction<Planner, CallTemplate, Call> variant) {
        if (template.solo().writes()
                && effects.watch(planner -> variant.apply(planner.sharing(0), template))
                        .filter(sight -> !sight.changed())
                        .isEmpty()) {
            return false;
        }
        // What was written a moment ago may not be found yet.
        return refusedTwice(template, variant, 0)
                || (!template.solo().writes()
                        && !effects.isSensitive(template)
                        && refusedTwice(template, variant, LAG_MILLIS));
    }

    /** A limiter would not refuse twice in a row and then accept twice in a row. */
    private boolean refusedTwice(
            CallTemplate template, BiFunction<Planner, CallTemplate, Call> variant, long pauseMillis) {
        Planner planner = planners.get().sharing(0);
        Call odd = variant.apply(planner, template);
        List<Call> calls = List.of(odd, odd.labelled(planner.label()), planner.call(template), planner.call(template));
        Run run = runner.apply(planner.scenario(Learner.NAME, Step.inTurn(calls))
                .around(pauseMillis == 0 ? List.of() : List.of(new Step.Pause(pauseMillis)), List.of()));
        List<Exchange> made = calls.stream()
                .flatMap(call -> run.ledger().find(call.label()).stream())
                .filter(call -> call.reply().isPresent())
                .toList();
        List<ReplyKind> kinds = made.stream()
                .map(call -> ReplyKind.of(call.request(), call.reply().orElseThrow(), soloCalls.hints(), true))
                .toList();
        if (made.size() == 4
                && kinds.get(0).equals(kinds.get(1))
                && made.get(2).accepted()
                && made.get(3).accepted()
                && !kinds.subList(2, 4).contains(kinds.get(0))) {
            soloCalls.log.saw(made.get(0), ReplyLog.Effect.REFUSED);
            return true;
        }
        return false;
    }
}
