package dev.mcprace.cli;

import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Settings;
import dev.mcprace.report.LearnReport;
import dev.mcprace.report.ModelFile;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "learn",
        description = "Finds a call that works for each tool, and races nothing. Exits 3 if a tool has none.",
        customSynopsis = "mcprace learn [--json] [OPTIONS] [--url URL] [-- COMMAND...]")
final class LearnCommand extends ConfiguredCommand {
    @Option(names = "--json", description = "Print it as JSON.")
    boolean json;

    @Override
    public Integer call() {
        Settings settings = configured();
        Path out = options.outOrDefault();
        Folders.requireWritable(out, "--out " + out);
        Console console = new Console(spec.commandLine(), settings.target(), null);
        return console.guarded(secrets -> {
            CampaignResult result =
                    Campaign.learn(Main.worldOf(spec), settings, console, ModelFile.read(out, secrets.byName()));
            // A pending interrupt would close the file as it is written.
            Thread.interrupted();
            secrets.sparing(result.stats().bySubject().keySet());
            Optional.ofNullable(result.model()).ifPresent(model -> ModelFile.write(out, model, secrets));
            LearnReport report = new LearnReport(result, secrets);
            spec.commandLine().getOut().print(json ? Json.pretty(report.json()) : report.text());
            return Console.exitCode(result);
        });
    }
}
