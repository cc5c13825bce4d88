package dev.mcprace.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Caveat;
import dev.mcprace.campaign.Duties;
import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Pairs;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.Shard;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.campaign.Stats;
import dev.mcprace.catalog.Policy;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Suspicion;
import dev.mcprace.compare.Comparison;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.history.Transport;
import dev.mcprace.model.CallClass;
import dev.mcprace.run.Cost;
import dev.mcprace.run.Timeouts;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a report's folder back into an outcome, so that it can be merged and rendered again. */
public final class StoredReport {
    /** What is read of {@code report.json}. */
    public record Fields(
            long seed,
            String server,
            TargetSpec target,
            Transport transport,
            List<Revision> revisions,
            Totals stats,
            List<Entry> findings,
            Map<String, String> untestedTools,
            List<String> doubts,
            @Nullable Map<String, Cost> cost,
            List<String> notes,
            List<Pairs.Cell> pairs,
            @Nullable List<Duty> duties,
            @Nullable Set<String> skippedTools,
            boolean interrupted,
            String shard,
            Grading grading) {}

    public record Totals(
            long millis,
            @Nullable Long millisLeft,
            @Nullable Map<String, CallClass> classes,
            @Nullable Long schedules,
            int overlap,
            int toolOverlap,
            Map<String, Stats.Tally> tools,
            Map<String, Long> workloads) {}

    public record Entry(
            String file,
            boolean serial,
            int reproduced,
            int attempts,
            String firstHistory,
            List<Variant> variants,
            @Nullable String folder) {}

    public record Variant(String file) {}

    private final Path root;
    private final Fields fields;

    /** Takes a folder, or the {@code report.json} in it. */
    public StoredReport(Path given) {
        Path file = locate(given);
        JsonNode json = Stored.json(Stored.text(file), file, 1);
        Stored.requireKind(json, "report", file);
        this.root = requireNonNull(file.toAbsolutePath().getParent());
        this.fields = Stored.value(json, Fields.class, file.toString());
    }

    public static Path locate(Path given) {
        return Files.isDirectory(given) ? given.resolve(ReportFolder.REPORT) : given;
    }

    public Path folder() {
        return root;
    }

    /** Whether this user saved all of its findings. */
    public boolean sealed() {
        return fields.findings.stream()
                .flatMap(entry -> Stream.concat(
                        Stream.of(entry.file), entry.variants.stream().map(Variant::file)))
                .map(this::inside)
                .allMatch(file ->
                        Seal.isOurs(file) && FindingFile.read(file).target().equals(fields.target));
    }

    public CampaignResult result() {
        Totals totals = fields.stats;
        Settings settings = new Settings(
                fields.target,
                new Policy(false, false, Set.of(), Objects.requireNonNullElse(fields.skippedTools, Set.of())),
                Duration.ofMillis(totals.millis),
                fields.seed,
                Set.of(),
                null,
                new Timeouts(Duration.ZERO, Duration.ZERO),
                fields.grading,
                false,
                StateOptions.NONE,
                Shard.parse(fields.shard));
        Stats stats = Stats.of(totals.tools, totals.workloads, totals.overlap, totals.toolOverlap);
        stats.costs()
                .add(
                        Objects.requireNonNullElse(fields.cost, Map.of()),
                        totals.millisLeft == null ? 0 : totals.millisLeft);
        stats.profiled(
                Objects.requireNonNullElse(totals.classes, Map.of()), totals.schedules == null ? 0 : totals.schedules);
        return new CampaignResult(
                settings,
                fields.server,
                fields.transport,
                fields.revisions,
                stats,
                fields.findings.stream().map(this::finding).toList(),
                fields.doubts.stream().map(Caveat::of).toList(),
                fields.untestedTools,
                fields.notes,
                List.of(),
                Pairs.of(fields.pairs),
                Duties.of(Objects.requireNonNullElse(fields.duties, List.of())),
                totals.millis,
                fields.interrupted,
                ModelFile.stored(root).orElse(null));
    }

    private Finding finding(Entry entry) {
        Counterexample smallest = counterexample(entry.file, entry.folder);
        return new Finding(
                smallest,
                new Counterexample(smallest.suspicion(), HistoryFile.read(inside(entry.firstHistory))),
                entry.serial,
                entry.reproduced,
                entry.attempts,
                entry.variants.stream()
                        .map(variant -> counterexample(variant.file, null))
                        .toList());
    }

    private Counterexample counterexample(String name, @Nullable String folder) {
        Path file = inside(name);
        JsonNode json = Stored.json(Stored.text(file), file, 1);
        Stored.requireKind(json, "finding", file);
        Evidence evidence =
                HistoryFile.read(inside(json.path("history").asText().replaceFirst("^\\.\\./", "")));
        Comparison comparison = evidence.comparison();
        Evidence whole = new Evidence(
                FindingFile.read(file).scenario(),
                evidence.history(),
                evidence.ledger(),
                evidence.profiles(),
                comparison,
                folder == null ? null : Snapshot.of(inside(folder)));
        return new Counterexample(Stored.value(json, Suspicion.class, file.toString()), whole);
    }

    private Path inside(String name) {
        Path path = root.resolve(name);
        if (!ReportFolder.OURS.matcher(name).matches() || Files.isSymbolicLink(path)) {
            throw new SetupException(root + " names '" + name + "', which is not a file of a report");
        }
        return path;
    }
}
