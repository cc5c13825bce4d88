package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Platform;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The cores that a process may run on, as a mask. Only Linux tells them, and only its {@code taskset} changes them. */
record Affinity(BigInteger mask) {
    private static final Pattern ALLOWED = Pattern.compile("Cpus_allowed:\\s*([0-9a-f,]+)");
    private static final long SETTING_MILLIS = 2000;

    static Optional<Affinity> of(ProcessHandle process) {
        try {
            return ALLOWED.matcher(new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/status")), UTF_8))
                    .results()
                    .filter(found -> Platform.HAS_PROC)
                    .findFirst()
                    .map(found -> new Affinity(new BigInteger(found.group(1).replace(",", ""), 16)));
        } catch (IOException goneOrNotLinux) {
            return Optional.empty();
        }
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
