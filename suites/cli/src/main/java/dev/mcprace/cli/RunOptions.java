package dev.mcprace.cli;

import dev.mcprace.catalog.Policy;
import dev.mcprace.check.Severity;
import dev.mcprace.run.Timeouts;
import dev.mcprace.search.Settings;
import dev.mcprace.search.StateOptions;
import dev.mcprace.target.TargetSpec;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.Workloads;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to test. */
final class RunOptions {
    private static final Path DEFAULT_OUT = Path.of("reports", "mcprace");

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "Budget for the search (default: 60s). Shrinking may add half as much again.")
    @Nullable
    Duration time;

    @Option(names = "--seed", paramLabel = "N", description = "Fixes the scenarios, not the schedule.")
    long seed = ThreadLocalRandom.current().nextInt(1, 1_000_000);

    @Option(names = "--out", paramLabel = "DIR", description = "Where reports go (default: reports/mcprace).")
    @Nullable
    Path out;

    @Option(
            names = "--suite",
            paramLabel = "NAME",
            split = ",",
            completionCandidates = Suites.class,
            description = "Only these workloads: ${COMPLETION-CANDIDATES}.")
    Set<String> suites = new LinkedHashSet<>();

    @Option(names = "--revision", paramLabel = "DATE", description = "Pin the protocol revision.")
    @Nullable
    Revision revision;

    @Option(names = "--timeout", paramLabel = "TIME", description = "The limit for one call (default: 10s).")
    Duration timeout = Duration.ofSeconds(10);

    @Option(
            names = "--start-timeout",
            paramLabel = "TIME",
            description = "The limit for a launched server's first answer (default: 30s).")
    Duration startTimeout = Duration.ofSeconds(30);

    @Option(names = "--allow-writes", description = "Also call tools that are not marked read-only. Needs {dir}.")
    boolean allowWrites;

    @Option(names = "--allow-real-state", description = "Allow writes to state that is not thrown away.")
    boolean allowRealState;

    @Option(names = "--tool", paramLabel = "NAME", description = "Call only these tools, even if they look unsafe.")
    Set<String> tools = new LinkedHashSet<>();

    @Option(names = "--skip-tool", paramLabel = "NAME", description = "Never call these tools.")
    Set<String> skippedTools = new LinkedHashSet<>();

    @Option(
            names = "--verify",
            paramLabel = "COMMAND",
            description = "Your own check of {dir}, run after overlapping writes. Exit 0 means intact.")
    @Nullable
    String verify;

    @Option(names = "--fail-on", paramLabel = "LEVEL", description = "error (the default) or warning.")
    Severity failOn = Severity.ERROR;

    @Option(names = "--fail-fast", description = "Stop at the first finding of that level.")
    boolean failFast;

    static final class Suites implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Workloads.suites().iterator();
        }
    }

    Path outOrDefault() {
        return out == null ? DEFAULT_OUT : out;
    }

    Settings settings(TargetSpec target, Set<String> reading, Set<String> writing, StateOptions state) {
        return new Settings(
                target,
                new Policy(allowWrites, allowRealState, tools, skippedTools, reading, writing),
                time == null ? Duration.ofSeconds(60) : time,
                seed,
                suites,
                revision,
                new Timeouts(timeout, startTimeout),
                failOn,
                failFast,
                new StateOptions(state.hints(), verify, state.operations()));
    }
}
