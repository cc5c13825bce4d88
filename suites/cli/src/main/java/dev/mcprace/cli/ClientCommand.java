package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.history.Transport;
import dev.mcprace.search.ClientCampaign;
import dev.mcprace.search.Jobs;
import dev.mcprace.search.Settings;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "client",
        description = "Tests an MCP client. mcprace plays the server, and a driver reports what callers got.",
        customSynopsis = "mcprace client [OPTIONS] [--transport stdio|http|sse] -- DRIVER...")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ClientCommand extends ServerCommand {
    @Option(
            names = "--transport",
            paramLabel = "NAME",
            description = "stdio (the default), http, or sse for the older HTTP+SSE.")
    Transport transport = Transport.STDIO;

    @Parameters(paramLabel = "DRIVER", description = "The command that starts the driver.")
    List<String> command = new ArrayList<>();

    @Override
    public Integer call() {
        if (command.isEmpty() || target.named()) {
            throw new SetupException(
                    "client needs a driver's command after --, and no --url, --image or --config: mcprace is the server.");
        }
        Settings settings = settings(target.spec(command));
        return conduct(
                settings,
                options.outOrDefault(),
                progress -> Jobs.run(
                        options.jobs, settings, progress, (share, told) -> ClientCampaign.run(share, transport, told)));
    }
}
