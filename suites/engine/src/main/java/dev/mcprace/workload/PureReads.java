package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Combinators;

/** Overlaps two calls of one read with different arguments, between rounds of the same calls made alone. */
final class PureReads {
    /** A rare flake passes for stable in few samples, so quick reads get more. */
    private static final int MOST_ROUNDS = 4;

    private static final int LEAST_ROUNDS = 2;
    private static final long ROUNDS_MILLIS = 200;

    private PureReads() {}

    /** One try for each tool that takes arguments and was not seen to change anything. */
    static List<Generator> generators(ServerModel model, String workload) {
        List<List<CallTemplate>> tools = CallTemplate.byTool(model.where(template -> template.callsTool()
                        && template.accepted()
                        && !template.is(CallTemplate.Trait.ASKS)
                        && affordableRounds(template) >= LEAST_ROUNDS
                        && !model.tools().footprints().containsKey(template.tool())
                        && !model.tools().idle().containsKey(template.tool())))
                .stream()
                .filter(own -> own.stream().anyMatch(template -> !template.keyless())
                        || own.stream().map(CallTemplate::params).distinct().count() > 1)
                .toList();
        return tools.isEmpty()
                ? List.of()
                : List.of(Generator.inTurn(
                                "same answers",
                                turn -> Combinators.combine(
                                                new Batches(model, workload).planners(),
                                                Draw.shuffled(tools.get((int) (turn % tools.size()))))
                                        .as((planner, own) ->
                                                plan(planner.sharing(0), own, workload, turn >= tools.size())))
                        .tries(2 * tools.size()));
    }

    /** Each round has four replies, and all have to fit into one scenario. */
    private static long affordableRounds(CallTemplate read) {
        return (3 * Batches.burstBytes() / Math.max(1, read.replyBytes()) - 2) / 4;
    }

    private static Scenario plan(Planner planner, List<CallTemplate> own, String workload, boolean staggered) {
        List<CallTemplate> quickest = own.stream()
                .filter(template -> template.millis()
                        <= 2
                                        * own.stream()
                                                .mapToLong(CallTemplate::millis)
                                                .min()
                                                .orElseThrow()
                                + 20)
                // Words of our own differ for certain, where two values from a set-up may not.
                .sorted(Comparator.comparing(template -> !staggered && (template.linked() || !template.bringsMarker())))
                .toList();
        CallTemplate first = quickest.get(0);
        CallTemplate second = quickest.stream()
                .filter(other -> !other.params().equals(first.params()))
                .findFirst()
                .orElse(first);
        List<Call> pair = planner.calls(List.of(first, second));
        long quick = Math.max(LEAST_ROUNDS, Math.min(MOST_ROUNDS, ROUNDS_MILLIS / Math.max(1, first.millis())));
        int rounds = (int) Math.min(quick, Math.min(affordableRounds(first), affordableRounds(second)));
        Supplier<List<Step>> alone = () -> Step.inTurn(Collections.nCopies(rounds, pair).stream()
                .flatMap(List::stream)
                .map(call -> call.labelled(planner.label()))
                .toList());
        Scenario scenario = planner.scenario(
                workload, Step.Send.together(pair).staggered(staggered ? first.millis() * 1000 / 3 : 0));
        return scenario.settingUp(Stream.concat(scenario.setUp().stream(), alone.get().stream())
                        .toList())
                .observing(alone.get())
                .judgedBy(Oracle.PURE_READS);
    }
}
