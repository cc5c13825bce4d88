package dev.mcprace.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.report.Stored;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The {@code ${...}} of clients' configurations. What comes from the environment or an input counts as a secret. */
final class Variables {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^{}]*?)(?::-((?:[^{}]|\\{\\w+})*))?}");
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?m)^\\s*(?:export +)?([\\w.]+) *= *(?:\"(.*)\"|'(.*)'|(.*?))(?: +#.*)? *\\r?$");

    private final Path workspace;
    private final Map<String, String> environment;
    private final JsonNode inputs;
    private final List<String> secrets = new ArrayList<>();

    Variables(Path file, Map<String, String> environment, JsonNode inputs) {
        Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        this.workspace =
                folder.endsWith(".vscode") || folder.endsWith(".cursor") ? requireNonNull(folder.getParent()) : folder;
        this.environment = environment;
        this.inputs = inputs;
    }

    String expand(String text) {
        return REFERENCE
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(valueOf(match.group(1), match.group(2))));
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
            case "workspaceFolder", "workspaceRoot" -> workspace.toString();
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
                .forEach(line -> values.put(
                        line.group(1),
                        IntStream.of(2, 3, 4)
                                .mapToObj(line::group)
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElse("")));
        return values;
    }

    List<String> secrets() {
        return secrets;
    }
}
