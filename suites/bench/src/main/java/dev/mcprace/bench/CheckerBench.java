package dev.mcprace.bench;

import dev.mcprace.linearizability.Checker;
import dev.mcprace.linearizability.Model;
import dev.mcprace.linearizability.Models;
import dev.mcprace.linearizability.Operation;
import dev.mcprace.linearizability.Result;
import dev.mcprace.report.JepsenHistory;
import dev.mcprace.report.Stored;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The checker's median seconds, warm: on the histories named, or with a number, on a generated history of that length. */
public final class CheckerBench {
    private static final int PROCESSES = 8;
    private static final int WARMING_ROUNDS = 4;
    private static final int TIMED_ROUNDS = 5;

    private record Job(Model<?> model, List<Operation> history) {}

    private CheckerBench() {}

    public static void main(String[] args) {
        List<Job> jobs = args[0].matches("\\d+")
                ? List.of(new Job(Models.named("register").orElseThrow(), generated(Integer.parseInt(args[0]))))
                : Stream.of(args)
                        .map(Path::of)
                        .map(file -> {
                            Model<?> model = Models.named(
                                            String.valueOf(file.getFileName()).startsWith("etcd")
                                                    ? "register"
                                                    : "text-map")
                                    .orElseThrow();
                            return new Job(
                                    model,
                                    JepsenHistory.read(file, Stored.text(file).lines(), model));
                        })
                        .toList();
        double[] seconds = new double[WARMING_ROUNDS + TIMED_ROUNDS];
        long linearizable = 0;
        for (int round = 0; round < seconds.length; round++) {
            System.gc();
            long began = System.nanoTime();
            linearizable = jobs.stream()
                    .filter(job -> Checker.check(job.model, job.history, Duration.ofMinutes(1))
                                    .answer()
                            == Result.Answer.LINEARIZABLE)
                    .count();
            seconds[round] = (System.nanoTime() - began) / 1e9;
        }
        System.out.println(
                DoubleStream.of(seconds).skip(WARMING_ROUNDS).sorted().toArray()[TIMED_ROUNDS / 2] + " "
                        + linearizable);
    }

    /** A correct register. Each process begins, takes effect and returns at moments of its own. */
    private static List<Operation> generated(int length) {
        Random random = new Random(1);
        List<Operation> history = new ArrayList<>(length);
        long[] began = new long[PROCESSES];
        Operation[] effects = new Operation[PROCESSES];
        Object value = Operation.NIL;
        for (long now = 1; history.size() < length || Stream.of(effects).anyMatch(Objects::nonNull); now++) {
            int process = random.nextInt(PROCESSES);
            Operation effect = effects[process];
            if (effect != null) {
                history.add(new Operation(
                        effect.name(), Operation.NIL, effect.input(), effect.output(), began[process], now));
                Arrays.fill(effects, process, process + 1, null);
                began[process] = 0;
            } else if (began[process] == 0) {
                began[process] = now;
            } else if (history.size() < length) {
                boolean writes = random.nextBoolean();
                value = writes ? (Object) (long) random.nextInt(5) : value;
                effects[process] = new Operation(
                        writes ? "write" : "read", Operation.NIL, writes ? value : Operation.NIL, value, 0, 0);
            }
        }
        return history;
    }
}
