package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Caveat;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.Shard;
import dev.mcprace.fuzz.Corpus;
import dev.mcprace.report.CorpusFolder;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.StoredReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "merge",
        description =
                "Joins the reports and corpora of shards, with each cause once. Exits as the whole run would have.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class MergeCommand implements Callable<Integer> {
    static final String CORPUS = "corpus";

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where the joined report goes (default: reports/mcprace).")
    Path out = RunOptions.DEFAULT_OUT;

    @Parameters(arity = "1..*", paramLabel = "REPORT", description = "The --out folder of a run, or its report.json.")
    List<Path> given = new ArrayList<>();

    @Override
    public Integer call() {
        List<Path> absent = given.stream()
                .filter(path -> !Files.exists(StoredReport.locate(path)))
                .toList();
        List<StoredReport> reports = given.stream()
                .filter(path -> absent.size() == given.size() || !absent.contains(path))
                .map(StoredReport::new)
                .collect(Collectors.toMap(
                        report -> report.folder().normalize(),
                        report -> report,
                        (one, same) -> one,
                        LinkedHashMap::new))
                .values()
                .stream()
                .toList();
        List<CampaignResult> parts = reports.stream().map(StoredReport::result).toList();
        Set<String> servers = parts.stream()
                .filter(part -> !part.server().equals(Interim.UNNAMED_SERVER))
                .map(part -> part.server() + " over " + part.transport().title())
                .collect(Collectors.toCollection(TreeSet::new));
        if (servers.size() > 1) {
            throw new SetupException("these reports are of different targets: " + String.join("; ", servers));
        }
        CampaignResult joined = CampaignResult.join(
                parts, parts.stream().mapToLong(CampaignResult::millis).max().orElse(0));
        Settings settings = joined.settings().sharded(Shard.WHOLE);
        Secrets secrets = new Secrets(settings.target());
        List<Corpus.Entry> entries = reports.stream()
                .flatMap(report -> new CorpusFolder(report.folder().resolve(CORPUS), secrets).read().stream())
                .toList();
        Console console = new Console(spec.commandLine(), settings.target(), out);
        if (!reports.stream().allMatch(StoredReport::sealed)) {
            console.withoutSeals();
        }
        CampaignResult result = console.report(progress -> joined.with(settings)
                .doubting(missingShards(parts))
                .doubting(absent.stream()
                        .map(path -> Caveat.of("There is no report at " + path + "."))
                        .toList()));
        entries.forEach(new CorpusFolder(out.resolve(CORPUS), secrets)::put);
        return result.verdict().exitCode();
    }

    /** A shard whose job died leaves no report, and the rest must not pass for the whole. */
    private static List<Caveat> missingShards(List<CampaignResult> parts) {
        Set<Shard> present = parts.stream().map(part -> part.settings().shard()).collect(Collectors.toSet());
        return present.stream()
                .map(Shard::count)
                .distinct()
                .flatMap(count -> IntStream.range(0, count).mapToObj(index -> new Shard(index, count)))
                .filter(shard -> !present.contains(shard))
                .limit(20)
                .map(shard -> Caveat.of("The report of shard " + shard + " is missing."))
                .toList();
    }
}
