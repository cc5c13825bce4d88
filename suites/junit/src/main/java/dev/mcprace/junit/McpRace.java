package dev.mcprace.junit;

import dev.mcprace.backend.Databases;
import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.Baseline;
import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.check.Severity;
import dev.mcprace.config.CasesFile;
import dev.mcprace.config.RecordedCases;
import dev.mcprace.config.YamlDocument;
import dev.mcprace.linearizability.Model;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Hints;
import dev.mcprace.model.ModelMapping;
import dev.mcprace.report.BaselineFile;
import dev.mcprace.report.ModelFile;
import dev.mcprace.report.ReportFolder;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.TerminalReport;
import dev.mcprace.run.Timeouts;
import dev.mcprace.target.RealWorld;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Container;
import dev.mcprace.world.Identity;
import dev.mcprace.world.OAuth;
import dev.mcprace.world.Setup;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.Users;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Races an MCP server from a test. Each method stands for the option of {@code mcprace run}, or the key of {@code mcprace.yaml}, with its name.
 *
 * <pre>{@code
 * McpRace.create().command("java", "-jar", "notes.jar", "{dir}").allowWrites().run().assertPassed();
 * }</pre>
 */
public final class McpRace {
    private final Map<String, String> env = new LinkedHashMap<>();
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final Set<String> suites = new LinkedHashSet<>();
    private final Set<String> tools = new LinkedHashSet<>();
    private final Set<String> skippedTools = new LinkedHashSet<>();
    private final Set<String> allowedTools = new LinkedHashSet<>();
    private final List<String> severities = new ArrayList<>();
    private final List<String> masks = new ArrayList<>();
    private final List<String> busy = new ArrayList<>();
    private final List<String> failed = new ArrayList<>();
    private List<String> command = List.of();
    private @Nullable String url;
    private @Nullable Container container;
    private @Nullable ModelMapping model;
    private @Nullable Path out;
    private @Nullable String reset;
    private final List<String> databases = new ArrayList<>();
    private final List<String> databaseImages = new ArrayList<>();
    private @Nullable String migrate;
    private int replicas = 1;
    private final List<Supplier<YamlDocument>> cases = new ArrayList<>();
    private final List<Path> sessions = new ArrayList<>();
    private final Map<String, String> upstreams = new LinkedHashMap<>();
    private final List<Identity> identities = new ArrayList<>();
    private final Map<String, Boolean> perSession = new TreeMap<>();
    private Baseline baseline = Baseline.EMPTY;
    private @Nullable Duration time;
    private Duration timeout = Duration.ofSeconds(10);
    private long seed = Long.getLong("mcprace.seed", ThreadLocalRandom.current().nextInt(1, 1_000_000));
    private boolean allowWrites;
    private boolean allowRealState;
    private boolean allowRemote;
    private boolean failFast;
    private boolean noHooks;
    private boolean sandbox;
    private Consumer<Report> listener = report -> {};

    private McpRace() {}

    public static McpRace create() {
        return new McpRace();
    }

    /** The server to launch. {@code {dir}} is a fresh folder, and {@code {port}} a free port. */
    public McpRace command(String... words) {
        command = List.of(words);
        return this;
    }

    /** Launches a class of this test's class path in a JVM of its own. */
    public McpRace mainClass(Class<?> main, String... arguments) {
        command = Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                main.getName()),
                        Stream.of(arguments))
                .toList();
        return this;
    }

    public McpRace url(String endpoint) {
        url = endpoint;
        return this;
    }

    /** A container that speaks stdio. Needs mcprace-container. */
    public McpRace image(String name) {
        container = new Container(name, null, null, null);
        return this;
    }

    /** A container that speaks HTTP on this port. Needs mcprace-container. */
    public McpRace image(String name, int port) {
        container = new Container(name, null, port, null);
        return this;
    }

    public McpRace env(String name, String value) {
        env.put(name, value);
        return this;
    }

    public McpRace header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    /** {@code postgres}, {@code mysql} or {@code redis}, or the URL of a template. The server gets it as {@code {database}}. Needs mcprace-KIND. */
    public McpRace database(String source) {
        databases.add(source);
        return this;
    }

    /** Needs mcprace-KIND and mcprace-container. */
    public McpRace databaseImage(String image) {
        databaseImages.add(image);
        return this;
    }

    public McpRace migrate(String shellCommand) {
        migrate = shellCommand;
        return this;
    }

    /** The server gets a relay to this test double as {@code {upstream:NAME}}. An OpenAPI file in place of a URL needs mcprace-openapi. */
    public McpRace upstream(String name, String endpoint) {
        upstreams.put(name, endpoint);
        return this;
    }

    public McpRace replicas(int count) {
        replicas = count;
        return this;
    }

    public McpRace identity(String name, String bearerToken) {
        identities.add(Identity.bearing(name, bearerToken));
        return this;
    }

    public McpRace identity(String name, Map<String, String> itsHeaders) {
        identities.add(new Identity(name, Map.copyOf(itsHeaders), null, null));
        return this;
    }

    /** A user whose bearer token that command prints. */
    public McpRace tokenCommand(String name, String shellCommand) {
        identities.add(new Identity(name, Map.of(), shellCommand, null));
        return this;
    }

    /** A user who logs in by OAuth's client credentials. */
    public McpRace oauth(String name, String clientId, String clientSecret) {
        return oauth(name, new OAuth(OAuth.Flow.CLIENT_CREDENTIALS, clientId, clientSecret, null, null));
    }

    /** The same, with the URL of the one authorization server that may get the secret. A remote one must be named so. */
    public McpRace oauth(String name, String clientId, String clientSecret, String issuer) {
        return oauth(name, new OAuth(OAuth.Flow.CLIENT_CREDENTIALS, clientId, clientSecret, null, issuer));
    }

    private McpRace oauth(String name, OAuth login) {
        identities.add(new Identity(name, Map.of(), null, login));
        return this;
    }

    public McpRace sessionSettings(String... toolNames) {
        Stream.of(toolNames).forEach(tool -> perSession.put(tool, true));
        return this;
    }

    public McpRace sharedSettings(String... toolNames) {
        Stream.of(toolNames).forEach(tool -> perSession.put(tool, false));
        return this;
    }

    /** The keys {@code examples}, {@code scenarios} and {@code invariants}, as they stand in {@code mcprace.yaml}. */
    public McpRace cases(String yaml) {
        cases.add(() -> new YamlDocument("cases", yaml));
        return this;
    }

    /** The same from a file, such as the one that comes with a finding. */
    public McpRace cases(Path file) {
        cases.add(() -> new YamlDocument(file));
        return this;
    }

    /** A recording of {@code mcprace record}. */
    public McpRace session(Path file) {
        sessions.add(file);
        return this;
    }

    public McpRace allowWrites() {
        allowWrites = true;
        return this;
    }

    public McpRace allowRealState() {
        allowRealState = true;
        return this;
    }

    public McpRace allowRemote() {
        allowRemote = true;
        return this;
    }

    public McpRace suites(String... names) {
        suites.addAll(List.of(names));
        return this;
    }

    public McpRace tools(String... names) {
        tools.addAll(List.of(names));
        return this;
    }

    /** Also calls these, though they look unsafe. A name may hold {@code *} and {@code ?}. */
    public McpRace allowTools(String... names) {
        allowedTools.addAll(List.of(names));
        return this;
    }

    public McpRace skipTools(String... names) {
        skippedTools.addAll(List.of(names));
        return this;
    }

    /** Without it, a run ends when its duties are done, and at most after five minutes. */
    public McpRace time(Duration budget) {
        time = budget;
        return this;
    }

    public McpRace timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Without it, the system property {@code mcprace.seed}, or else a random one. */
    public McpRace seed(long value) {
        seed = value;
        return this;
    }

    /** Leaves a launched server's runtime alone. */
    public McpRace noHooks() {
        noHooks = true;
        return this;
    }

    /** Gives the server no network, and lets it change nothing but {@code {dir}}. No tool is then withheld. */
    public McpRace sandbox() {
        sandbox = true;
        return this;
    }

    public McpRace failFast() {
        failFast = true;
        return this;
    }

    /** The level is {@code error}, {@code warning} or {@code off}. */
    public McpRace severity(String rule, String level) {
        severities.add(rule + "=" + level);
        return this;
    }

    public McpRace baseline(Path file) {
        baseline = BaselineFile.read(file);
        return this;
    }

    /** Without it, no report is written. */
    public McpRace out(Path folder) {
        out = folder;
        return this;
    }

    /** A shell command that empties a running server's state, which serial orders and a model need. */
    public McpRace reset(String shellCommand) {
        reset = shellCommand;
        return this;
    }

    /** Field names, or regular expressions for text, to leave out of comparisons. */
    public McpRace masks(String... patterns) {
        return adding(masks, patterns);
    }

    /** Regular expressions for a refusal that is normal and has no effect. */
    public McpRace busy(String... patterns) {
        return adding(busy, patterns);
    }

    /** Regular expressions for a failure that is sent as a success. */
    public McpRace failed(String... patterns) {
        return adding(failed, patterns);
    }

    /** A mistake in a pattern is thrown here, at the line that has it. */
    private McpRace adding(List<String> to, String... patterns) {
        Stream.of(patterns).map(Pattern::compile).map(Pattern::pattern).forEach(to::add);
        return this;
    }

    /** Also checks long histories of these operations against the model. */
    public McpRace model(Model<?> own, ToolOperation... operations) {
        Map<String, ModelMapping.Mapped> mapped = new LinkedHashMap<>();
        Stream.of(operations).forEach(operation -> mapped.put(operation.name(), operation.mapped()));
        model = new ModelMapping(own.getClass().getName().replaceAll(".*[.$](?=\\D)", ""), mapped, own);
        return this;
    }

    McpRace reportingTo(Consumer<Report> consumer) {
        listener = consumer;
        return this;
    }

    /** Throws {@link IllegalStateException} if the server could not be tested at all. */
    public Report run() {
        TargetSpec target = new TargetSpec(command, url, env, headers, null)
                .in(container)
                .with(new Setup(null, List.of(), reset))
                .with(new Users(identities, allowRemote));
        Secrets secrets = new Secrets(target);
        try {
            target = target.with(new Backends(Databases.of(databases, databaseImages, migrate), upstreams, replicas))
                    .hiding(cases.stream()
                            .flatMap(document ->
                                    CasesFile.secretsOf(document.get().root()).stream())
                            .toList())
                    .hiding(RecordedCases.secretsOf(sessions));
            target = sandbox ? target.inSandbox() : target;
            secrets = new Secrets(target);
            target.validate(allowRemote);
            if (out != null) {
                new ReportFolder(out, secrets).requireWritable();
            }
            Hints hints = new Hints(masks, List.of(), busy, failed, 0, false, Map.of(), model, perSession);
            CampaignResult result = Campaign.run(
                    RealWorld.INSTANCE,
                    new Settings(
                            noHooks ? target.withoutHooks() : target,
                            new Policy(
                                    allowWrites, allowRealState, tools, skippedTools, allowedTools, Set.of(), Set.of()),
                            time,
                            seed,
                            suites,
                            null,
                            new Timeouts(timeout, Duration.ofSeconds(30)),
                            Grading.of(Severity.ERROR, severities, baseline),
                            failFast,
                            new StateOptions(hints, null, List.of(), RecordedCases.addedTo(this::readCases, sessions))),
                    new Progress() {},
                    ModelFile.read(out, secrets.byName()));
            List<Path> files = out == null ? List.of() : new ReportFolder(out, secrets).write(result);
            if (result.interrupted()) {
                Thread.currentThread().interrupt();
            }
            Report report = new Report(result, TerminalReport.render(result, files, secrets));
            listener.accept(report);
            return report;
        } catch (SetupException e) {
            throw couldNotRun(e, secrets);
        }
    }

    private Cases readCases(Catalog catalog, Settings settings) {
        return cases.stream()
                .map(document -> {
                    YamlDocument.Value root = document.get().root();
                    root.entries(Stream.concat(CasesFile.KEYS.stream(), Stream.of("formatVersion"))
                            .toList());
                    return new CasesFile(root, catalog, settings).read();
                })
                .reduce(Cases.NONE, Cases::plus);
    }

    /** Without its cause, whose message is not scrubbed. */
    private static IllegalStateException couldNotRun(SetupException problem, Secrets secrets) {
        return new IllegalStateException("mcprace: " + secrets.scrub(String.valueOf(problem.getMessage())));
    }
}
