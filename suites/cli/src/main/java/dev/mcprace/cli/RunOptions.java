package dev.mcprace.cli;

import dev.mcprace.base.Folders;
import dev.mcprace.base.Limit;
import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.Baseline;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Caveat;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.Shard;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.ToolFilter;
import dev.mcprace.check.Severity;
import dev.mcprace.config.RecordedCases;
import dev.mcprace.report.BaselineFile;
import dev.mcprace.report.Secrets;
import dev.mcprace.run.Timeouts;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.Workloads;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to test. */
final class RunOptions {
    static final Path DEFAULT_OUT = Path.of("reports", "mcprace");

    @Nullable
    Duration defaultTime;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description =
                    "Search for this long; confirming may add up to 30s (default: until the duties are done, at most 5m; 10m for fuzz).")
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
            description = "Only these workloads. For a server: ${COMPLETION-CANDIDATES}.")
    Set<String> suites = new LinkedHashSet<>();

    @Option(names = "--revision", paramLabel = "DATE", description = "Pin the protocol revision.")
    @Nullable
    Revision revision;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "How long a server may stay quiet while it owes a reply (default: 10s).")
    Duration timeout = Duration.ofSeconds(10);

    @Option(
            names = "--start-timeout",
            paramLabel = "TIME",
            description = "The limit for a launched server's first answer (default: 30s).")
    Duration startTimeout = Duration.ofSeconds(30);

    @Option(
            names = "--allow-writes",
            description = "Also call tools that are not marked read-only. Needs {dir}, --database or --upstream.")
    boolean allowWrites;

    @Option(names = "--allow-real-state", description = "Allow writes to state that is not thrown away.")
    boolean allowRealState;

    @Option(names = "--tool", paramLabel = "NAME", description = "Call only these tools, even if they look unsafe.")
    Set<String> tools = new LinkedHashSet<>();

    @Option(
            names = "--allow-tool",
            paramLabel = "NAME",
            description = "Also call these tools, though they look unsafe. A name may hold * and ?.")
    Set<String> allowedTools = new LinkedHashSet<>();

    @Option(names = "--skip-tool", paramLabel = "NAME", description = "Never call these tools.")
    Set<String> skippedTools = new LinkedHashSet<>();

    @Option(
            names = "--verify",
            paramLabel = "COMMAND",
            description = "Your own check of {dir}, run after overlapping writes. Exit 0 means intact.")
    @Nullable
    String verify;

    @Option(
            names = "--session",
            paramLabel = "FILE",
            description = "Take examples from this recording of 'mcprace record'.")
    List<Path> sessions = new ArrayList<>();

    @Option(
            names = "--no-hooks",
            description = "Leave a launched server's runtime alone: no holds, and no source lines.")
    boolean noHooks;

    @Option(names = "--fail-on", paramLabel = "LEVEL", description = "error (the default) or warning.")
    Severity failOn = Severity.ERROR;

    @Option(
            names = "--severity",
            paramLabel = "RULE=LEVEL",
            description = "error, warning or off, for a rule or for FAMILY/*.")
    List<String> severities = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            description = "Findings and gaps in this file are known, and do not fail the run.")
    @Nullable
    Path baseline;

    @Option(names = "--update-baseline", description = "Add this run's findings and gaps to the --baseline file.")
    boolean updateBaseline;

    @Option(names = "--fail-fast", description = "Stop at the first finding of that level.")
    boolean failFast;

    @Option(names = "--jobs", paramLabel = "N", description = "Instances to test side by side (default: 1).")
    int jobs = 1;

    @Option(
            names = "--shard",
            paramLabel = "I/N",
            description = "Run one of N disjoint shares, and join them with merge.")
    String shard = Shard.WHOLE.toString();

    @Option(names = "--limit", paramLabel = "NAME=N", description = "Change a limit, such as frame-bytes=64M.")
    List<String> limits = new ArrayList<>();

    static final class Suites implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Workloads.suites().iterator();
        }
    }

    Grading grading() {
        if (updateBaseline && baseline == null) {
            throw new SetupException("--update-baseline needs --baseline FILE");
        }
        if (baseline != null && updateBaseline) {
            Folders.requireWritable(baseline.toAbsolutePath().resolveSibling(""), "--baseline " + baseline);
        }
        if (baseline != null && !updateBaseline && !Files.exists(baseline)) {
            throw new SetupException("there is no baseline " + baseline + ". Add --update-baseline to write one.");
        }
        return Grading.of(
                failOn,
                severities,
                baseline != null && Files.exists(baseline) ? BaselineFile.read(baseline) : Baseline.EMPTY);
    }

    /** The outcome as it stands once --update-baseline has been obeyed. */
    CampaignResult baselined(CampaignResult result) {
        if (!updateBaseline || baseline == null) {
            return result;
        }
        Grading grading = result.settings().grading();
        // What a run that was cut off has left says nothing of the server.
        boolean cutOff = result.interrupted() || result.doubts().stream().anyMatch(Caveat::fatal);
        Baseline updated = grading.baseline().with(result.findings(), cutOff ? List.of() : result.gaps());
        BaselineFile.write(
                baseline,
                updated,
                new Secrets(result.settings().target())
                        .sparing(result.stats().bySubject().keySet()));
        return result.with(result.settings().graded(grading.with(updated)));
    }

    Path outOrDefault() {
        return out == null ? DEFAULT_OUT : out;
    }

    Settings settings(
            TargetSpec target, ToolFilter filter, Set<String> reading, Set<String> writing, StateOptions state) {
        limits.forEach(Limit::set);
        return new Settings(
                (noHooks ? target.withoutHooks() : target).hiding(RecordedCases.secretsOf(sessions)),
                new Policy(allowWrites, allowRealState, tools, skippedTools, allowedTools, reading, writing)
                        .filtered(filter),
                time == null ? defaultTime : time,
                seed,
                suites,
                revision,
                new Timeouts(timeout, startTimeout),
                grading(),
                // A run that stops early would put all that it left into the baseline as gaps.
                failFast && !updateBaseline,
                new StateOptions(
                        state.hints(), verify, state.operations(), RecordedCases.addedTo(state.cases(), sessions)),
                Shard.parse(shard));
    }
}
