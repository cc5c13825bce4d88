package dev.mcprace.learn;

import java.util.LinkedHashSet;
import java.util.Set;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the writes that had their effect only because another had come first, and that say so in a reply which looks like a
 * success. {@link Prerequisites} cannot see that: it takes a write's effect to know which of its replies is the success.
 */
record HiddenPrerequisites(Function<Scenario, Run> runner, Effects effects, Supplier<Planner> planners) {
    void find(Predicate<CallTemplate> suspect, Deadline deadline) {
        List<CallTemplate> writes = CallTemplate.byTool(effects.effective()).stream()
                .map(own -> own.get(0))
                .filter(write -> write.millis() < Trials.SLOW_MILLIS)
                .toList();
        // What one write needs, the next mostly needs too.
        Set<CallTemplate> enablers = new LinkedHashSet<>();
        // One that names nothing is given records to act on by its races.
        writes.stream()
                .filter(write -> writes.size() > 1
                        && !write.keyless()
                        && suspect.test(write)
                        && !deadline.passed()
                        && !inTurn(List.of(write)).get(0))
                .forEach(write -> enablers.stream()
                        .filter(first -> enables(first, write))
                        .findFirst()
                        .or(() -> enabler(write, writes))
                        .ifPresent(first -> {
                            enablers.add(first);
                            effects.effective()
                                    .replaceAll(own -> own.key().equals(write.key()) ? after(first, own) : own);
                        }));
    }

    /** The write is made again after each of the others. */
    private Optional<CallTemplate> enabler(CallTemplate write, List<CallTemplate> writes) {
        List<CallTemplate> others = writes.stream()
                .filter(other -> !other.equals(write) && !other.mayTakeSample())
                .toList();
        List<Boolean> worked =
                inTurn(others.stream().flatMap(other -> Stream.of(other, write)).toList());
        return IntStream.range(0, others.size())
                .filter(i -> worked.get(2 * i + 1))
                .limit(1)
                .mapToObj(others::get)
                .filter(first -> enables(first, write))
                .findFirst();
    }

    private boolean enables(CallTemplate first, CallTemplate write) {
        return !first.equals(write) && inTurn(List.of(after(first, write))).get(0);
    }

    private static CallTemplate after(CallTemplate first, CallTemplate write) {
        return write.after(
                Stream.concat(Stream.of(first), write.prerequisites().stream()).toList());
    }

    /** Whether each succeeds on a new server, right after the calls that it is known to need. */
    private List<Boolean> inTurn(List<CallTemplate> writes) {
        Planner planner = planners.get().sharing(0);
        List<Call> calls = writes.stream().map(planner::ahead).toList();
        Run run = runner.apply(planner.scenario(Learner.NAME).starting(start -> start.pristine(true)));
        return calls.stream()
                .map(call -> run.ledger()
                        .find(call.label())
                        .filter(effects::succeeded)
                        .isPresent())
                .toList();
    }
}
