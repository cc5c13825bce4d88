package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.report.FindingFile;
import dev.mcprace.report.Secrets;
import dev.mcprace.scenario.Need;
import dev.mcprace.search.Replay;
import dev.mcprace.search.Settings;
import dev.mcprace.target.TargetSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Runs a saved finding again. Writes reports only if --out is given.",
        customSynopsis = "mcprace replay FINDING [OPTIONS] [--url URL] [-- COMMAND...]")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ReplayCommand extends ServerCommand {
    @Parameters(index = "0", paramLabel = "FINDING", description = "A file from findings/.")
    Path file;

    @Parameters(index = "1..*", paramLabel = "COMMAND", description = "A server to use in place of the saved one.")
    List<String> command = new ArrayList<>();

    @Option(names = "--times", paramLabel = "N", description = "How often to run it (default: 20).")
    int times = 20;

    @Override
    public Integer call() {
        if (times < 1) {
            throw new SetupException("--times must be at least 1");
        }
        FindingFile finding = FindingFile.read(file);
        Settings settings = settings(completed(finding.target(), target.spec(command)));
        return Console.exitCode(new Console(spec.commandLine(), settings.target(), options.out)
                .report(progress -> Replay.run(
                        settings,
                        finding.scenario().has(Need.CLIENT) ? finding.transport() : settings.firstTransport(),
                        finding.kind(),
                        finding.serial(),
                        finding.scenario(),
                        finding.profiles(),
                        times,
                        progress)));
    }

    /** What the user gives wins. Saved templates stay, since they keep a server in scratch state. */
    private static TargetSpec completed(TargetSpec saved, TargetSpec given) {
        boolean replaced = given.launched() || given.url() != null;
        boolean keepsUrl = given.url() == null && (!replaced || (saved.launched() && given.mentions(TargetSpec.PORT)));
        TargetSpec whole = new TargetSpec(
                replaced ? given.command() : saved.command(),
                keepsUrl ? saved.url() : given.url(),
                !replaced || given.launched() ? overlay(saved.env(), given.env(), "--env") : given.env(),
                keepsUrl || given.url() != null ? overlay(saved.headers(), given.headers(), "--header") : Map.of(),
                given.cwd() != null
                                || (replaced
                                        && !Objects.toString(saved.cwd(), "").contains(TargetSpec.DIR))
                        ? given.cwd()
                        : saved.cwd());
        if ((whole.command() + " " + whole.url()).contains(Secrets.WITHHELD)) {
            throw new SetupException(
                    "part of the saved target was withheld as a secret. Give the target again, with --url or after --.");
        }
        return whole.with(saved.setup());
    }

    private static Map<String, String> overlay(Map<String, String> saved, Map<String, String> given, String option) {
        Map<String, String> all =
                option.equals("--header") ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new LinkedHashMap<>();
        all.putAll(saved);
        all.putAll(given);
        all.forEach((name, value) -> {
            if (value.contains(Secrets.WITHHELD)) {
                throw new SetupException(
                        "the value of " + name + " was withheld from the finding. Give it again with " + option + ".");
            }
        });
        return all;
    }
}
