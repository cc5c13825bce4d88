package dev.mcprace.cli;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.Settings;
import dev.mcprace.report.PlanReport;
import picocli.CommandLine.Command;

@Command(
        name = "plan",
        description = "Shows what a run would call and skip, and why. Calls no tool.",
        customSynopsis = "mcprace plan [OPTIONS] [--url URL] [-- COMMAND...]")
final class PlanCommand extends ConfiguredCommand {
    @Override
    public Integer call() {
        Settings settings = configured();
        settings.requireSafeWrites(settings.policy().allowWrites());
        PlanReport report = new PlanReport(settings.policy());
        String plan = new Console(spec.commandLine(), settings.target(), null)
                .guarded(secrets ->
                        report.render(Campaign.endpoints(Main.worldOf(spec), settings, report::add), secrets));
        spec.commandLine().getOut().print(plan);
        return 0;
    }
}
