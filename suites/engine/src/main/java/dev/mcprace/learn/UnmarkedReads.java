package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the reads among the tools that nothing marks as read-only. */
record UnmarkedReads(Function<Scenario, Run> runner, Watcher watcher, Supplier<Planner> planners, boolean throwaway) {
    private static final long LAG_MILLIS = 300;
    private static final int FEW_CALLS = 12;

    /** The calls that show what they were not given, or that answer alike twice and otherwise once others have run. */
    List<CallTemplate> among(List<CallTemplate> unmarked, List<CallTemplate> all) {
        List<List<CallTemplate>> writes = CallTemplate.byTool(all.stream()
                .filter(template -> template.solo().writes() && template.millis() < Effects.SLOWEST_MILLIS)
                // Without their sample, the reads would show only that it is gone.
                .filter(template -> !template.mayTakeSample())
                .toList());
        boolean many = writes.size() > TriedCalls.MANY_TOOLS;
        return after(
                writes.stream()
                        .flatMap(own -> own.stream().limit(many ? 1 : own.size()))
                        // What creates comes last, so that something is left to see.
                        .sorted(Comparator.comparing(CallTemplate::bringsMarker))
                        .toList(),
                many
                        ? CallTemplate.byTool(unmarked).stream()
                                .flatMap(own -> Stream.of(own.get(0), own.get(own.size() - 1))
                                        .distinct())
                                .toList()
                        : unmarked);
    }

    /** Calls that pile up on one record may slow each other down without end. Fewer are then made at a time. */
    private List<CallTemplate> after(List<CallTemplate> writes, List<CallTemplate> unmarked) {
        Planner planner = planners.get().sharing(1);
        List<Call> reads = planner.calls(unmarked);
        List<Call> others = planner.calls(Effects.uneven(writes));
        IntFunction<List<Step>> twice = first -> Step.inTurn(reads.stream()
                .flatMap(read -> Stream.of(first, first + 1).map(round -> read.labelled(read.label() + "@" + round)))
                .toList());
        List<Step> steps = Stream.of(
                        twice.apply(0), Step.inTurn(others), List.<Step>of(new Step.Pause(LAG_MILLIS)), twice.apply(2))
                .flatMap(List::stream)
                .toList();
        Run run = runner.apply(planner.scenario(Learner.NAME, steps).starting(start -> start.pristine(throwaway)));
        if (!run.complete() && unmarked.size() > FEW_CALLS) {
            List<CallTemplate> fewer = writes.subList(Math.max(0, writes.size() - FEW_CALLS), writes.size());
            return Stream.of(
                            unmarked.subList(0, unmarked.size() / 2),
                            unmarked.subList(unmarked.size() / 2, unmarked.size()))
                    .flatMap(half -> after(fewer, half).stream())
                    .toList();
        }
        List<Observation> looks = IntStream.range(0, 4)
                .mapToObj(round -> watcher.look(run, reads, round))
                .toList();
        return IntStream.range(0, reads.size())
                .filter(i -> {
                    String label = reads.get(i).label();
                    List<Observation> own =
                            looks.stream().map(look -> look.only(label)).toList();
                    Noise noise = Noise.of(own.subList(0, 2), Map.of());
                    List<Map<String, JsonNode>> seen = own.stream()
                            .map(look -> noise.apply(look, Noise.View.UNORDERED))
                            .toList();
                    boolean reveals = IntStream.range(0, 4)
                            .anyMatch(round -> run.ledger()
                                    .find(label + "@" + round)
                                    .filter(Watcher::reveals)
                                    .isPresent());
                    return reveals
                            || (!unmarked.get(i).bringsMarker()
                                    && seen.get(2).equals(seen.get(3))
                                    && !seen.get(1).equals(seen.get(2)));
                })
                .mapToObj(unmarked::get)
                .toList();
    }
}
