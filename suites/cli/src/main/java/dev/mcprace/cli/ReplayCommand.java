package dev.mcprace.cli;

import dev.mcprace.backend.Databases;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Replay;
import dev.mcprace.campaign.Settings;
import dev.mcprace.client.ClientRunner;
import dev.mcprace.config.RecordedCases;
import dev.mcprace.learn.RealState;
import dev.mcprace.report.FindingFile;
import dev.mcprace.report.Seal;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.Withheld;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Database;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.Users;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

    @Option(
            names = "--times",
            paramLabel = "N",
            description = "How often to run it (default: a forced schedule once, else by its hit rate).")
    @Nullable
    Integer times;

    @Option(names = "--trust", description = "Run the commands inside a finding that this user did not save.")
    boolean trust;

    @Option(
            names = "--settings",
            paramLabel = "FILE",
            description = "Take the target, its set-up and the options, but for --out, from this file.")
    @Nullable
    Path settingsFile;

    private final Set<FindingFile> foreign = new HashSet<>();

    @Override
    public Integer call() {
        if (times != null && times < 1) {
            throw new SetupException("--times must be at least 1");
        }
        Configuration configuration = settingsFile == null ? null : new Configuration(settingsFile);
        // A report in the file's folder would take the place of the findings that are being replayed.
        TargetSpec given = configuration == null ? target.spec(command) : adopt(configuration, command, "out");
        String verify = options.verify;
        // A finding runs the check that it was found with, and no other.
        options.verify = null;
        Consent consent = new Consent(given, configuration, verify);
        Map<FindingFile, Settings> replays = new LinkedHashMap<>();
        for (Path each : files()) {
            FindingFile stored = FindingFile.read(each);
            boolean ours = trust || Seal.isOurs(each);
            if (!ours) {
                consent.require(each, stored);
            }
            TargetSpec sources = (configuration == null
                            ? given.with(stored.target().setup())
                            : given)
                    .hiding(RecordedCases.secretsOf(options.sessions));
            FindingFile finding = stored.refilled(new Secrets(sources).byName());
            if (!ours) {
                foreign.add(finding);
            }
            Settings settings = settings(completed(finding.target(), given), configuration);
            String needed = Json.tree(finding.scenario()) + " "
                    + settings.target().setup() + settings.target().cwd();
            if (Withheld.isIn(needed)) {
                List<String> names = Withheld.namesIn(needed);
                throw new SetupException(each + " lacks a value that was withheld as a secret"
                        + (names.isEmpty() ? "" : ": " + String.join(", ", names))
                        + ". Give the --settings or --session of its run, or each value with --env NAME=VALUE.");
            }
            if (settings.policy().realState()
                    && finding.target().throwaway()
                    && !settings.target().throwaway()
                    && !RealState.touchesOnlyOurs(finding.scenario())) {
                throw new SetupException(
                        each + " writes to things that it did not create, so it needs {dir} or a container");
            }
            replays.put(finding, settings);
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
                        .<Supplier<CampaignResult>>map(replay -> () -> notingUnused(
                                verify, replay.getKey(), run(replay.getKey(), replay.getValue(), progress)))
                        .toList()));
    }

    private CampaignResult run(FindingFile finding, Settings settings, Progress progress) {
        return Replay.run(
                Main.worldOf(spec),
                ClientRunner::new,
                settings,
                new Replay.Case(
                        finding.kind(),
                        finding.serial(),
                        finding.scenario(),
                        finding.profiles(),
                        finding.transport(),
                        finding.hitRate(),
                        foreign.contains(finding)),
                times,
                progress);
    }

    private static CampaignResult notingUnused(@Nullable String verify, FindingFile finding, CampaignResult result) {
        return verify == null || finding.scenario().steps().contains(new Step.Verify(verify))
                ? result
                : result.noting("The --verify command runs only for a finding that was found with it.");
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

    /** What the user gives wins. Saved templates stay, since they keep a server in scratch state. */
    private TargetSpec completed(TargetSpec saved, TargetSpec given) {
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
        return (saved.sandboxed() || given.sandboxed() ? whole.inSandbox() : whole)
                .with(settingsFile == null ? saved.setup() : given.setup())
                .with(whole.launched() ? completed(saved.backends(), given.backends()) : given.backends())
                .with(completed(saved.users(), given.users()));
    }

    private static Backends completed(Backends saved, Backends given) {
        List<Database> databases = Database.migrated(
                Stream.concat(
                                saved.databases().stream()
                                        .map(old -> given.databases().stream()
                                                .filter(own ->
                                                        Databases.kindOf(own).equals(Databases.kindOf(old)))
                                                .findFirst()
                                                .orElse(old)),
                                given.databases().stream())
                        .distinct()
                        .toList(),
                given.migration().or(saved::migration).orElse(null));
        if (databases.stream().anyMatch(database -> database.source().contains(Secrets.WITHHELD))) {
            throw new SetupException(
                    "the database's password was withheld from the finding. Give it again with --database.");
        }
        return new Backends(
                databases,
                overlay(saved.upstreams(), given.upstreams(), "--upstream"),
                Math.max(saved.replicas(), given.replicas()));
    }

    /** A scenario knows its users by number, so those of the same name keep their places. */
    private static Users completed(Users saved, Users given) {
        if (given.identities().size() < saved.identities().size()) {
            throw new SetupException(
                    "the credentials of " + String.join(" and ", saved.names())
                            + " were withheld from the finding. Give them again, with the options of its run or with --settings.");
        }
        return new Users(
                given.identities().stream()
                        .sorted(Comparator.comparingInt(
                                user -> Math.floorMod(saved.names().indexOf(user.name()), Integer.MAX_VALUE)))
                        .toList(),
                given.allowRemote());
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
