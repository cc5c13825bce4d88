package dev.mcprace.jcstress;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Folders;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;

/** Runs jcstress once over all adapters, and reads its results. */
final class Harness {
    /** Each test, and the part of an adapter that it needs. */
    static final Map<Class<?>, Class<?>> TESTS = Map.of(
            ConcurrentSends.class,
            Adapter.Sends.class,
            IdAllocation.class,
            Adapter.AllocatesIds.class,
            RegisterAgainstReply.class,
            Adapter.Calls.class,
            ReplyAgainstCancel.class,
            Adapter.Calls.class,
            ReplyAgainstClose.class,
            Adapter.Calls.class,
            RequestWithPendingId.class,
            Adapter.Calls.class,
            StreamsUnderOneId.class,
            Adapter.RoutesReplies.class,
            VersionAgainstBatch.class,
            Adapter.Negotiates.class);

    private static final int MOST_PASSES = 3;

    private Harness() {}

    /** A tally for each test that applies to each adapter, whether or not it ran. */
    static List<Tally> expected(List<String> adapters) {
        return adapters.stream()
                .flatMap(adapter -> TESTS.entrySet().stream()
                        .filter(test -> test.getValue().isAssignableFrom(Subject.load(adapter)))
                        .map(test -> new Tally(adapter, test.getKey().getSimpleName(), new TreeMap<>()))
                        .sorted(Comparator.comparing(Tally::test)))
                .toList();
    }

    static List<Tally> run(List<String> adapters, boolean thorough, Path log) throws IOException, InterruptedException {
        List<Tally> tallies = expected(adapters);
        if (tallies.isEmpty()) {
            throw new SetupException("the adapter implements none of the interfaces in Adapter, so no test applies");
        }
        Files.deleteIfExists(log);
        // On a busy machine a test may get too few samples to catch its twin, and is then run again for longer.
        List<Tally> wanting = tallies;
        for (int pass = 1; pass <= MOST_PASSES && !wanting.isEmpty(); pass++) {
            pass(command(adapters, wanting, thorough, pass), log, tallies);
            wanting =
                    tallies.stream().filter(tally -> tally.doubt().isPresent()).toList();
        }
        return tallies;
    }

    private static List<String> command(List<String> adapters, List<Tally> tallies, boolean thorough, int pass) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main",
                "-t",
                tallies.stream().map(Tally::test).distinct().collect(joining("|", "\\.(", ")$")),
                "-jvmArgsPrepend",
                "-D" + Subject.PROPERTY + "=" + String.join(",", adapters),
                "-af",
                "NONE",
                "-sc",
                "false",
                "-strideSize",
                "32",
                "-strideCount",
                "4",
                "-c",
                "2",
                "-hs",
                "512"));
        command.addAll(List.of(
                "-m",
                "quick",
                "-jvmArgs",
                "-XX:+TieredCompilation",
                "-f",
                thorough ? "4" : "1",
                "-iters",
                thorough ? "10" : "3",
                "-time",
                Integer.toString((thorough ? 1000 : 300) * pass * pass)));
        return command;
    }

    private static void pass(List<String> command, Path log, List<Tally> tallies)
            throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory("mcprace-jcstress");
        try {
            new ProcessBuilder(command)
                    .directory(scratch.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start()
                    .waitFor();
            for (File results : requireNonNull(
                    scratch.toFile().listFiles(file -> file.getName().endsWith(".bin.gz")))) {
                read(results, tallies);
            }
        } finally {
            Folders.delete(scratch);
        }
    }

    private static void read(File file, List<Tally> tallies) throws IOException {
        InProcessCollector results = new InProcessCollector();
        DiskReadCollector reader = new DiskReadCollector(file.toString(), results);
        try {
            reader.dump();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        } finally {
            reader.close();
        }
        for (TestResult result : results.getTestResults()) {
            if (result.status() != org.openjdk.jcstress.infra.Status.NORMAL) {
                throw new SetupException(result.getName() + " ended in " + result.status() + ":\n"
                        + Text.clip(String.join("\n", result.getMessages()), 2000));
            }
            for (String state : result.getStateKeys()) {
                tallies.stream()
                        .filter(tally -> result.getName().endsWith("." + tally.test())
                                && state.startsWith(tally.adapter() + ", "))
                        .forEach(tally -> tally.outcomes()
                                .merge(
                                        state.substring(tally.adapter().length() + 2),
                                        result.getCount(state),
                                        Long::sum));
            }
        }
    }
}
