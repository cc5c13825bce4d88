package dev.mcprace.linearizability;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** The built-in models. Whole numbers are given as {@link Long}, and sequences as {@link List}. */
public final class Models {
    private static final Object NIL = Operation.NIL;

    private static final Map<String, Model<?>> ALL = Map.of(
            "register", new Table<>(NIL, false, cell(), Set.of("read", "get")),
            "map", new Table<>(NIL, true, cell(), Set.of("read", "get")),
            "text-map",
                    new Table<>(
                            "",
                            true,
                            Map.<String, BiFunction<String, Operation, Optional<String>>>of(
                                    "get",
                                            (text, get) -> when(
                                                    text.equals(get.output())
                                                            || (text.isEmpty()
                                                                    && get.output()
                                                                            .equals(NIL)),
                                                    text),
                                    "put",
                                            (text, put) ->
                                                    Optional.of(put.input().toString()),
                                    "append", (text, append) -> Optional.of(text + append.input())),
                            Set.of("get")),
            "set",
                    new Table<>(
                            Set.of(),
                            false,
                            Map.<String, BiFunction<Set<Object>, Operation, Optional<Set<Object>>>>of(
                                    "add", (set, add) -> changed(new HashSet<>(set), copy -> copy.add(add.input())),
                                    "remove",
                                            (set, remove) ->
                                                    changed(new HashSet<>(set), copy -> copy.remove(remove.input())),
                                    "contains",
                                            (set, contains) ->
                                                    when(contains.output().equals(set.contains(contains.input())), set),
                                    "read",
                                            (set, read) -> when(
                                                    read.output() instanceof Collection<?> seen
                                                            && seen.size() == set.size()
                                                            && set.equals(new HashSet<Object>(seen)),
                                                    set)),
                            Set.of("contains", "read")),
            "counter",
                    new Table<>(
                            0L,
                            false,
                            Map.<String, BiFunction<Long, Operation, Optional<Long>>>of(
                                    "add",
                                    Models::add,
                                    "increment",
                                    Models::add,
                                    "read",
                                    Models::count,
                                    "get",
                                    Models::count),
                            Set.of("read", "get")),
            "queue",
                    new Table<>(
                            List.of(),
                            false,
                            Map.<String, BiFunction<List<Object>, Operation, Optional<List<Object>>>>of(
                                    "enqueue",
                                    (queue, enqueue) ->
                                            changed(new ArrayList<>(queue), copy -> copy.add(enqueue.input())),
                                    "dequeue",
                                    Models::dequeue),
                            Set.of()));

    private Models() {}

    public static SortedSet<String> names() {
        return new TreeSet<>(ALL.keySet());
    }

    public static Optional<Model<?>> named(String name) {
        return Optional.ofNullable(ALL.get(name));
    }

    /** A model as a step function for each name of operation. */
    private record Table<S>(
            S initial,
            boolean partitionsByKey,
            Map<String, BiFunction<S, Operation, Optional<S>>> steps,
            Set<String> reads)
            implements Model<S> {
        @Override
        public Optional<S> step(S state, Operation operation) {
            return requireNonNull(steps.get(operation.name())).apply(state, operation);
        }

        @Override
        public boolean onlyReads(Operation operation) {
            return reads.contains(operation.name());
        }

        @Override
        public void validate(Operation operation) {
            if (!steps.containsKey(operation.name())) {
                throw new IllegalArgumentException("the model has no operation '" + operation.name() + "', only "
                        + String.join(", ", new TreeSet<>(steps.keySet())));
            }
            if (operation.name().equals("cas") && !(operation.input() instanceof List<?> pair && pair.size() == 2)) {
                throw new IllegalArgumentException("cas needs [expected, new]");
            }
            if (initial instanceof Long
                    && !onlyReads(operation)
                    && !(operation.input() instanceof Long)
                    && !operation.input().equals(NIL)) {
                throw new IllegalArgumentException(operation.name() + " needs a whole number");
            }
        }
    }

    private static Map<String, BiFunction<Object, Operation, Optional<Object>>> cell() {
        BiFunction<Object, Operation, Optional<Object>> read =
                (value, operation) -> when(value.equals(operation.output()), value);
        BiFunction<Object, Operation, Optional<Object>> write = (value, operation) -> Optional.of(operation.input());
        BiFunction<Object, Operation, Optional<Object>> delete = (value, operation) -> Optional.of(NIL);
        return Map.of(
                "read",
                read,
                "get",
                read,
                "write",
                write,
                "put",
                write,
                "delete",
                delete,
                "remove",
                delete,
                "cas",
                Models::compareAndSet);
    }

    /** An output of {@code false} says that the comparison was made and did not hold. */
    private static Optional<Object> compareAndSet(Object value, Operation cas) {
        List<?> pair = (List<?>) cas.input();
        boolean matches = value.equals(pair.get(0));
        return !cas.unknown() && cas.output().equals(false) ? when(!matches, value) : when(matches, pair.get(1));
    }

    private static Optional<Long> add(Long count, Operation add) {
        return Optional.of(count + (add.input() instanceof Long amount ? amount : 1));
    }

    private static Optional<Long> count(Long count, Operation read) {
        return when(count.equals(read.output()), count);
    }

    private static Optional<List<Object>> dequeue(List<Object> queue, Operation dequeue) {
        boolean fits = dequeue.unknown() || dequeue.output().equals(queue.isEmpty() ? NIL : queue.get(0));
        return fits
                ? Optional.of(List.copyOf(queue.subList(Math.min(1, queue.size()), queue.size())))
                : Optional.empty();
    }

    private static <S> Optional<S> when(boolean legal, S state) {
        return legal ? Optional.of(state) : Optional.empty();
    }

    private static <S> Optional<S> changed(S copy, Consumer<S> change) {
        change.accept(copy);
        return Optional.of(copy);
    }
}
