package dev.mcprace.cli;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.Jobs;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.SharedModel;
import dev.mcprace.fuzz.Corpus;
import dev.mcprace.learn.RealState;
import dev.mcprace.report.CorpusFolder;
import dev.mcprace.report.ModelFile;
import dev.mcprace.report.Secrets;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "fuzz",
        description = "Searches as run does, and also keeps and mutates what reaches something new.",
        customSynopsis = "mcprace fuzz [OPTIONS] [--url URL] [-- COMMAND...]")
final class FuzzCommand extends ConfiguredCommand {
    @Option(
            names = "--corpus",
            paramLabel = "DIR",
            description = "Where scenarios are kept and resumed from (default: corpus, under --out).")
    @Nullable
    Path folder;

    @Override
    public Integer call() {
        options.defaultTime = Duration.ofMinutes(10);
        Settings settings = configured();
        Secrets secrets = new Secrets(settings.target());
        CorpusFolder store = new CorpusFolder(
                folder != null ? folder : options.outOrDefault().resolve(MergeCommand.CORPUS), secrets);
        Corpus corpus = new Corpus(
                store.read().stream()
                        .filter(entry -> !settings.policy().realState() || RealState.touchesOnlyOurs(entry.scenario()))
                        .toList(),
                store);
        SharedModel model = ModelFile.read(options.outOrDefault(), secrets.byName());
        return conduct(
                settings,
                options.outOrDefault(),
                progress -> Jobs.run(
                                options.jobs,
                                settings,
                                progress,
                                (share, told) -> Campaign.fuzz(Main.worldOf(spec), share, told, model, corpus, true))
                        .noting(corpus.describe()));
    }
}
