package dev.mcprace.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.report.Stored;
import dev.mcprace.world.TargetSpec;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code ${...}} of clients' configurations. What comes from the environment or an input counts as a secret. */
final class Variables {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^{}]*?)(?::-((?:[^{}]|\\{\\w+})*))?}");
    /** Gemini also takes $NAME. */
    private static final Pattern BARE_TOO = Pattern.compile(REFERENCE.pattern() + "|\\$([A-Za-z_]\\w*)");

    /** A line of an envFile, as VS Code reads it: a # starts a comment anywhere outside quotes. */
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?m)^\\h*(?:export +)?([\\w.-]+)\\h*[=:]\\h*((?:([\"'`])(?:.*?(?<!\\\\)\\3|.*)|[^#\\r\\n\"'`]++)*+)");

    private static final Pattern QUOTED = Pattern.compile("([\"'`])(.*)\\1");

    private final Path workspace;
    private final boolean ofProject;
    private final boolean gemini;
    private final Map<String, String> environment;
    private final JsonNode inputs;
    private final List<String> secrets = new ArrayList<>();

    Variables(Path file, Map<String, String> environment, JsonNode root) {
        Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        boolean inEditorFolder =
                Stream.of(".vscode", ".cursor", ".gemini", ".zed", ".codex").anyMatch(folder::endsWith);
        this.workspace = inEditorFolder ? requireNonNull(folder.getParent()) : folder;
        this.ofProject = (inEditorFolder || file.toString().matches(".*(\\.mcp\\.json|\\.code-workspace)"))
                && !workspace.toString().equals(environment.getOrDefault("HOME", System.getProperty("user.home")));
        this.gemini = folder.endsWith(".gemini")
                || file.endsWith("gemini-extension.json")
                || (file.endsWith("settings.json") && root.has("mcpServers"));
        this.environment = environment;
        this.inputs = root.has("mcp") ? root.at("/mcp/inputs") : root.path("inputs");
    }

    /** The variables that are named stay as they are. */
    String expand(String text, Set<String> kept) {
        return (gemini ? BARE_TOO : REFERENCE).matcher(text).replaceAll(match -> {
            boolean bare = match.group(1) == null;
            String name = match.group(bare ? 3 : 1);
            return Matcher.quoteReplacement(
                    kept.contains(name) && match.group(2) == null
                            ? match.group()
                            : bare ? require(name) : valueOf(name, match.group(2)));
        });
    }

    /** An editor starts a project's servers in the project's folder. Null is the current one. */
    @Nullable
    String workingFolder(@Nullable String given, boolean byDefaultToo) {
        if (!ofProject
                || workspace.equals(Path.of("").toAbsolutePath())
                || (given == null ? !byDefaultToo : given.contains(TargetSpec.DIR))) {
            return given;
        }
        return workspace.resolve(Objects.toString(given, "")).normalize().toString();
    }

    private String valueOf(String name, @Nullable String fallback) {
        if (name.startsWith("input:")) {
            String id = name.substring("input:".length());
            String variable = "MCPRACE_INPUT_" + id.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
            return find(variable)
                    .or(() -> Json.elements(inputs)
                            .filter(input -> input.path("id").asText().equals(id) && input.has("default"))
                            .map(input -> input.path("default").asText())
                            .findFirst())
                    .orElseThrow(() -> new SetupException(
                            "it asks for the input '" + id + "'. Put its value in the variable " + variable + "."));
        }
        String variable = name.replaceFirst("^env:", "");
        return switch (name) {
            case "workspaceFolder", "workspaceRoot", "extensionPath" -> workspace.toString();
            case "workspaceFolderBasename" -> String.valueOf(workspace.getFileName());
            case "userHome" -> environment.getOrDefault("HOME", System.getProperty("user.home"));
            case "pathSeparator", "/" -> File.separator;
            default ->
                fallback == null
                        ? require(variable)
                        : find(variable).filter(value -> !value.isEmpty()).orElse(fallback);
        };
    }

    Optional<String> find(String variable) {
        Optional<String> value = Optional.ofNullable(environment.get(variable));
        value.filter(text -> !new File(text).exists()).ifPresent(secrets::add);
        return value;
    }

    String require(String variable) {
        return find(variable)
                .orElseThrow(() -> new SetupException("it needs the variable " + variable + ", which is not set"));
    }

    Map<String, String> fromFile(String name) {
        Map<String, String> values = new LinkedHashMap<>();
        ASSIGNMENT
                .matcher(Stored.text(workspace.resolve(name)))
                .results()
                .forEach(
                        line -> values.put(line.group(1), unquoted(line.group(2).strip())));
        return values;
    }

    private static String unquoted(String value) {
        Matcher quoted = QUOTED.matcher(value);
        return !quoted.matches()
                ? value
                : quoted.group(1).equals("\"")
                        ? quoted.group(2).replace("\\n", "\n").replace("\\r", "\r")
                        : quoted.group(2);
    }

    List<String> secrets() {
        return secrets;
    }
}
