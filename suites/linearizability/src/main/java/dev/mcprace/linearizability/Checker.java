package dev.mcprace.linearizability;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides whether a history is linearizable. */
public final class Checker {
    private static final int STEPS_PER_TURN = 2000;

    private Checker() {}

    /** Gives {@code UNKNOWN} if the budget, or the heap, runs out first. */
    public static <S> Result check(Model<S> model, List<Operation> history, Duration budget) {
        long began = System.nanoTime();
        Map<Object, List<Operation>> partitions = new LinkedHashMap<>();
        for (Operation operation : history) {
            model.validate(operation);
            // A read that nobody saw constrains nothing.
            if (!(operation.unknown() && model.onlyReads(operation))) {
                partitions
                        .computeIfAbsent(
                                model.partitionsByKey() ? operation.key() : Operation.NIL, key -> new ArrayList<>())
                        .add(operation);
            }
        }
        // Keys take turns: one that fails at once must not queue behind one that takes minutes.
        Deque<Search<S>> searches = new ArrayDeque<>();
        partitions.values().forEach(operations -> searches.add(new Search<>(model, operations)));
        try {
            while (!searches.isEmpty()) {
                Search<S> search = searches.remove();
                Result.Answer answer = search.advance(STEPS_PER_TURN);
                if (answer == Result.Answer.NOT_LINEARIZABLE) {
                    return new Result(answer, Optional.of(search.counterexample()));
                }
                if (answer == Result.Answer.UNKNOWN) {
                    searches.add(search);
                }
                if (!searches.isEmpty()
                        && Duration.ofNanos(System.nanoTime() - began).compareTo(budget) > 0) {
                    return new Result(Result.Answer.UNKNOWN, Optional.empty());
                }
            }
        } catch (OutOfMemoryError e) {
            searches.clear();
            return new Result(Result.Answer.UNKNOWN, Optional.empty());
        }
        return new Result(Result.Answer.LINEARIZABLE, Optional.empty());
    }
}
