package dev.mcprace.world;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.mcprace.base.SetupException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's description of a target. With a command we launch it; with a URL it speaks HTTP. {@code {dir}} and
 * {@code {port}} stand for a fresh scratch folder and a free loopback port.
 *
 * @param container if there is one, the command and the variables are the container's
 * @param secrets further values to keep out of all output
 */
public record TargetSpec(
        List<String> command,
        @Nullable String url,
        Map<String, String> env,
        Map<String, String> headers,
        @Nullable String cwd,
        Setup setup,
        @Nullable Container container,
        @JsonIgnore @Nullable List<String> secrets,
        @JsonIgnore @Nullable Boolean noHooks) {
    public static final String DIR = "{dir}";
    public static final String PORT = "{port}";

    public TargetSpec(
            List<String> command,
            @Nullable String url,
            Map<String, String> env,
            Map<String, String> headers,
            @Nullable String cwd) {
        this(command, url, env, headers, cwd, Setup.NONE, null, null, null);
    }

    public TargetSpec with(Setup other) {
        return new TargetSpec(command, url, env, headers, cwd, other, container, secrets, noHooks);
    }

    /** A container with a port is reached at /mcp unless a URL says otherwise. */
    public TargetSpec in(@Nullable Container other) {
        return new TargetSpec(
                command,
                url == null && other != null && other.port() != null ? "http://127.0.0.1:" + PORT + "/mcp" : url,
                env,
                headers,
                cwd,
                setup,
                other,
                secrets,
                noHooks);
    }

    public TargetSpec hiding(@Nullable List<String> values) {
        return new TargetSpec(command, url, env, headers, cwd, setup, container, values, noHooks);
    }

    public TargetSpec withoutHooks() {
        return new TargetSpec(command, url, env, headers, cwd, setup, container, secrets, true);
    }

    /** Whether its runtime gets our hooks. */
    public boolean hooked() {
        return launched() && noHooks == null;
    }

    public boolean launched() {
        return !command.isEmpty() || container != null;
    }

    /** Whether each instance's state goes with it. */
    public boolean throwaway() {
        return hasFolder() || container != null;
    }

    /** Whether each instance keeps its state in a folder of ours. */
    public boolean hasFolder() {
        return launched() && mentions(DIR);
    }

    /** Whether two instances can be up at once without fighting over a port. */
    public boolean runsSideBySide() {
        return launched() && (url == null || url.contains(PORT));
    }

    public boolean mentions(String placeholder) {
        return Stream.of(command.stream(), env.values().stream(), Stream.ofNullable(cwd))
                .flatMap(values -> values)
                .anyMatch(value -> value.contains(placeholder));
    }

    public TargetSpec map(UnaryOperator<String> rewrite) {
        return new TargetSpec(
                command.stream().map(rewrite).toList(),
                url == null ? null : rewrite.apply(url),
                mapValues(env, rewrite),
                mapValues(headers, rewrite),
                cwd == null ? null : rewrite.apply(cwd),
                setup,
                container,
                secrets,
                noHooks);
    }

    private static Map<String, String> mapValues(Map<String, String> values, UnaryOperator<String> rewrite) {
        Map<String, String> mapped = new LinkedHashMap<>();
        values.forEach((name, value) -> mapped.put(name, rewrite.apply(value)));
        return mapped;
    }

    /** Refuses what cannot work or is not allowed, before anything is started or contacted. */
    public void validate(boolean allowRemote) {
        if (!launched() && url == null) {
            throw new SetupException(
                    "no target. Put the server's command after --, or give --url, --image or --config.");
        }
        if (setup.folder() != null && !hasFolder()) {
            throw new SetupException("start-folder is copied into {dir}, but the server is not told of {dir}");
        }
        headers.forEach((name, value) -> {
            if (!name.matches("[!#$%&'*+.^_`|~0-9A-Za-z-]+") || !value.matches("[\\t -~]*")) {
                throw new SetupException("the header '" + name + "' has a character that HTTP does not allow");
            }
        });
        if (url == null) {
            return;
        }
        if (container != null && !(url.contains(PORT) && Hosts.isLocal(url))) {
            throw new SetupException(
                    "a container's --url must be like http://127.0.0.1:{port}/mcp, since mcprace picks the port that it is published on");
        }
        if (url.contains(PORT) && !mentions(PORT) && (container == null || container.port() == null)) {
            throw new SetupException(
                    "--url holds {port}, but nothing tells the server that port. Put {port} in its command, or add --env 'PORT={port}'.");
        }
        if (!allowRemote && !Hosts.isLocal(url)) {
            throw new SetupException(
                    Hosts.parse(url.replace(PORT, "1")).host()
                            + " is not a loopback address. mcprace sends heavy and malformed traffic; add --allow-remote if that server is yours to test.");
        }
    }
}
