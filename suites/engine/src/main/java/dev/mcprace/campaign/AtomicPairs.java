package dev.mcprace.campaign;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Two atomic tools need no race of their own, once the races of each have borne its class out. */
final class AtomicPairs {
    /** An atomic tool meets so many others, which may lead it down another path, before its class speaks for the rest. */
    private static final int RIVALS_OF_AN_ATOMIC_TOOL = 6;

    private final Collection<Pair> pairs;
    private final Duties duties;
    private final Shard shard;
    private final Set<Pair> settled = new HashSet<>();
    /** The tools that were seen to yield only later. */
    private final Set<String> yielding = new HashSet<>();

    AtomicPairs(Collection<Pair> pairs, Duties duties, Shard shard) {
        this.pairs = pairs;
        this.duties = duties;
        this.shard = shard;
    }

    void settle() {
        Map<String, Integer> rivals = new HashMap<>();
        Set<String> doubtful = new HashSet<>(yielding);
        for (Pair pair : pairs) {
            if (pair.atomic && (pair.failed || (pair.self() && (!pair.owed.isEmpty() || pair.done == 0)))) {
                doubtful.addAll(pair.tools);
            } else if (!pair.self() && pair.done > 0) {
                pair.tools.forEach(tool -> rivals.merge(tool, 1, Integer::sum));
            }
        }
        pairs.stream()
                .filter(pair -> !pair.owed.isEmpty()
                        && pair.atomic
                        && !pair.self()
                        && !pair.inDoubt
                        && pair.tools.stream()
                                .allMatch(tool -> !doubtful.contains(tool)
                                        && rivals.getOrDefault(tool, 0) >= RIVALS_OF_AN_ATOMIC_TOOL))
                .forEach(pair -> {
                    pair.owed.clear();
                    settled.add(pair);
                    duties.change(Duty.Kind.PAIR, pair.tools, Duty::closed);
                });
    }

    /** A trace has paid for this pair, whose calls have so never overlapped. */
    void traced(Pair pair) {
        if (!pair.self()) {
            settled.add(pair);
        }
    }

    /** This tool was taken for atomic and has now yielded, so the pairs that its class has settled are owed again. */
    void promoted(String tool) {
        yielding.add(tool);
        for (Pair pair : pairs) {
            pair.inDoubt |= pair.tools.contains(tool);
            if (pair.tools.contains(tool) && settled.remove(pair)) {
                duties.replace(Duty.of(Duty.Kind.PAIR, pair.tools, pair.aims.size()));
                pair.owe(duties, shard);
            }
        }
    }
}
