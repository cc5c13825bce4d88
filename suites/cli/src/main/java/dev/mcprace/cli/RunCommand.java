package dev.mcprace.cli;

import dev.mcprace.search.Campaign;
import dev.mcprace.search.Settings;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Races a server's tools, and shrinks what breaks.",
        customSynopsis = {
            "mcprace run [OPTIONS] -- COMMAND...",
            "       mcprace run [OPTIONS] --url URL [-- COMMAND...]"
        })
final class RunCommand extends ServerCommand {
    @Parameters(paramLabel = "COMMAND", description = "The command that starts the server.")
    List<String> command = new ArrayList<>();

    @Override
    public Integer call() {
        Settings settings = settings(target.spec(command));
        return Console.exitCode(new Console(spec.commandLine(), settings.target(), options.outOrDefault())
                .report(progress -> Campaign.run(settings, progress)));
    }
}
