package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.catalog.ToolFilter;
import dev.mcprace.world.Container;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.Users;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what to test. */
final class TargetOptions {

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The server's HTTP endpoint. With a command, mcprace launches it; {port} is a free port.")
    @Nullable
    String url;

    @Option(
            names = "--env",
            paramLabel = "NAME[=VALUE]",
            description =
                    "A variable for the server; without a value, ours is passed on. {dir} is a fresh scratch folder.")
    List<String> env = new ArrayList<>();

    @Option(names = "--cwd", paramLabel = "DIR", description = "The server's working folder.")
    @Nullable
    String cwd;

    @Option(names = "--header", paramLabel = "'NAME: VALUE'", description = "An HTTP header for every request.")
    List<String> headers = new ArrayList<>();

    @Option(
            names = "--header-env",
            paramLabel = "NAME=VARIABLE",
            description = "An HTTP header whose value is in a variable.")
    List<String> headerVariables = new ArrayList<>();

    @Mixin
    RouteOptions route = new RouteOptions();

    @Option(names = "--allow-remote", description = "Allow a host that is not loopback.")
    boolean allowRemote;

    @Option(
            names = "--image",
            paramLabel = "NAME",
            description = "Run the server in a container of this image. Words after -- are its arguments.")
    @Nullable
    String image;

    @Option(
            names = "--dockerfile",
            paramLabel = "PATH",
            description = "Build this first, with its folder as the context.")
    @Nullable
    Path dockerfile;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The container's HTTP port. Without it, the container speaks stdio.")
    @Nullable
    Integer port;

    @Option(
            names = "--network",
            paramLabel = "NAME",
            description = "The container's network (default: none for stdio, bridge for HTTP).")
    @Nullable
    String network;

    @Option(
            names = "--sandbox",
            description = "Give the server no network, and let it change nothing but {dir}. No tool is then withheld.")
    boolean sandbox;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A client's configuration: Claude, Cursor, VS Code, Codex, Gemini or Zed.")
    @Nullable
    Path config;

    @Option(names = "--server", paramLabel = "NAME", description = "The entry of --config to test.")
    @Nullable
    String server;

    @Mixin
    BackendOptions behind = new BackendOptions();

    @Mixin
    IdentityOptions who = new IdentityOptions();

    /** That of the entry of --config, once {@link #spec} has read it. */
    ToolFilter toolFilter = ToolFilter.NONE;

    private Map<String, String> commandLineHeaders = Map.of();

    /** Before a file's are read, since these win over those, while two values from one place are a mistake. */
    void setHeadersAside() {
        commandLineHeaders = Assignments.headers(headers, headerVariables);
        headers = new ArrayList<>();
        headerVariables = new ArrayList<>();
    }

    boolean named() {
        return url != null || image != null || dockerfile != null || config != null;
    }

    /** The keys of a file that a target on the command line makes void. */
    Set<String> displaced() {
        Set<String> keys = new HashSet<>(Set.of("url", "image", "dockerfile", "config"));
        keys.addAll(config == null ? Set.of("server") : Set.of());
        keys.addAll(image == null && dockerfile == null ? Set.of("port", "network") : Set.of());
        return keys;
    }

    private @Nullable Container container() {
        if (image == null && dockerfile == null) {
            if (port != null || network != null) {
                throw new SetupException("--port and --network are for a container, and need --image or --dockerfile");
            }
            return null;
        }
        if (port != null && (port < 1 || port > 65_535)) {
            throw new SetupException("--port must be from 1 to 65535");
        }
        return new Container(
                image,
                dockerfile == null
                        ? null
                        : dockerfile.toAbsolutePath().normalize().toString(),
                port,
                network);
    }

    /** What stands on the command line wins over the entry of --config. */
    TargetSpec spec(List<String> command) {
        if (config == null && server != null) {
            throw new SetupException("--server names an entry of --config FILE");
        }
        if (config != null && container() != null) {
            throw new SetupException("give either --config or a container, not both");
        }
        route.apply(allowRemote);
        TargetSpec entry = new TargetSpec(List.of(), null, Map.of(), Map.of(), null);
        if (config != null) {
            ClientConfiguration editor = new ClientConfiguration(config, System.getenv());
            entry = editor.target(server, command.isEmpty());
            toolFilter = editor.toolFilter(server);
        }
        Map<String, String> variables = new LinkedHashMap<>(entry.env());
        for (String assignment : env) {
            String[] parts = assignment.split("=", 2);
            if (parts[0].isBlank()) {
                throw new SetupException("--env needs NAME or NAME=VALUE");
            }
            variables.put(parts[0], parts.length == 2 ? parts[1] : Assignments.variable(parts[0], "--env"));
        }
        Map<String, String> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        named.putAll(entry.headers());
        named.putAll(Assignments.headers(headers, headerVariables));
        named.putAll(commandLineHeaders);
        TargetSpec target = new TargetSpec(
                        command.isEmpty() ? entry.command() : command,
                        url == null ? entry.url() : url,
                        variables,
                        named,
                        cwd == null ? entry.cwd() : cwd)
                .in(container())
                .with(behind.backends())
                .with(new Users(who.identities(), allowRemote))
                .hiding(entry.secrets());
        return sandbox ? target.inSandbox() : target;
    }
}
