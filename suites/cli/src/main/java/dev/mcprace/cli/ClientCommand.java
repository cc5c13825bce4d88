package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.ClientCampaign;
import dev.mcprace.campaign.Jobs;
import dev.mcprace.campaign.Settings;
import dev.mcprace.client.ClientRunner;
import dev.mcprace.history.Transport;
import dev.mcprace.world.Backends;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "client",
        description = "Tests an MCP client. mcprace plays the server, and a driver reports what callers got.",
        footer = "For a client, --suite is replies, server-requests, pipes, disconnects or identity.",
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

    @Option(
            names = "--settings",
            paramLabel = "FILE",
            description = "Read the driver's command and the options from this file.")
    @Nullable
    Path settingsFile;

    @Override
    public Integer call() {
        Configuration configuration = settingsFile == null ? null : new Configuration(settingsFile);
        TargetSpec driver = configuration == null ? target.spec(command) : adopt(configuration, command);
        if (driver.command().isEmpty() || target.named()) {
            throw new SetupException(
                    "client needs a driver's command after --, and no --url, --image or --config: mcprace is the server.");
        }
        if (!driver.backends().equals(Backends.NONE)
                || !driver.users().identities().isEmpty()
                || driver.sandboxed()) {
            throw new SetupException(
                    "client takes no database, upstream, replicas, identities or sandbox: mcprace is the server.");
        }
        Settings settings = settings(driver, configuration);
        return conduct(
                settings,
                options.outOrDefault(),
                progress -> Jobs.run(
                        options.jobs,
                        settings,
                        progress,
                        (share, told) -> ClientCampaign.run(ClientRunner::new, share, transport, told)));
    }
}
