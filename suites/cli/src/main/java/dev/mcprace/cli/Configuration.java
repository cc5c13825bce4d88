package dev.mcprace.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.Settings;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.config.CasesFile;
import dev.mcprace.config.YamlDocument;
import dev.mcprace.config.YamlDocument.Value;
import dev.mcprace.history.Exchange;
import dev.mcprace.linearizability.Model;
import dev.mcprace.linearizability.Models;
import dev.mcprace.linearizability.Operation;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Hints;
import dev.mcprace.model.ModelMapping;
import dev.mcprace.report.Stored;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.Identity;
import dev.mcprace.world.Secret;
import dev.mcprace.world.Setup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** {@code mcprace.yaml}: any option by its long name, and what only a file can say. All of it is optional. */
final class Configuration {
    static final Path DEFAULT_FILE = Path.of("mcprace.yaml");

    /** The options that may be written as a mapping. */
    static final String MAPPINGS = "env|header.*|severity|limit|upstream|identity";

    /** Those whose values from the file and from the command line are both used. */
    private static final String JOINED = "env|severity|limit|skip-tool|allow-tool";

    static final List<String> OWN_KEYS = List.of(
            "formatVersion",
            "command",
            "start-folder",
            "setup",
            "reset",
            "values",
            "reads",
            "writes",
            "masks",
            "unordered",
            "busy",
            "failed",
            "settle",
            "shared-folder",
            "model",
            "operations",
            "examples",
            "scenarios",
            "invariants",
            "identities",
            "session-settings",
            "shared-settings");

    final Path file;
    private final Value root;

    Configuration(Path file) {
        this.file = file;
        this.root = new YamlDocument(file).root();
        Stored.requireVersion(root.get("formatVersion").json.asInt(1), Stored.CONFIGURATION_VERSION, file);
    }

    /** Sets the options that the command line left alone. Variables, headers and skipped tools from both are kept, the command line's last. */
    void applyTo(CommandLine commandLine, Set<String> overridden, Object... mixins) {
        List<String> known = new ArrayList<>(OWN_KEYS);
        Stream.of(mixins)
                .forEach(mixin -> new CommandLine(mixin)
                        .getCommandSpec()
                        .options()
                        .forEach(option -> known.add(option.longestName().substring(2))));
        root.entries(known).forEach((key, value) -> {
            for (Object mixin : mixins) {
                CommandLine parser =
                        Converters.registeredOn(new CommandLine(mixin)).setExpandAtFiles(false);
                CommandLine.Model.OptionSpec option = parser.getCommandSpec().findOption("--" + key);
                List<String> given = option == null || key.startsWith("header")
                        ? List.of()
                        : Optional.ofNullable(commandLine.getParseResult().matchedOption("--" + key))
                                .map(matched -> matched.originalStringValues())
                                .orElse(List.of());
                if (option != null
                        && value.present()
                        && !overridden.contains(key)
                        && (given.isEmpty() || key.matches(JOINED))) {
                    try {
                        parser.parseArgs(Stream.concat(words(key, value, option).stream(), given.stream())
                                .map(word -> "--" + key + "=" + word)
                                .toArray(String[]::new));
                    } catch (CommandLine.ParameterException e) {
                        throw value.problem(String.valueOf(e.getMessage()).replace("option '--", "'"));
                    }
                }
            }
        });
    }

    private static List<String> words(String key, Value value, CommandLine.Model.OptionSpec option) {
        if (option.type() == boolean.class) {
            return List.of(Boolean.toString(value.flag()));
        }
        return option.isMultiValue() ? assignments(key, value) : List.of(value.text());
    }

    private static List<String> assignments(String key, Value value) {
        if (value.json.isObject() && key.matches(MAPPINGS)) {
            return value.entries(List.of()).entrySet().stream()
                    .map(entry -> entry.getKey()
                            + (entry.getValue().present()
                                    ? (key.equals("header") ? ": " : "=")
                                            + entry.getValue().text()
                                    : ""))
                    .toList();
        }
        return value.texts();
    }

    boolean has(String key) {
        return root.get(key).present();
    }

    List<String> command() {
        Value command = root.get("command");
        if (command.json.isTextual() && command.text().contains(" ")) {
            throw command.problem("'command' must be a list of words, as in [node, server.js]");
        }
        return command.texts();
    }

    Set<String> tools(String key) {
        return new LinkedHashSet<>(root.get(key).texts());
    }

    Setup setup() {
        Value folder = root.get("start-folder");
        Path start = folder.present()
                ? file.toAbsolutePath().resolveSibling(folder.text()).normalize()
                : null;
        if (start != null && !Files.isDirectory(start)) {
            throw folder.problem(start + " is not a folder");
        }
        List<ObjectNode> calls = root.get("setup").items().stream()
                .map(call -> {
                    call.entries(List.of("tool", "arguments"));
                    return Json.object(
                            "name",
                            call.get("tool").text(),
                            "arguments",
                            call.get("arguments").object());
                })
                .toList();
        return new Setup(
                start == null ? null : start.toString(),
                calls,
                root.get("reset").present() ? root.get("reset").text() : null);
    }

    List<Secret> secrets() {
        return CasesFile.secretsOf(root);
    }

    Cases cases(Catalog catalog, Settings settings) {
        return new CasesFile(root, catalog, settings).read();
    }

    List<String> invariantTexts() {
        return root.get("invariants").entries(List.of()).values().stream()
                .flatMap(entry ->
                        Stream.of("sql", "command").map(key -> entry.get(key).textOr("")))
                .toList();
    }

    List<Identity> identities() {
        List<Identity> all = new ArrayList<>();
        root.get("identities").entries(List.of()).forEach((name, user) -> {
            user.entries(List.of(
                    "token-env",
                    "header",
                    "header-env",
                    "token-command",
                    "oauth",
                    "oauth-client-id",
                    "oauth-secret-env",
                    "oauth-scope",
                    "oauth-issuer"));
            try {
                Map<String, String> headers = Assignments.headers(
                        Stream.concat(
                                        assignments("header", user.get("header")).stream(),
                                        user.get("token-env").texts().stream()
                                                .flatMap(variable -> Identity.bearing(
                                                                name, Assignments.variable(variable, "token-env"))
                                                        .secrets())
                                                .map(value -> Identity.AUTHORIZATION + ": " + value))
                                .toList(),
                        assignments("header-env", user.get("header-env")));
                all.add(new Identity(
                        name,
                        headers,
                        user.get("token-command").textOrNull(),
                        IdentityOptions.oauth(
                                user.get("oauth").textOrNull(),
                                user.get("oauth-client-id").textOrNull(),
                                user.get("oauth-secret-env").textOrNull(),
                                user.get("oauth-scope").textOrNull(),
                                user.get("oauth-issuer").textOrNull())));
            } catch (SetupException e) {
                throw String.valueOf(e.getMessage()).startsWith(file + ":")
                        ? e
                        : user.problem(String.valueOf(e.getMessage()));
            }
        });
        return all;
    }

    private @Nullable Map<String, Boolean> perSession() {
        Map<String, Boolean> declared = new TreeMap<>();
        tools("shared-settings").forEach(tool -> declared.put(tool, false));
        for (Value tool : root.get("session-settings").items()) {
            if (Boolean.FALSE.equals(declared.put(tool.text(), true))) {
                throw tool.problem("'" + tool.text() + "' is under 'shared-settings' too");
            }
        }
        return declared.isEmpty() ? null : declared;
    }

    Hints hints() {
        Map<String, List<JsonNode>> values = new LinkedHashMap<>();
        root.get("values")
                .entries(List.of())
                .forEach((field, pool) -> values.put(
                        field, pool.items().stream().map(item -> item.json).toList()));
        Value settle = root.get("settle");
        try {
            return new Hints(
                    patterns("masks"),
                    root.get("unordered").json.asText().matches("true|(?i:yes|on)")
                            ? List.of("*")
                            : root.get("unordered").texts(),
                    patterns("busy"),
                    patterns("failed"),
                    settle.textOr("0").matches("0+(ms|s)?")
                            ? 0
                            : Converters.duration(settle.text()).toMillis(),
                    root.get("shared-folder").flag(),
                    values,
                    model(),
                    perSession());
        } catch (CommandLine.TypeConversionException e) {
            throw settle.problem(String.valueOf(e.getMessage()));
        }
    }

    private List<String> patterns(String key) {
        return root.get(key).items().stream()
                .map(item -> {
                    try {
                        return Pattern.compile(item.text()).pattern();
                    } catch (PatternSyntaxException e) {
                        throw item.problem("not a regular expression: " + e.getDescription());
                    }
                })
                .toList();
    }

    private @Nullable ModelMapping model() {
        Value section = root.get("model");
        if (section.entries(List.of("name", "operations")).isEmpty()) {
            return null;
        }
        String name = section.get("name").text();
        Model<?> model = Models.named(name)
                .orElseThrow(() -> section.get("name")
                        .problem("there is no model '" + name + "'." + Text.suggestion(name, Models.names())));
        Map<String, ModelMapping.Mapped> operations = new LinkedHashMap<>();
        section.get("operations").entries(List.of()).forEach((operation, mapped) -> {
            mapped.entries(List.of("tool", "key", "value", "expected", "result", "arguments"));
            try {
                model.validate(new Operation(
                        operation, Operation.NIL, operation.equals("cas") ? List.of(0L, 0L) : 0L, Operation.NIL, 0, 0));
            } catch (IllegalArgumentException e) {
                throw mapped.problem(String.valueOf(e.getMessage()));
            }
            String result = mapped.get("result").textOr("");
            operations.put(
                    operation,
                    new ModelMapping.Mapped(
                            mapped.get("tool").text(),
                            mapped.get("key").textOr(""),
                            mapped.get("value").textOr(""),
                            mapped.get("expected").textOr(""),
                            result.isEmpty() || result.startsWith("/") ? result : "/" + result,
                            mapped.get("arguments").object()));
        });
        if (operations.isEmpty()) {
            throw section.problem("'model' needs 'operations'");
        }
        return new ModelMapping(name, operations);
    }

    List<CallTemplate> operations() {
        Map<String, CallTemplate> drafts = new LinkedHashMap<>();
        root.get("operations").entries(List.of()).forEach((name, operation) -> {
            operation.entries(List.of("http", "body", "command", "reads", "after"));
            if (operation.get("http").present() == operation.get("command").present()) {
                throw operation.problem("an operation needs either 'http' or 'command'");
            }
            ObjectNode params = Json.object(
                    "name",
                    name,
                    "arguments",
                    operation.json.toString().contains("{marker}")
                            ? Json.object("key", Markers.next(new Random(1)))
                            : Json.object());
            if (operation.get("command").present()) {
                params.put("command", operation.get("command").text());
            } else {
                Matcher request = Pattern.compile("([A-Z]+) +(https?://\\S+)")
                        .matcher(operation.get("http").text());
                if (!request.matches()) {
                    throw operation
                            .get("http")
                            .problem("'http' must be a method and a URL, as in POST http://127.0.0.1:{port}/servers");
                }
                JsonNode body = operation.get("body").json;
                params.put("method", request.group(1))
                        .put("url", request.group(2))
                        .put("body", body.isContainerNode() ? body.toString() : body.asText(""));
            }
            Value after = operation.get("after");
            if (after.present() && !drafts.containsKey(after.text())) {
                throw after.problem("no operation '" + after.text() + "' stands above this one."
                        + Text.suggestion(after.text(), drafts.keySet()));
            }
            drafts.put(
                    name,
                    CallTemplate.draft(
                            Exchange.OPERATION,
                            params,
                            after.present()
                                    ? Map.of(
                                            "/arguments/key",
                                            new CallTemplate.Source(
                                                    requireNonNull(drafts.get(after.text())), false, "/arguments/key"))
                                    : Map.of(),
                            !operation.get("reads").flag()));
        });
        return List.copyOf(drafts.values());
    }
}
