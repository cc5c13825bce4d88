package dev.mcprace.learn;

import dev.mcprace.catalog.Tool;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Replays each write that had an effect on a new server, as its races will. If it fails there, it had that effect only because
 * others had come first, and those are found and cut down. {@link Prerequisites} misses a refusal that looks like a success:
 * it takes a write's effect to know which of its replies is which.
 */
record HiddenPrerequisites(
        Function<Scenario, Run> runner, Effects effects, ReplyLog replies, Supplier<Planner> planners) {
    private static final int LONGEST_CHAIN = 8;

    private enum Answer {
        REFUSAL,
        /** A success, but for a zero. Only its effect can tell "0 rows changed" from "added at position 0". */
        DOUBTFUL,
        SUCCESS
    }

    void find(Predicate<CallTemplate> suspect, Deadline deadline) {
        // What one write needs, the next mostly needs too.
        Set<List<CallTemplate>> chains = new LinkedHashSet<>();
        if (oneOfEach(allWrites()).size() < 2) {
            return;
        }
        for (CallTemplate write : oneOfEach(effects.workingWrites())) {
            // One that names nothing is given records to act on by its races.
            List<CallTemplate> given = write.keyless() ? CallTemplate.creators(allWrites()) : List.of();
            if (suspect.test(write) && !deadline.passed() && !worksAfter(given, write)) {
                chains.stream()
                        .filter(chain -> worksAfter(chain, write))
                        .findFirst()
                        .or(() -> chainFor(write))
                        .ifPresent(chain -> {
                            chains.add(chain);
                            effects.effective()
                                    .replaceAll(own -> own.key().equals(write.key()) ? after(chain, own) : own);
                        });
            }
        }
    }

    private List<CallTemplate> allWrites() {
        return effects.withSavedWrites(effects.workingWrites());
    }

    /** One call of each tool. Those that name least come first, since they are the likeliest to open or make something. */
    private static List<CallTemplate> oneOfEach(List<CallTemplate> writes) {
        return CallTemplate.byTool(writes).stream()
                .map(own -> own.get(0))
                .filter(write -> write.millis() < TriedCalls.SLOW_MILLIS)
                .sorted(Comparator.comparing((CallTemplate write) -> !write.keyless())
                        .thenComparingInt(write -> Links.arguments(write).size()))
                .toList();
    }

    /** The write is made again after each of the others. The one after which it first works may need those before it. */
    private Optional<List<CallTemplate>> chainFor(CallTemplate write) {
        List<CallTemplate> others = oneOfEach(allWrites()).stream()
                .filter(other -> !other.equals(write) && !other.mayTakeSample())
                .sorted(Comparator.comparing(other -> Tool.erases(other.tool())))
                .toList();
        List<Answer> answers =
                inTurn(others.stream().flatMap(other -> Stream.of(other, write)).toList());
        return IntStream.range(0, others.size())
                .boxed()
                .filter(i -> answers.get(2 * i + 1) != Answer.REFUSAL)
                .max(Comparator.comparing(i -> answers.get(2 * i + 1)))
                .stream()
                .flatMap(last -> Stream.of(
                        List.of(others.get(last)),
                        IntStream.rangeClosed(0, last)
                                .filter(i -> answers.get(2 * i) != Answer.REFUSAL)
                                .mapToObj(others::get)
                                .toList()))
                .distinct()
                .filter(chain -> chain.size() <= LONGEST_CHAIN && worksAfter(chain, write))
                .findFirst()
                .map(chain -> shrunk(chain, write));
    }

    private List<CallTemplate> shrunk(List<CallTemplate> chain, CallTemplate write) {
        List<CallTemplate> needed = chain;
        for (int i = chain.size() - 2; i >= 0; i--) {
            List<CallTemplate> fewer = new ArrayList<>(needed);
            fewer.remove(i);
            needed = worksAfter(fewer, write) ? fewer : needed;
        }
        return needed;
    }

    private boolean worksAfter(List<CallTemplate> chain, CallTemplate write) {
        Answer answer = inTurn(List.of(after(chain, write))).get(0);
        if (answer != Answer.DOUBTFUL) {
            return answer == Answer.SUCCESS;
        }
        effects.startAnew();
        return effects.watch(planner -> planner.sharing(0).call(after(chain, write)))
                .filter(Watcher.StateView::changed)
                .isPresent();
    }

    private static CallTemplate after(List<CallTemplate> chain, CallTemplate write) {
        return write.after(
                Stream.concat(chain.stream(), write.prerequisites().stream()).toList());
    }

    /** What each gets on a new server, right after the calls that it is known to need. */
    private List<Answer> inTurn(List<CallTemplate> writes) {
        Planner planner = planners.get().sharing(0);
        List<Call> calls = writes.stream().map(planner::ahead).toList();
        Run run = runner.apply(planner.scenario(Learner.NAME).starting(start -> start.pristine(true)));
        return calls.stream()
                .map(call -> run.ledger().find(call.label()).map(this::answer).orElse(Answer.REFUSAL))
                .toList();
    }

    private Answer answer(Exchange call) {
        // A read that changed by chance may have made a refusal pass for a success.
        if (call.reply().filter(reply -> !Wording.complains(reply)).isEmpty()) {
            return Answer.REFUSAL;
        }
        if (replies.isSuccess(call)) {
            return Answer.SUCCESS;
        }
        return replies.isLikeASuccess(call, ReplyKind::equalsButForZeros) ? Answer.DOUBTFUL : Answer.REFUSAL;
    }
}
