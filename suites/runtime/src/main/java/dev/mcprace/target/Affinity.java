package dev.mcprace.target;

import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The cores that a process may run on, as a mask. Only Linux tells them, and only its {@code taskset} changes them. */
record Affinity(BigInteger mask) {
    private static final Pattern ALLOWED = Pattern.compile("Cpus_allowed:\\s*([0-9a-f,]+)");
    private static final long SETTING_MILLIS = 2000;

    static Optional<Affinity> of(ProcessHandle process) {
        return Usage.status(process)
                .flatMap(status -> ALLOWED.matcher(status).results().findFirst())
                .map(found -> new Affinity(new BigInteger(found.group(1).replace(",", ""), 16)));
    }

    /** One of them. The number chooses it, so that servers which are tested side by side do not all get the same. */
    Affinity one(long number) {
        int[] cores = IntStream.range(0, mask.bitLength()).filter(mask::testBit).toArray();
        return new Affinity(BigInteger.ONE.shiftLeft(cores[(int) (number % cores.length)]));
    }

    /** To each of their threads. */
    void apply(List<ProcessHandle> processes) {
        try {
            for (ProcessHandle process : processes) {
                LocalProcess.awaitExit(
                        new ProcessBuilder("taskset", "-a", "-p", mask.toString(16), Long.toString(process.pid()))
                                .redirectErrorStream(true)
                                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                                .start(),
                        SETTING_MILLIS);
            }
        } catch (IOException noTaskset) {
            // The scenario is still a fair one, and only less likely to show a fault.
        }
    }
}
