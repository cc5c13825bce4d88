package dev.mcprace.linearizability;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A depth-first search for a legal order (Wing and Gong), which remembers its dead ends (Lowe) and
 * can be paused.
 *
 * <p>Operations are numbered by when they began, and those not yet placed form a linked list. A position is named by
 * the highest number placed and the few unplaced ones below it, not by a bit for every operation, so that memory grows
 * linearly with a long history.
 */
final class Search<S> {
    private static final int NONE = 0;
    private static final int FORGETTING_EVERY = 4096;

    /** A placed operation. The chain of parents is the order so far, and outlives backtracking for a counterexample. */
    private static final class Placed<S> {
        final Optional<Placed<S>> parent;
        final int operation;
        final S state;
        final int highest;
        final int known;
        /** The last candidate tried from here: its number, plus the count of operations once past the known ones. */
        int cursor;

        Placed(Optional<Placed<S>> parent, int operation, S state, int highest, int known) {
            this.parent = parent;
            this.operation = operation;
            this.state = state;
            this.highest = highest;
            this.known = known;
        }
    }

    private static final class Position {
        private final int[] frontier;
        private final Object state;
        private final int hash;

        Position(int[] frontier, Object state) {
            this.frontier = frontier;
            this.state = state;
            int mixed = state.hashCode();
            for (int number : frontier) {
                mixed = Integer.rotateLeft((mixed ^ number) * 0x9E3779B1, 13);
            }
            this.hash = mixed;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Position position
                    && hash == position.hash
                    && Arrays.equals(frontier, position.frontier)
                    && state.equals(position.state);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private final Model<S> model;
    private final List<Operation> operations;
    private final long[] began;
    private final long[] ended;
    private final boolean[] reads;
    private final int[] next;
    private final int[] previous;
    private final int size;
    private final int knownCount;
    private final Set<Position> deadEnds = new HashSet<>();
    private int highestEver;
    private Placed<S> top;
    private Placed<S> deepest;

    Search(Model<S> model, List<Operation> history) {
        this.model = model;
        this.operations = new ArrayList<>(history);
        operations.sort(Comparator.comparingLong(Operation::began));
        size = operations.size();
        began = new long[size + 1];
        ended = new long[size + 1];
        reads = new boolean[size + 1];
        next = new int[size + 1];
        previous = new int[size + 1];
        int known = 0;
        for (int i = 1; i <= size; i++) {
            Operation operation = operation(i);
            began[i] = operation.began();
            ended[i] = operation.ended();
            reads[i] = model.onlyReads(operation);
            known += operation.unknown() ? 0 : 1;
            next[i - 1] = i;
            previous[i] = i - 1;
        }
        knownCount = known;
        top = new Placed<>(Optional.empty(), NONE, model.initial(), 0, 0);
        deepest = top;
    }

    private Operation operation(int number) {
        return operations.get(number - 1);
    }

    /** {@code UNKNOWN} means that it is not finished. Unknown operations that are still unplaced never happened. */
    Result.Answer advance(int steps) {
        for (int step = 0; step < steps && top.known < knownCount; step++) {
            if (!descend()) {
                if (top.parent.isEmpty()) {
                    return Result.Answer.NOT_LINEARIZABLE;
                }
                // A position on the current path cannot come up again below itself, so only dead ends are remembered.
                deadEnds.add(new Position(frontier(top.highest), top.state));
                relink(top.operation);
                top = top.parent.get();
            }
        }
        return top.known == knownCount ? Result.Answer.LINEARIZABLE : Result.Answer.UNKNOWN;
    }

    private boolean descend() {
        Placed<S> from = top;
        if (from.cursor == Integer.MAX_VALUE) {
            return false;
        }
        long horizon = horizon();
        if (from.cursor == 0) {
            // A read that fits now loses nothing by going first, so no alternative to it needs trying.
            for (int i = next[NONE]; i != NONE && began[i] <= horizon; i = next[i]) {
                if (reads[i] && model.step(from.state, operation(i)).isPresent()) {
                    from.cursor = Integer.MAX_VALUE;
                    return place(i, from.state);
                }
            }
        }
        // Known operations first: an unknown one is a candidate for ever, and is rarely needed.
        for (int offset = 0; offset <= size; offset += size) {
            for (int i = next[NONE]; i != NONE && began[i] <= horizon; i = next[i]) {
                boolean unknown = ended[i] == Operation.NEVER;
                if (!reads[i] && unknown == (offset > 0) && i + offset > from.cursor) {
                    from.cursor = i + offset;
                    Optional<S> after = model.step(from.state, operation(i));
                    if (after.isPresent() && !(unknown && after.get().equals(from.state)) && place(i, after.get())) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** When the first unplaced operation ended. Nothing that began later can be next. */
    private long horizon() {
        long earliest = Operation.NEVER;
        for (int i = next[NONE]; i != NONE && began[i] <= earliest; i = next[i]) {
            earliest = Math.min(earliest, ended[i]);
        }
        return earliest;
    }

    private boolean place(int number, S state) {
        next[previous[number]] = next[number];
        previous[next[number]] = previous[number];
        int highest = Math.max(top.highest, number);
        if (highest <= highestEver && deadEnds.contains(new Position(frontier(highest), state))) {
            relink(number);
            return false;
        }
        top = new Placed<>(
                Optional.of(top), number, state, highest, top.known + (ended[number] == Operation.NEVER ? 0 : 1));
        highestEver = Math.max(highestEver, highest);
        if (top.known > deepest.known) {
            deepest = top;
            // Dead ends far behind are rarely met again, and finding one out twice costs less than keeping them all.
            if (top.known % FORGETTING_EVERY == 0) {
                deadEnds.clear();
            }
        }
        return true;
    }

    private void relink(int number) {
        next[previous[number]] = number;
        previous[next[number]] = number;
    }

    private int[] frontier(int highest) {
        int count = 0;
        for (int i = next[NONE]; i != NONE && i < highest; i = next[i]) {
            count++;
        }
        int[] frontier = new int[count + 1];
        for (int i = next[NONE], at = 0; at < count; i = next[i]) {
            frontier[at++] = i;
        }
        frontier[count] = highest;
        return frontier;
    }

    Result.Counterexample counterexample() {
        Deque<Operation> order = new ArrayDeque<>();
        BitSet placed = new BitSet();
        for (Placed<S> at = deepest; at.parent.isPresent(); at = at.parent.get()) {
            order.addFirst(operation(at.operation));
            placed.set(at.operation);
        }
        Operation stuck = IntStream.rangeClosed(1, size)
                .filter(i -> !placed.get(i))
                .mapToObj(this::operation)
                .min(Comparator.comparingLong(Operation::ended))
                .orElseThrow();
        return new Result.Counterexample(List.copyOf(order), deepest.state, stuck);
    }
}
