package dev.mcprace.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.Hints;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a cheap reset forgets what a cold start forgets: write, reset, write must give the replies and the files of
 * a cold server. It repeats the first calls that were seen to work, and so needs no model of the server.
 */
final class CheapResetProof {
    // The proof runs its calls up to four times, on the way to the first race.
    private static final int MOST_WRITES = 12;
    private static final int MOST_READS = 8;

    private final List<Call> writes = new ArrayList<>();
    private final Map<String, Call> reads = new LinkedHashMap<>();
    private final Set<JsonNode> workedNames = new HashSet<>();
    private @Nullable Scenario first;

    /**
     * Keeps the calls of this run that worked, if a tool is new among them.
     *
     * @param setUp whether writes came before it, which every new server gets again
     */
    void note(Run run, boolean setUp) {
        boolean newName = false;
        for (Call call : run.scenario().calls()) {
            newName |= !workedNames.contains(call.params().path("name"));
        }
        if (!newName && !run.scenario().writes() && (first != null || !setUp)) {
            return;
        }
        List<Call> worked = run.scenario().calls().stream()
                .filter(call -> call.connection() != Call.OPERATIONS
                        && (call.callsTool() || call.method().equals("resources/read"))
                        && run.ledger()
                                .find(call.label())
                                .filter(Exchange::accepted)
                                .isPresent())
                .map(call -> call.on(0).withId(null))
                .toList();
        worked.stream()
                .filter(call -> !call.solo().writes() && call.references().isEmpty() && reads.size() < MOST_READS)
                .forEach(call -> reads.putIfAbsent(call.tool(), call));
        worked.forEach(call -> workedNames.add(call.params().path("name")));
        first = first == null && setUp && !worked.isEmpty() ? run.scenario() : first;
        List<String> known = writes.stream().map(Call::tool).toList();
        if (worked.stream().anyMatch(call -> call.solo().writes() && !known.contains(call.tool()))) {
            String prefix = writes.size() + ".";
            worked.stream()
                    .limit(MOST_WRITES - writes.size())
                    .forEach(call -> writes.add(call.relabelled(prefix::concat)));
            first = first == null ? run.scenario() : first;
        }
    }

    boolean covers(String tool) {
        return writes.stream().anyMatch(write -> write.tool().equals(tool));
    }

    boolean hasWrite() {
        return first != null;
    }

    /**
     * Each function runs a scenario on a new server. What a fork drew at its origin's start is alike in all forks, so
     * noise is measured between cold starts; the second of them is made only if something differs.
     */
    boolean holds(Function<Scenario, Run> cheap, Function<Scenario, Run> cold, Hints hints) {
        if (first == null) {
            return false;
        }
        List<Step> steps = new ArrayList<>(Step.inTurn(Stream.of(reads("before "), writes, reads("after "))
                .flatMap(List::stream)
                .toList()));
        steps.add(new Step.Look());
        Scenario scenario = Scenario.of(first.workload(), first.revision())
                .overlapping(steps)
                .starting(start -> start.roots(first != null && first.start().roots()));
        if (!cheap.apply(scenario).complete()) {
            return false;
        }
        Observation reset = cheap.apply(scenario).observation(hints);
        Observation one = cold.apply(scenario).observation(hints);
        if (reset.items().equals(one.items())) {
            return true;
        }
        Supplier<Observation> coldAgain = () -> cold.apply(scenario).observation(hints);
        return !Carryover.in(
                reset,
                List.of(one, coldAgain.get()),
                () -> cheap.apply(scenario).observation(hints),
                coldAgain);
    }

    private List<Call> reads(String when) {
        return reads.values().stream()
                .map(read -> read.labelled(when + read.tool()))
                .toList();
    }
}
