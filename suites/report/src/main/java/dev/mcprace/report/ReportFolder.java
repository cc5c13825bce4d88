package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.Baseline;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Caveat;
import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Gap;
import dev.mcprace.campaign.Stats;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.confirm.HitRate;
import dev.mcprace.wire.Envelope;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes {@code report.json}, {@code findings/} and {@code histories/}. It removes only files that it wrote itself. What
 * is large is abridged at first, and filled in once the verdict is on disk.
 */
public final class ReportFolder {
    static final String REPORT = "report.json";
    /** What the start of each report holds. A user's own file may well mention mcprace. */
    private static final Map<String, String> SIGNATURES = Map.of(
            REPORT,
            "\"kind\" ?: \"(report\",\\s*\"mcprace|jcstress-report)\"",
            "report.html",
            "<title>mcprace: ",
            "junit.xml",
            "<testsuite name=\"mcprace: ",
            "report.sarif",
            "\"driver\" : \\{\\s*\"name\" : \"mcprace\"",
            "summary.md",
            "\\A## mcprace: ");

    static final Pattern OURS = Pattern.compile("(findings|histories)/[a-z0-9.-]+\\.(jsonl?|files|md|yaml)");

    private static final int BYTES_OF_FOLDER_AT_FIRST = 1 << 20;

    private final Path root;
    private final Secrets secrets;
    private final ReplayLine replay;
    private final BooleanSupplier outOfTime;
    private boolean sealing = true;
    private boolean concluded;
    private final Map<String, String> pending = new LinkedHashMap<>();
    private final Map<String, Evidence> abridged = new LinkedHashMap<>();
    private final Map<String, Snapshot> folders = new LinkedHashMap<>();
    private final Set<String> firstEvidence = new HashSet<>();

    public ReportFolder(Path root, Secrets secrets) {
        this(root, secrets, ReplayLine.PLAIN, () -> false);
    }

    public ReportFolder(Path root, Secrets secrets, ReplayLine replay, BooleanSupplier outOfTime) {
        this.outOfTime = outOfTime;
        this.replay = replay;
        this.root = root;
        this.secrets = secrets;
    }

    /** For findings that came from elsewhere, which must not come to look like this user's own. */
    public void withoutSeals() {
        sealing = false;
    }

    /** Fails now, and not after the whole run. */
    public void requireWritable() {
        Folders.requireWritable(root, "--out " + root);
        SIGNATURES.entrySet().stream()
                .filter(report -> isSomeoneElses(root.resolve(report.getKey()), report.getValue()))
                .map(report -> root.resolve(report.getKey()))
                .sorted()
                .findFirst()
                .ifPresent(file -> {
                    throw new SetupException(
                            file + " was not written by mcprace, and a report would replace it. Choose another --out.");
                });
    }

    private static boolean isSomeoneElses(Path file, String signature) {
        try (InputStream in = Files.newInputStream(file)) {
            return !Pattern.compile(signature)
                    .matcher(new String(in.readNBytes(1000), UTF_8))
                    .find();
        } catch (IOException e) {
            return Files.exists(file);
        }
    }

    /** Kept unless a finding of its rule takes its place. */
    public synchronized void saveFirstEvidence(Counterexample counterexample) {
        String file = unconfirmed(counterexample.suspicion().rule());
        if (firstEvidence.add(file)) {
            HistoryFile.Opening opening = HistoryFile.opening(counterexample.evidence(), secrets);
            Folders.writeAtomically(root.resolve(file), opening.text());
            if (!opening.whole()) {
                Folders.writeUnless(
                        () -> Thread.currentThread().isInterrupted() || outOfTime.getAsBoolean(),
                        root.resolve(file),
                        HistoryFile.lines(counterexample.evidence(), secrets));
            }
        }
    }

    /** In place of an earlier sighting of its rule, which may have been refuted. */
    public synchronized void saveOpenEvidence(Counterexample counterexample) {
        firstEvidence.remove(unconfirmed(counterexample.suspicion().rule()));
        saveFirstEvidence(counterexample);
    }

    /** Stands until the run's own report replaces it, and never replaces that. */
    public synchronized void writeInterim(CampaignResult result) {
        if (!concluded) {
            writeAbridged(result);
        }
    }

    /** Gives the file of each finding, in the outcome's order. */
    public synchronized List<Path> write(CampaignResult result) {
        List<Path> files = writeAbridged(result);
        concluded = true;
        folders.forEach((name, left) -> {
            if (smallFiles(left).files().size() < left.files().size() && !outOfTime.getAsBoolean()) {
                Path partial = Folders.partial(root.resolve(name));
                try {
                    secrets.scrub(left).writeTo(partial);
                    Folders.replace(root.resolve(name), partial);
                } finally {
                    Folders.delete(partial);
                }
            }
        });
        abridged.forEach((file, evidence) -> {
            if (!outOfTime.getAsBoolean()) {
                Folders.writeUnless(outOfTime, root.resolve(file), HistoryFile.lines(evidence, secrets));
            }
        });
        return files;
    }

    private static Snapshot smallFiles(Snapshot folder) {
        Map<String, byte[]> kept = new LinkedHashMap<>();
        int room = BYTES_OF_FOLDER_AT_FIRST;
        for (Map.Entry<String, byte[]> file : folder.files().entrySet()) {
            if (file.getValue().length <= room) {
                room -= file.getValue().length;
                kept.put(file.getKey(), file.getValue());
            }
        }
        return Snapshot.of(kept, folder.folders());
    }

    private List<Path> writeAbridged(CampaignResult result) {
        Stream.of(pending, abridged, folders).forEach(Map::clear);
        Set<String> stale = new HashSet<>(firstEvidence);
        stale.addAll(filesOfEarlierReport());
        result.findings().stream()
                .map(Finding::rule)
                .filter(rule -> result.duties().all().stream()
                        .noneMatch(duty -> duty.kind() == Duty.Kind.SUSPICION
                                && duty.names().contains(rule.id())))
                .forEach(rule -> firstEvidence.remove(unconfirmed(rule)));
        stale.removeAll(firstEvidence);
        Map<Rule, Integer> counts = new EnumMap<>(Rule.class);
        List<ObjectNode> entries = result.findings().stream()
                .map(finding -> entry(
                        finding, slug(finding.rule()) + "-" + counts.merge(finding.rule(), 1, Integer::sum), result))
                .toList();
        result.samples().forEach(sample -> history("sample-" + sample.scenario().workload(), sample));
        Stats stats = result.stats();
        ObjectNode report = Json.object(
                "formatVersion",
                Stored.FORMAT_VERSION,
                "kind",
                "report",
                "mcprace",
                Envelope.VERSION,
                "verdict",
                result.verdict(),
                "interrupted",
                result.interrupted(),
                "seed",
                result.settings().seed(),
                "shard",
                result.settings().shard().toString(),
                "grading",
                result.settings().grading(),
                "server",
                result.server(),
                "target",
                secrets.withhold(result.settings().target()),
                "transport",
                result.transport(),
                "revisions",
                result.revisions(),
                "stats",
                Json.object(
                        "calls",
                        stats.calls(),
                        "scenarios",
                        stats.scenarios(),
                        "millis",
                        result.millis(),
                        "classes",
                        stats.classes(),
                        "schedules",
                        stats.schedules(),
                        "millisLeft",
                        stats.costs().millisLeft(),
                        "overlap",
                        stats.overlap(),
                        "toolOverlap",
                        stats.toolOverlap(),
                        "startMillis",
                        stats.costs().startMillis(),
                        "firstRaceMillis",
                        stats.costs()
                                .secondsUntilFirstRace()
                                .map(seconds -> Math.round(1000 * seconds))
                                .orElse(-1L),
                        "tools",
                        stats.bySubject(),
                        "workloads",
                        stats.scenariosByWorkload()),
                "findings",
                entries,
                "skippedTools",
                result.settings().policy().skipped().stream().sorted().toList(),
                "untestedTools",
                result.untestedTools(),
                "doubts",
                result.doubts().stream().map(Caveat::text).toList(),
                "cost",
                stats.costs().byKind(),
                "notes",
                result.notes(),
                "notices",
                Stream.concat(
                                result.settings().grading().baseline().silent(result.findings()).stream()
                                        .map(Baseline.Entry::toString),
                                result.gaps().stream()
                                        .filter(gap -> result.settings()
                                                        .grading()
                                                        .baseline()
                                                        .gaps()
                                                == null)
                                        .map(Gap::id))
                        .toList(),
                "pairs",
                result.pairs().cells(result),
                "coverage",
                GapReport.json(result),
                "duties",
                result.duties().all(),
                "files",
                Stream.of(pending.keySet(), folders.keySet(), firstEvidence)
                        .flatMap(Set::stream)
                        .toList());
        List<String> files =
                entries.stream().map(entry -> entry.path("file").asText()).toList();
        Optional.ofNullable(result.model())
                .ifPresent(model -> pending.put(ModelFile.NAME, ModelFile.render(model, secrets)));
        pending.put("report.html", HtmlReport.render(result, files, file -> replay.of(root.resolve(file)), secrets));
        pending.put("junit.xml", JUnitReport.render(result, files, file -> replay.of(root.resolve(file)), secrets));
        pending.put("report.sarif", SarifReport.render(result, files, root, secrets));
        pending.put("summary.md", MarkdownReport.summary(result, secrets));
        pending.put(REPORT, Json.pretty(secrets.scrub(report)));
        commit(stale);
        return entries.stream()
                .map(entry -> root.resolve(entry.path("file").asText()))
                .toList();
    }

    /** Nothing of the earlier report goes until all of this one is on disk. */
    private void commit(Set<String> stale) {
        try {
            folders.forEach(
                    (name, left) -> secrets.scrub(smallFiles(left)).writeTo(Folders.partial(root.resolve(name))));
            Folders.writeAllOrNone(root, pending);
            stale.stream()
                    .filter(file -> !pending.containsKey(file))
                    .map(root::resolve)
                    .forEach(Folders::delete);
            folders.keySet().stream()
                    .map(root::resolve)
                    .forEach(folder -> Folders.replace(folder, Folders.partial(folder)));
        } finally {
            folders.keySet().stream().map(root::resolve).map(Folders::partial).forEach(Folders::delete);
        }
    }

    private List<String> filesOfEarlierReport() {
        try {
            return Json.elements(
                            Json.parse(Files.readString(root.resolve(REPORT))).path("files"))
                    .map(JsonNode::asText)
                    .filter(file -> OURS.matcher(file).matches())
                    .toList();
        } catch (IOException none) {
            return List.of();
        }
    }

    private ObjectNode entry(Finding finding, String name, CampaignResult result) {
        Rule rule = finding.rule();
        Counterexample smallest = finding.smallest();
        ArrayNode variants = Json.array();
        for (Counterexample variant : finding.variants()) {
            variants.add(Json.object(
                    "tools",
                    variant.tools(),
                    "file",
                    findingFile(name + "-also-" + (variants.size() + 1), variant, finding, result)));
        }
        ObjectNode entry = Json.object(
                "rule",
                rule,
                "severity",
                result.settings().grading().severity(finding),
                "baselined",
                result.settings().grading().known(finding),
                "basis",
                smallest.suspicion().basis(),
                "summary",
                smallest.suspicion().summary(),
                "file",
                findingFile(name, smallest, finding, result),
                "details",
                smallest.suspicion().details(),
                "clause",
                rule.clause(),
                "revision",
                smallest.scenario().revision(),
                "tools",
                finding.tools(),
                "shrunkTools",
                smallest.tools(),
                "serial",
                finding.serial(),
                "reproduced",
                finding.reproduced(),
                "attempts",
                finding.attempts(),
                "calls",
                smallest.scenario().calls().size(),
                "overlapping",
                smallest.scenario().phases().stream().mapToInt(List::size).max().orElse(0),
                "shrunkFrom",
                finding.first().scenario().calls().size(),
                "firstHistory",
                history(name + "-first", finding.first().evidence()),
                "variants",
                variants);
        pending.put("findings/" + name + ".md", MarkdownReport.bugReport(finding, result, secrets));
        ShortForm.of(name, smallest).ifPresent(yaml -> {
            pending.put("findings/" + name + ".yaml", secrets.scrub(yaml));
            entry.put("scenario", "findings/" + name + ".yaml");
        });
        Snapshot left = smallest.evidence().files();
        if (left != null && !left.files().isEmpty()) {
            folders.put("findings/" + name + ".files", left);
            entry.put("folder", "findings/" + name + ".files");
        }
        return entry;
    }

    private String findingFile(String name, Counterexample counterexample, Finding finding, CampaignResult result) {
        String file = "findings/" + name + ".json";
        ObjectNode json = FindingFile.render(
                counterexample,
                finding.serial(),
                result.settings().target(),
                result.transport(),
                "../" + history(name, counterexample.evidence()),
                secrets);
        if (counterexample.equals(finding.smallest())) {
            json.set("hitRate", Json.tree(new HitRate(finding.reproduced(), finding.attempts())));
        }
        pending.put(file, Json.pretty(sealing ? Seal.applied(json) : json));
        return file;
    }

    private String history(String name, Evidence evidence) {
        String file = "histories/" + name + ".jsonl";
        HistoryFile.Opening opening = HistoryFile.opening(evidence, secrets);
        pending.put(file, opening.text());
        if (!opening.whole()) {
            abridged.put(file, evidence);
        }
        return file;
    }

    private static String unconfirmed(Rule rule) {
        return "histories/unconfirmed-" + slug(rule) + ".jsonl";
    }

    private static String slug(Rule rule) {
        return rule.id().replace('/', '-');
    }
}
