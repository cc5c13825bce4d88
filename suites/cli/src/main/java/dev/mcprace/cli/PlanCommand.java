package dev.mcprace.cli;

import dev.mcprace.base.Json;
import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.Settings;
import dev.mcprace.model.Endpoint;
import dev.mcprace.report.PlanReport;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = "Shows what a run would call and skip, and why. Calls no tool.",
        customSynopsis = "mcprace plan [--json] [OPTIONS] [--url URL] [-- COMMAND...]")
final class PlanCommand extends ConfiguredCommand {
    @Option(names = "--json", description = "Print it as JSON, with each tool's schema.")
    boolean json;

    @Override
    public Integer call() {
        Settings settings = configured();
        settings.requireSafeWrites(settings.policy().allowWrites());
        PlanReport report = new PlanReport(settings.policy());
        String plan = new Console(spec.commandLine(), settings.target(), null).guarded(secrets -> {
            List<Endpoint> endpoints = Campaign.endpoints(Main.worldOf(spec), settings, report::add);
            return json ? Json.pretty(report.json(endpoints, secrets)) : report.render(endpoints, secrets);
        });
        spec.commandLine().getOut().print(plan);
        return 0;
    }
}
