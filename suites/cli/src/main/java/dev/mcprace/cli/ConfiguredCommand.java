package dev.mcprace.cli;

import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.report.Lines;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command whose target and options may also stand in {@code mcprace.yaml}. */
abstract class ConfiguredCommand extends ServerCommand {
    @Option(
            names = "--settings",
            paramLabel = "FILE",
            description = "Read options from this file (default: mcprace.yaml, if there is one).")
    @Nullable
    Path settingsFile;

    @Parameters(paramLabel = "COMMAND", description = "The command that starts the server.")
    List<String> command = new ArrayList<>();

    final Settings configured() {
        if (settingsFile == null && !Files.exists(Configuration.DEFAULT_FILE)) {
            return settings(target.spec(command));
        }
        Path file = settingsFile == null ? Configuration.DEFAULT_FILE : settingsFile;
        Configuration configuration = new Configuration(file);
        TargetSpec described = adopt(configuration, command);
        StateOptions state =
                new StateOptions(configuration.hints(), null, configuration.operations(), configuration::cases);
        described.validate(target.allowRemote);
        spec.commandLine().getErr().println(Lines.inert("mcprace: using " + file));
        return options.settings(
                described, target.toolFilter, configuration.tools("reads"), configuration.tools("writes"), state);
    }
}
