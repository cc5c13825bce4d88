package dev.mcprace.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.ToolFilter;
import dev.mcprace.report.Stored;
import dev.mcprace.world.Secret;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a server's entry from the configuration of Claude, Cursor, VS Code, Codex, Gemini or Zed. */
final class ClientConfiguration {
    private static final List<String> SECTIONS = List.of(
            "/mcpServers",
            "/servers",
            "/mcp/servers",
            "/mcp.servers",
            "/mcp_servers",
            "/context_servers",
            "/settings/mcp/servers");

    private final Path file;
    private final JsonNode root;
    private final Variables variables;

    ClientConfiguration(Path file, Map<String, String> environment) {
        this.file = file;
        this.root = parse(file, Stored.text(file));
        this.variables = new Variables(file, environment, root);
    }

    private static JsonNode parse(Path file, String text) {
        boolean toml = file.toString().toLowerCase(Locale.ROOT).endsWith(".toml")
                || Pattern.compile("(?m)^\\s*\\[mcp_servers").matcher(text).find();
        ObjectMapper mapper = toml
                ? new com.fasterxml.jackson.dataformat.toml.TomlMapper()
                : JsonMapper.builder()
                        .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                        .build();
        try {
            return mapper.readTree(text);
        } catch (JsonProcessingException e) {
            // The parser's message may quote the file, and with it a secret.
            throw new SetupException(
                    file + ":" + (e.getLocation() == null ? 1 : e.getLocation().getLineNr()) + ": not valid "
                            + (toml ? "TOML: " : "JSON: ")
                            + Pattern.compile("'[^']+'")
                                    .matcher(String.valueOf(e.getOriginalMessage()))
                                    .replaceAll(
                                            quoted -> quoted.group().matches("'(.|null|true|false)'") ? "$0" : "here")
                                    .replaceAll("(?s) \\((start marker|for |bound as).*", "")
                            + Text.noBreakSpace(text),
                    e);
        }
    }

    private Map<String, JsonNode> entries() {
        Map<String, JsonNode> entries = new LinkedHashMap<>();
        // Claude Code keeps a project's servers under the project's folder.
        Stream.concat(
                        Stream.of(root.path("projects")
                                .path(Path.of("").toAbsolutePath().toString())
                                .path("mcpServers")),
                        SECTIONS.stream().map(root::at))
                .forEach(section -> section.forEachEntry(entries::putIfAbsent));
        return entries;
    }

    /** With no name, the only entry's. */
    private String name(@Nullable String wanted) {
        Map<String, JsonNode> entries = entries();
        if (entries.isEmpty()) {
            throw new SetupException(
                    file
                            + " names no server: it has no mcpServers, servers, mcp_servers or context_servers. mcprace's own file is given with --settings.");
        }
        String name = wanted == null && entries.size() == 1
                ? entries.keySet().iterator().next()
                : wanted;
        if (name == null || !entries.containsKey(name)) {
            throw new SetupException(file
                    + (name == null
                            ? " has several servers; pick one with --server."
                            : " has no server '" + name + "'." + Text.suggestion(name, entries.keySet()))
                    + " Its servers are " + String.join(", ", entries.keySet()) + ".");
        }
        return name;
    }

    /** Its own command runs where the editor would run it, and one from the command line where the user is. */
    TargetSpec target(@Nullable String wanted, boolean withItsCommand) {
        return read(wanted, entry -> {
            // Zed once kept the command, its arguments and its variables in an object of their own.
            JsonNode launch = entry.path("command");
            return target(
                    launch.has("path") ? launch.<ObjectNode>deepCopy().set("command", launch.path("path")) : entry,
                    withItsCommand);
        });
    }

    ToolFilter toolFilter(@Nullable String wanted) {
        return read(
                wanted,
                entry -> new ToolFilter(
                        tools(entry, "enabled_tools", "includeTools"),
                        Objects.requireNonNullElse(
                                tools(entry, "disabled_tools", "excludeTools", "disabledTools"), Set.of())));
    }

    private <T> T read(@Nullable String wanted, Function<JsonNode, T> reading) {
        String name = name(wanted);
        try {
            return reading.apply(requireNonNull(entries().get(name)));
        } catch (SetupException e) {
            throw new SetupException(file + ", server '" + name + "': " + e.getMessage(), e);
        }
    }

    /** Null if it has none of these lists. Gemini allows arguments in brackets after a name. */
    private static @Nullable Set<String> tools(JsonNode entry, String... keys) {
        List<String> present = Stream.of(keys).filter(entry::hasNonNull).toList();
        return present.isEmpty()
                ? null
                : present.stream()
                        .flatMap(key -> list(entry, key))
                        .map(name -> name.replaceFirst("\\(.*", ""))
                        .collect(Collectors.toSet());
    }

    private static Stream<String> list(JsonNode entry, String key) {
        if (entry.hasNonNull(key) && !entry.path(key).isArray()) {
            throw new SetupException("'" + key + "' must be a list");
        }
        return Json.elements(entry.path(key)).map(item -> scalar(item, key));
    }

    private TargetSpec target(JsonNode entry, boolean withItsCommand) {
        boolean literal = root.has("mcp_servers") || root.has("context_servers");
        UnaryOperator<String> expand = literal ? UnaryOperator.identity() : text -> variables.expand(text, Set.of());
        // A program such as mcp-remote puts its own variables into its arguments.
        Set<String> own = entry.path("env")
                .propertyStream()
                .filter(pair -> !pair.getValue().asText().matches("\\$\\{?" + Pattern.quote(pair.getKey()) + "}?"))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        Function<String, @Nullable String> field =
                key -> entry.hasNonNull(key) ? expand.apply(scalar(entry.path(key), key)) : null;
        String program = field.apply("command");
        if (program != null && program.isBlank()) {
            throw new SetupException("its command is empty");
        }
        String url = program != null
                ? null
                : Stream.of("httpUrl", "url", "serverUrl")
                        .map(field)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow(() -> new SetupException("it has neither a command nor a url"));

        Map<String, String> env = new LinkedHashMap<>();
        Optional.ofNullable(field.apply("envFile")).ifPresent(envFile -> env.putAll(variables.fromFile(envFile)));
        Json.elements(entry.path("env_vars"))
                .map(name -> name.path("name").asText(name.asText()))
                .forEach(name -> variables.find(name).ifPresent(value -> env.put(name, value)));
        env.putAll(mapping(entry, "env", expand));
        Map<String, String> headers = mapping(entry, entry.has("http_headers") ? "http_headers" : "headers", expand);
        headers.putAll(mapping(entry, "env_http_headers", variables::require));
        Optional.ofNullable(field.apply("bearer_token_env_var"))
                .ifPresent(name -> headers.put("Authorization", "Bearer " + variables.require(name)));
        List<String> command = program == null
                ? List.of()
                : Stream.concat(
                                Stream.of(program),
                                list(entry, "args").map(word -> literal ? word : variables.expand(word, own)))
                        .toList();
        return new TargetSpec(
                        command,
                        url,
                        env,
                        headers,
                        variables.workingFolder(field.apply("cwd"), program != null && withItsCommand))
                .hiding(variables.secrets().stream().map(Secret::unnamed).toList());
    }

    private static Map<String, String> mapping(JsonNode entry, String key, UnaryOperator<String> expand) {
        if (entry.hasNonNull(key) && !entry.path(key).isObject()) {
            throw new SetupException("'" + key + "' must map names to values");
        }
        Map<String, String> values = new LinkedHashMap<>();
        entry.path(key)
                .propertyStream()
                .filter(pair -> !pair.getValue().isNull())
                .forEach(pair -> values.put(pair.getKey(), expand.apply(scalar(pair.getValue(), key))));
        return values;
    }

    private static String scalar(JsonNode value, String key) {
        if (value.isContainerNode()) {
            throw new SetupException("'" + key + "' holds a list or an object where a single value belongs");
        }
        return value.asText();
    }
}
