package dev.mcprace.bench;

import dev.mcprace.model.Profiles;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.target.SystemClock;
import dev.mcprace.world.Deadline;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Seconds and allocated MiB for one checked burst. Arguments: the calls, the bytes of each text, then the responder's command. */
public final class ScalingBench {
    private static final int ROUNDS = 9;

    private ScalingBench() {}

    public static void main(String[] args) {
        Scenario scenario = DriverBench.echoes(1, Integer.parseInt(args[0]), Integer.parseInt(args[1]));
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        LongSupplier allocated = () -> LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                .sum();
        double[] seconds = new double[ROUNDS];
        long bytes = 0;
        try (ServerRunner runner = DriverBench.runner(List.of(args).subList(2, args.length))) {
            for (Deadline warm = SystemClock.INSTANCE.in(3000); !warm.passed(); ) {
                DriverBench.checked(runner, scenario, Profiles.NONE);
            }
            for (int round = 0; round < ROUNDS; round++) {
                long before = allocated.getAsLong();
                long began = System.nanoTime();
                DriverBench.checked(runner, scenario, Profiles.NONE);
                seconds[round] = (System.nanoTime() - began) / 1e9;
                bytes = allocated.getAsLong() - before;
            }
        }
        System.out.println(DoubleStream.of(seconds).sorted().toArray()[ROUNDS / 2] + " " + bytes / 1048576.0);
    }
}
