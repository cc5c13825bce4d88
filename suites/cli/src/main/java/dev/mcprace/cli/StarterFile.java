package dev.mcprace.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.campaign.Settings;
import dev.mcprace.catalog.Policy;
import dev.mcprace.learn.Obstacles;
import dev.mcprace.model.Endpoint;
import dev.mcprace.report.Lines;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.Stored;
import dev.mcprace.world.Backends;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of a first {@code mcprace.yaml}. Values are written as JSON, which YAML reads, and secrets only by name. */
final class StarterFile {
    private final StringBuilder text = new StringBuilder();
    private final Secrets secrets;

    private StarterFile(Secrets secrets) {
        this.secrets = secrets;
    }

    static String render(
            TargetOptions given,
            Map<String, Object> options,
            List<String> command,
            Settings settings,
            Endpoint endpoint,
            Secrets secrets) {
        StarterFile file = new StarterFile(secrets);
        file.line("# yaml-language-server: $schema=" + SettingsSchema.FILE)
                .line("# For " + endpoint.catalog().serverName() + ". Any option of 'mcprace run' can stand here.")
                .line("formatVersion: " + Stored.CONFIGURATION_VERSION)
                .line("");
        file.target(given, command);
        file.backends(given.behind, settings.target());
        file.identities(given.who, settings.target());
        options.forEach(file::key);
        file.tools(settings, endpoint);
        return file.line("")
                .line("# Calls that only you know, races to run every time, and rules that must hold:")
                .line("# examples: [{tool: NAME, arguments: {}}]")
                .line("# scenarios: {NAME: {together: [{tool: NAME}, {tool: NAME}]}}")
                .line("# invariants: {NAME: {read: TOOL, holds: '.total >= 0'}}")
                .line("")
                .suggest("# time: 10m")
                .suggest("# fail-on: warning")
                .suggest("# baseline: mcprace-baseline.json")
                .suggest("# severity: {liveness/slow-ping: \"off\"}")
                .text
                .toString();
    }

    /** Unless that key is there already. */
    private StarterFile suggest(String line) {
        return text.indexOf("\n" + line.replaceFirst("(# )?([\\w-]+:).*", "$2")) < 0 ? line(line) : this;
    }

    private StarterFile line(String line) {
        text.append(Lines.inert(secrets.scrub(line))).append('\n');
        return this;
    }

    private void key(String name, @Nullable Object value) {
        if (value != null && !(value instanceof Collection<?> items && items.isEmpty())) {
            String line = name + ": " + Json.tree(value instanceof Path path ? path.toString() : value);
            line(
                    secrets.scrub(line).equals(line)
                            ? line
                            : "# This holds a secret, so give it on the command line: " + line);
        }
    }

    private void target(TargetOptions given, List<String> command) {
        key("command", command);
        key("url", given.url);
        key("image", given.image);
        key("dockerfile", given.dockerfile);
        key("port", given.port);
        key("network", given.network);
        key("config", given.config);
        key("server", given.server);
        key("cwd", given.cwd);
        key("sandbox", given.sandbox ? true : null);
        key("allow-remote", given.allowRemote ? true : null);
        List<String> env = given.env.stream()
                .map(entry -> Secrets.isTemplate(entry) ? entry : entry.replaceFirst("(?s)=.*", ""))
                .toList();
        if (env.stream().anyMatch(entry -> !entry.contains("="))) {
            line("# A name alone passes on your own variable of that name.");
        }
        key("env", env);
        key(
                "header-env",
                Stream.concat(
                                given.headerVariables.stream(),
                                given.headers.stream()
                                        .map(header -> header.replaceFirst("(?s):.*", "")
                                                .strip())
                                        .map(name -> name + "=" + ReplayOptions.variableFor(name)))
                        .toList());
    }

    private void backends(BackendOptions given, TargetSpec target) {
        List<String> databases = given.databases.stream()
                .map(source -> Secrets.withoutPassword(source).replace(":" + Secrets.WITHHELD, ""))
                .toList();
        if (!databases.equals(given.databases)) {
            line("# The password comes from the variable PGPASSWORD, MYSQL_PWD or REDISCLI_AUTH.");
        }
        key("database", databases.size() == 1 ? databases.get(0) : databases);
        key("database-image", given.images);
        key("migrate", given.migrate);
        key("upstream", given.upstreams);
        key("replicas", given.replicas > 1 ? given.replicas : null);
        if (target.launched() && target.backends().equals(Backends.NONE) && !target.hasFolder()) {
            line("# If its state is in PostgreSQL, MySQL or Redis, add \"DATABASE_URL={database}\" to env, and:")
                    .line("# database: postgres")
                    .line("# If it calls an API, add \"API_URL={upstream:api}\" to env, and name your test double:")
                    .line("# upstream: {api: \"http://127.0.0.1:4010\"}");
        }
    }

    private void identities(IdentityOptions given, TargetSpec target) {
        key("identity", given.named);
        key("token-command", given.tokenCommand);
        key("oauth", given.flow);
        key("oauth-client-id", given.clientId);
        key("oauth-secret-env", given.secretVariable);
        key("oauth-scope", given.scope);
        key("oauth-issuer", given.issuer);
        if (target.url() != null && target.users().identities().isEmpty()) {
            line("# If it has several users, name the variables that hold two users' tokens:")
                    .line("# identity: {alice: ALICE_TOKEN, bob: BOB_TOKEN}");
        }
    }

    private void tools(Settings settings, Endpoint endpoint) {
        Policy writing = new Policy(
                        true,
                        false,
                        settings.policy().only(),
                        settings.policy().skipped(),
                        settings.policy().allowed(),
                        Set.of(),
                        Set.of())
                .filtered(settings.policy().filter());
        line("").line("# The server's tools:");
        endpoint.catalog()
                .tools()
                .forEach(tool -> line("#   " + tool.name() + ": "
                        + Obstacles.of(tool, endpoint, writing)
                                .map(why -> "skipped, " + why)
                                .orElse(writing.writes(tool) ? "may write" : "read-only")));
        suggest("# skip-tool: []").line("# reads: []    # tools that only read, but are not marked so");
        if (endpoint.catalog().tools().stream().anyMatch(writing::writes)) {
            line("").line("# Most races are between writes. They need state that can be thrown away:")
                    .line(
                            !settings.target().backends().databases().isEmpty()
                                    ? "# each server gets a copy of the database."
                                    : "# put {dir}, a fresh folder, where the server is told its data folder.")
                    .suggest((settings.target().throwaway() || settings.target().lastsUpstream() ? "" : "# ")
                            + "allow-writes: true");
        }
        Json.leaves(Json.tree(endpoint.catalog().tools().stream()
                        .map(tool -> tool.inputSchema().path("required"))
                        .toList()))
                .values()
                .stream()
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .findFirst()
                .ifPresent(field -> line("").line("# If a tool refuses made-up arguments, give it some:")
                        .line("# values: {" + Json.tree(field) + ": [one, another]}"));
    }
}
