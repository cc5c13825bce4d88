package dev.mcprace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.target.RealInstance;
import dev.mcprace.target.RealTarget;
import dev.mcprace.world.CheapResets;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The server's processor time up to its first reply, in milliseconds: after a cold start, and after a cheap reset, with
 * the end of the server before. Arguments: a stdio server's command.
 */
public final class CheapResetBench {
    private static final int COLD_STARTS = 3;
    private static final int WARM_UPS = 3;
    private static final int RESETS = 30;
    private static final double MILLIS_PER_TICK = 10;

    private CheapResetBench() {}

    public static void main(String[] args) throws IOException {
        try (RealTarget target = new RealTarget(new TargetSpec(List.of(args), null, Map.of(), Map.of(), null))) {
            CheapResets resets = target.cheapResets();
            long cold = 0;
            for (int start = 0; start < COLD_STARTS; start++) {
                try (RealInstance instance = target.fresh()) {
                    cold += ticksAtFirstReply(instance);
                    resets.prepare(instance, 10_000);
                }
            }
            long[] ticks = new long[WARM_UPS + RESETS];
            for (int reset = 0; reset < ticks.length; reset++) {
                try (RealInstance instance = (RealInstance)
                        resets.next().orElseThrow(() -> new IllegalStateException("no reset: " + resets.hazard()))) {
                    ticks[reset] = ticksAtFirstReply(instance);
                }
            }
            System.out.println(MILLIS_PER_TICK * cold / COLD_STARTS);
            System.out.println(MILLIS_PER_TICK * (ticks[ticks.length - 1] - ticks[WARM_UPS - 1]) / RESETS);
        }
    }

    /** With those of the forks that have ended. */
    private static long ticksAtFirstReply(RealInstance instance) throws IOException {
        ResetBench.greet(instance);
        long ticks = 0;
        for (ProcessHandle process : instance.child().processes()) {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), UTF_8);
            ticks += Stream.of(stat.substring(stat.lastIndexOf(") ") + 2).split(" "))
                    .skip(11)
                    .limit(4)
                    .mapToLong(Long::parseLong)
                    .sum();
        }
        return ticks;
    }
}
