package dev.mcprace.cli;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.Jobs;
import dev.mcprace.campaign.Settings;
import dev.mcprace.target.RealWorld;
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
        return conduct(
                settings,
                options.outOrDefault(),
                progress -> Jobs.run(
                        options.jobs,
                        settings,
                        progress,
                        (share, told) -> Campaign.run(RealWorld.INSTANCE, share, told)));
    }
}
