package dev.mcprace.linearizability;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CheckerTest {
    private static final Object NIL = Operation.NIL;
    private static final Duration AMPLE = Duration.ofMinutes(1);
    private static final Map<String, List<String>> OPERATIONS = Map.of(
            "register",
            List.of("read", "write", "cas"),
            "map",
            List.of("get", "put", "delete"),
            "text-map",
            List.of("get", "put", "append"),
            "set",
            List.of("add", "remove", "contains", "read"),
            "counter",
            List.of("add", "read"),
            "queue",
            List.of("enqueue", "dequeue"));

    private static Result check(String model, Operation... history) {
        return Checker.check(Models.named(model).orElseThrow(), List.of(history), AMPLE);
    }

    private static Operation op(String name, Object input, Object output, long began, long ended) {
        return new Operation(name, NIL, input, output, began, ended);
    }

    @Property(seed = "20260728", tries = 6000)
    void agreesWithBruteForceForEveryModel(
            @ForAll @IntRange(max = 5) int which, @ForAll @IntRange(min = 1, max = 7) int size, @ForAll long seed) {
        String name = List.copyOf(Models.names()).get(which);
        Model<?> model = Models.named(name).orElseThrow();
        Random random = new Random(seed);
        List<Operation> history =
                Stream.generate(() -> randomOperation(name, random)).limit(size).toList();

        boolean expected = bruteForce(model, Map.of(), history);

        net.jqwik.api.statistics.Statistics.collect(name, expected);
        net.jqwik.api.statistics.Statistics.coverage(coverage -> Models.names().forEach(each -> {
            coverage.check(each, true).count(count -> count > 50);
            coverage.check(each, false).count(count -> count > 50);
        }));
        assertThat(Checker.check(model, history, AMPLE).answer())
                .as(history.toString())
                .isEqualTo(expected ? Result.Answer.LINEARIZABLE : Result.Answer.NOT_LINEARIZABLE);
    }

    private static Operation randomOperation(String model, Random random) {
        String name = pick(random, OPERATIONS.get(model));
        List<Object> values = model.equals("text-map") ? List.of("", "a", "b", "ab") : List.of(0L, 1L, 2L);
        Object input = name.equals("cas") ? List.of(pick(random, values), pick(random, values)) : pick(random, values);
        Object output = name.matches("contains|cas")
                ? random.nextBoolean()
                : model.equals("set")
                        ? values.stream()
                                .filter(value -> random.nextInt(3) == 0)
                                .toList()
                        : random.nextInt(3) == 0 ? NIL : pick(random, values);
        long began = random.nextInt(10);
        return new Operation(
                name,
                model.endsWith("map") ? random.nextInt(2) : NIL,
                input,
                output,
                began,
                random.nextInt(6) == 0 ? Operation.NEVER : began + random.nextInt(6));
    }

    private static <T> T pick(Random random, List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    /** Tries every order, with none of the checker's shortcuts: no memory, no eager reads and no partitions. */
    private static <S> boolean bruteForce(Model<S> model, Map<Object, S> states, List<Operation> left) {
        return left.stream().allMatch(Operation::unknown)
                || IntStream.range(0, left.size()).anyMatch(i -> {
                    List<Operation> rest = new ArrayList<>(left);
                    Operation first = rest.remove(i);
                    return rest.stream().noneMatch(other -> other.ended() < first.began())
                            && model.step(states.getOrDefault(first.key(), model.initial()), first)
                                    .filter(state -> {
                                        Map<Object, S> after = new HashMap<>(states);
                                        after.put(first.key(), state);
                                        return bruteForce(model, after, rest);
                                    })
                                    .isPresent();
                });
    }

    @Test
    void theCounterexampleIsTheLongestLegalOrderAndWhatCannotFollow() {
        Operation first = op("write", 1L, NIL, 0, 1);
        Operation second = op("write", 2L, NIL, 2, 3);
        Operation stale = op("read", NIL, 1L, 4, 5);

        assertThat(check("register", stale, first, second).counterexample())
                .contains(new Result.Counterexample(List.of(first, second), 2L, stale));
    }

    @Test
    void anUnknownWriteMayLandLateOrNeverButNotComeAndGo() {
        Operation write = op("write", 1L, NIL, 0, Operation.NEVER);

        assertThat(check("register", write, op("read", NIL, NIL, 1, 2), op("read", NIL, 1L, 3, 4))
                        .answer())
                .isEqualTo(Result.Answer.LINEARIZABLE);
        assertThat(check("register", write, op("read", NIL, 1L, 1, 2), op("read", NIL, NIL, 3, 4))
                        .answer())
                .isEqualTo(Result.Answer.NOT_LINEARIZABLE);
    }

    @Test
    void aComparisonThatSaidNoMustHaveBeenUnequal() {
        Operation write = op("write", 1L, NIL, 0, 1);

        assertThat(check("register", write, op("cas", List.of(1L, 2L), false, 2, 3))
                        .answer())
                .isEqualTo(Result.Answer.NOT_LINEARIZABLE);
        assertThat(check("register", write, op("cas", List.of(0L, 2L), false, 2, 3), op("read", NIL, 1L, 4, 5))
                        .answer())
                .isEqualTo(Result.Answer.LINEARIZABLE);
    }

    @Test
    void eachCollectionKeepsItsOwnPromise() {
        assertThat(Stream.of(
                        check(
                                "queue",
                                op("enqueue", 1L, NIL, 0, 1),
                                op("enqueue", 2L, NIL, 2, 3),
                                op("dequeue", NIL, 2L, 4, 5)),
                        check("set", op("add", 1L, NIL, 0, 1), op("read", NIL, List.of(1L, 1L), 2, 3)),
                        check("counter", op("add", 1L, NIL, 0, 2), op("add", 1L, NIL, 1, 3), op("read", NIL, 1L, 4, 5)),
                        check("map", op("put", 1L, NIL, 0, 1), op("delete", NIL, NIL, 2, 3), op("get", NIL, 1L, 4, 5))))
                .allMatch(result -> result.answer() == Result.Answer.NOT_LINEARIZABLE);
    }

    @Test
    void aSpentBudgetIsUnknown() {
        List<Operation> hard = new ArrayList<>(List.of(op("get", NIL, "none of these", 2, 3)));
        IntStream.range(0, 30).forEach(i -> hard.add(op("append", "v" + i, NIL, 0, 1)));

        assertThat(Checker.check(Models.named("text-map").orElseThrow(), hard, Duration.ofMillis(20))
                        .answer())
                .isEqualTo(Result.Answer.UNKNOWN);
    }
}
