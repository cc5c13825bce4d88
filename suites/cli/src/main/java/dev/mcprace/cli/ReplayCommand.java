package dev.mcprace.cli;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.SetupException;
import dev.mcprace.report.FindingFile;
import dev.mcprace.report.Lines;
import dev.mcprace.report.Seal;
import dev.mcprace.report.Secrets;
import dev.mcprace.scenario.Need;
import dev.mcprace.search.Outcome;
import dev.mcprace.search.Progress;
import dev.mcprace.search.Replay;
import dev.mcprace.search.Settings;
import dev.mcprace.target.TargetSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Runs a saved finding again. Writes reports only if --out is given.",
        customSynopsis = "mcprace replay FINDING [OPTIONS] [--url URL] [-- COMMAND...]")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ReplayCommand extends ServerCommand {
    @Parameters(index = "0", paramLabel = "FINDING", description = "A file from findings/, or a folder of them.")
    Path file;

    @Parameters(index = "1..*", paramLabel = "COMMAND", description = "A server to use in place of the saved one.")
    List<String> command = new ArrayList<>();

    @Option(names = "--times", paramLabel = "N", description = "How often to run it (default: 20).")
    int times = 20;

    @Option(names = "--trust", description = "Run the commands inside a finding that this user did not save.")
    boolean trust;

    @Override
    public Integer call() {
        if (times < 1) {
            throw new SetupException("--times must be at least 1");
        }
        TargetSpec given = target.spec(command);
        Map<FindingFile, Settings> replays = new LinkedHashMap<>();
        for (Path each : files()) {
            FindingFile finding = FindingFile.read(each);
            requireConsent(each, finding, given.launched() || given.url() != null);
            replays.put(finding, settings(completed(finding.target(), given)));
        }
        Settings first = replays.values().iterator().next();
        if (options.out != null
                && replays.values().stream().anyMatch(other -> !other.target().equals(first.target()))) {
            throw new SetupException(
                    "these findings have different targets, and a report has one. Give the target, or leave out --out.");
        }
        return conduct(
                first,
                options.out,
                progress -> Replay.all(replays.entrySet().stream()
                        .<Supplier<Outcome>>map(replay -> () -> run(replay.getKey(), replay.getValue(), progress))
                        .toList()));
    }

    private Outcome run(FindingFile finding, Settings settings, Progress progress) {
        return Replay.run(
                settings,
                finding.scenario().has(Need.CLIENT) ? finding.transport() : settings.firstTransport(),
                finding.kind(),
                finding.serial(),
                finding.scenario(),
                finding.profiles(),
                times,
                progress);
    }

    /** A report's folder stands for its findings. */
    private List<Path> files() {
        if (!Files.isDirectory(file)) {
            return List.of(file);
        }
        Path folder = Files.isDirectory(file.resolve("findings")) ? file.resolve("findings") : file;
        List<Path> files = Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(name -> name.endsWith(".json") && !name.equals("report.json"))
                .sorted()
                .map(folder::resolve)
                .toList();
        if (files.isEmpty()) {
            throw new SetupException(folder + " holds no finding");
        }
        return files;
    }

    private void requireConsent(Path path, FindingFile finding, boolean targetGiven) {
        List<String> effects = finding.effects(targetGiven);
        if (trust || effects.isEmpty() || Seal.isOurs(path)) {
            return;
        }
        String question = path + " was not saved by this user, or has been changed. Replaying it would use:\n"
                + effects.stream()
                        .map(effect -> "  " + Lines.inert(effect) + "\n")
                        .collect(joining());
        if (!Console.confirms(question)) {
            throw new SetupException(
                    question + "Add --trust to allow that" + (targetGiven ? "." : ", or give the target yourself."));
        }
    }

    /** What the user gives wins. Saved templates stay, since they keep a server in scratch state. */
    private static TargetSpec completed(TargetSpec saved, TargetSpec given) {
        boolean replaced = given.launched() || given.url() != null;
        boolean keepsUrl = given.url() == null && (!replaced || (saved.launched() && given.mentions(TargetSpec.PORT)));
        TargetSpec whole = new TargetSpec(
                        replaced ? given.command() : saved.command(),
                        keepsUrl ? saved.url() : given.url(),
                        !replaced || given.launched() ? overlay(saved.env(), given.env(), "--env") : given.env(),
                        keepsUrl || given.url() != null
                                ? overlay(saved.headers(), given.headers(), "--header")
                                : Map.of(),
                        given.cwd() != null
                                        || (replaced
                                                && !Objects.toString(saved.cwd(), "")
                                                        .contains(TargetSpec.DIR))
                                ? given.cwd()
                                : saved.cwd())
                .in(replaced ? given.container() : saved.container())
                .hiding(given.secrets());
        if ((whole.command() + " " + whole.url()).contains(Secrets.WITHHELD)) {
            throw new SetupException(
                    "part of the saved target was withheld as a secret. Give the target again, with --url, with --config or after --.");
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
