package dev.mcprace.cli;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.catalog.ToolFilter;
import dev.mcprace.fixtures.FixtureServer;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.World;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "demo", description = "Finds, shrinks and explains races in a bundled server. Needs no network.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DemoCommand implements Callable<Integer> {
    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Mixin
    RunOptions options = new RunOptions();

    /** Exits 0 if the planted races were found, since that is the demo working. */
    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        out.println("Testing a bundled server with planted races. One call at a time, it is correct.\n");
        options.allowWrites = true;
        if (options.suites.isEmpty()) {
            options.suites = Set.of("mixed", "state");
        }
        Settings settings = options.settings(
                new TargetSpec(
                        FixtureServer.command("--demo", "--dir", TargetSpec.DIR), null, Map.of(), Map.of(), null),
                ToolFilter.NONE,
                Set.of(),
                Set.of(),
                StateOptions.NONE);
        // The bundled server touches nothing outside {dir}, so its targets need no guard.
        World world = Main.worldOf(spec);
        World unguarded = world.with(world::target);
        CampaignResult result = new Console(spec.commandLine(), settings.target(), options.outOrDefault())
                .report(progress -> Campaign.run(unguarded, settings, progress));
        if (result.interrupted()) {
            return Main.INTERRUPTED;
        }
        if (result.verdict() != Verdict.FAIL) {
            return Verdict.INCONCLUSIVE.exitCode();
        }
        out.println(
                "\nThose races were planted, so the demo worked. Now try your own server:\n  mcprace run -- node server.js");
        return 0;
    }
}
