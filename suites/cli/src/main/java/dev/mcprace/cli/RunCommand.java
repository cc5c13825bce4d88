package dev.mcprace.cli;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.Jobs;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.SharedModel;
import dev.mcprace.report.ModelFile;
import dev.mcprace.report.Secrets;
import picocli.CommandLine.Command;

@Command(
        name = "run",
        description = "Races a server's tools, and shrinks what breaks.",
        customSynopsis = {
            "mcprace run [OPTIONS] -- COMMAND...",
            "       mcprace run [OPTIONS] --url URL [-- COMMAND...]"
        })
final class RunCommand extends ConfiguredCommand {
    @Override
    public Integer call() {
        Settings settings = configured();
        SharedModel model = ModelFile.read(options.outOrDefault(), new Secrets(settings.target()).byName());
        return conduct(
                settings,
                options.outOrDefault(),
                progress -> Jobs.run(
                        options.jobs,
                        settings,
                        progress,
                        (share, told) -> Campaign.run(Main.worldOf(spec), share, told, model)));
    }
}
