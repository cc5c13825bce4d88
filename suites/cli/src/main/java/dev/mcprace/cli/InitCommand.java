package dev.mcprace.cli;

import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.Settings;
import dev.mcprace.report.Lines;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Writes a commented mcprace.yaml from a server's catalogue. Calls no tool.",
        customSynopsis = "mcprace init [OPTIONS] [--url URL] [-- COMMAND...]")
final class InitCommand extends ServerCommand {
    @Option(
            names = "--settings",
            paramLabel = "FILE",
            description = "The file to write (default: mcprace.yaml). Its schema is written beside it.")
    Path file = Configuration.DEFAULT_FILE;

    @Option(names = "--force", description = "Replace the file if it exists.")
    boolean force;

    @Parameters(paramLabel = "COMMAND", description = "The command that starts the server.")
    List<String> command = new ArrayList<>();

    @Override
    public Integer call() {
        if (Files.exists(file) && !force) {
            throw new SetupException(file + " exists. Add --force to replace it.");
        }
        Settings settings = settings(target.spec(command));
        String yaml = new Console(spec.commandLine(), settings.target(), null)
                .guarded(secrets -> StarterFile.render(
                        target,
                        givenOptions(),
                        command,
                        settings,
                        Campaign.endpoints(Main.worldOf(spec), settings, endpoint -> {})
                                .get(0),
                        secrets));
        Folders.writeAtomically(file.resolveSibling(SettingsSchema.FILE), Json.pretty(SettingsSchema.json()));
        Folders.writeAtomically(file, yaml);
        spec.commandLine()
                .getOut()
                .println(Lines.inert("Wrote " + file + " and " + SettingsSchema.FILE + ". Read it, then: mcprace run"
                        + (file.equals(Configuration.DEFAULT_FILE)
                                ? ""
                                : " --settings " + Lines.quoted(file.toString()))));
        return 0;
    }

    private Map<String, Object> givenOptions() {
        CommandLine.Model.CommandSpec known = new CommandLine(new RunOptions()).getCommandSpec();
        Map<String, Object> given = new LinkedHashMap<>();
        spec.commandLine().getParseResult().matchedOptionsSet().stream()
                .filter(option -> known.findOption(option.longestName()) != null)
                .forEach(option -> {
                    Object value = option.getValue();
                    List<String> words = option.stringValues();
                    given.put(
                            option.longestName().substring(2),
                            value instanceof Boolean || value instanceof Number
                                    ? value
                                    : option.isMultiValue() ? words : words.get(words.size() - 1));
                });
        return given;
    }
}
