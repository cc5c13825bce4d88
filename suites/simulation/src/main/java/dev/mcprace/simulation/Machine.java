package dev.mcprace.simulation;

import dev.mcprace.fixtures.host.Exchange;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** What all targets of one world share: the clock, the source of chance, the ports and the working folder. */
final class Machine {
    private static final long LEAST_LATENCY_NANOS = 150_000;
    private static final int LATENCY_SPREAD_NANOS = 300_000;
    private static final int FIRST_PORT = 20_000;
    private static final int PORTS = 40_000;

    /** A process that accepts connections. */
    record Listener(SimulatedProcess process, Consumer<Exchange> handler) {}

    final VirtualClock clock = new VirtualClock();
    final SimulatedWorld.Shell shell;
    final Map<Integer, Listener> listeners = new HashMap<>();
    /** Where a server that is not told of {dir} keeps its files, from one start to the next. */
    final MemoryFolder workingFolder = new MemoryFolder(clock, "/home/simulated");

    int starts;

    /** The processor time of a start, if starts are to compete for two cores. */
    long competingStartNanos;

    private final long[] coreFreeAt = new long[2];

    private final Random random;
    private int portsGiven;
    private int streams;

    Machine(long seed, SimulatedWorld.Shell shell) {
        // Random's first values are alike for seeds that are.
        this.random = new Random((seed * 0x9E3779B97F4A7C15L) >>> 16);
        this.shell = shell;
    }

    /** The time until the other side of a pipe or a socket wakes up. */
    long latency() {
        return LEAST_LATENCY_NANOS + random.nextInt(LATENCY_SPREAD_NANOS);
    }

    /** How long from now a start takes that would take this long on a core of its own. */
    long startNanos(long alone) {
        if (competingStartNanos == 0) {
            return alone;
        }
        Arrays.sort(coreFreeAt);
        coreFreeAt[0] = Math.max(coreFreeAt[0], clock.nanos()) + competingStartNanos;
        return coreFreeAt[0] - clock.nanos();
    }

    long nextSeed() {
        return random.nextLong();
    }

    int freePort() {
        int port = FIRST_PORT + portsGiven++ % PORTS;
        return listeners.containsKey(port) ? freePort() : port;
    }

    /** Counted over all links, as the real ones are. */
    int nextStream() {
        return ++streams;
    }

    MemoryFolder scratchFolder() {
        return new MemoryFolder(clock, "/tmp/mcprace-" + HexFormat.of().toHexDigits(random.nextLong()));
    }
}
