package dev.mcprace.world;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.mcprace.base.Platform;
import dev.mcprace.base.SetupException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's description of a target. With a command we launch it; with a URL it speaks HTTP. {@code {dir}} and
 * {@code {port}} stand for a fresh scratch folder and a free loopback port.
 *
 * @param container if there is one, the command and the variables are the container's
 * @param secrets further values to keep out of all output
 * @param sandbox true if it is confined. A finding keeps that, since its calls may be safe only there
 */
public record TargetSpec(
        List<String> command,
        @Nullable String url,
        Map<String, String> env,
        Map<String, String> headers,
        @Nullable String cwd,
        Setup setup,
        @Nullable Container container,
        @Nullable Backends backends,
        @Nullable Users users,
        @JsonIgnore @Nullable List<Secret> secrets,
        @JsonIgnore @Nullable Boolean noHooks,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean sandbox) {
    public static final String DIR = "{dir}";
    public static final String PORT = "{port}";

    public TargetSpec {
        backends = Objects.requireNonNullElse(backends, Backends.NONE);
        users = Objects.requireNonNullElse(users, Users.NONE);
    }

    public TargetSpec(
            List<String> command,
            @Nullable String url,
            Map<String, String> env,
            Map<String, String> headers,
            @Nullable String cwd) {
        this(command, url, env, headers, cwd, Setup.NONE, null, null, null, null, null, null);
    }

    /** Files of earlier releases have none. */
    @Override
    public Backends backends() {
        return Objects.requireNonNullElse(backends, Backends.NONE);
    }

    @Override
    public Users users() {
        return Objects.requireNonNullElse(users, Users.NONE);
    }

    public TargetSpec with(Backends other) {
        return new TargetSpec(
                command, url, env, headers, cwd, setup, container, other, users, secrets, noHooks, sandbox);
    }

    public TargetSpec with(Users other) {
        return new TargetSpec(
                command, url, env, headers, cwd, setup, container, backends, other, secrets, noHooks, sandbox);
    }

    public TargetSpec with(Setup other) {
        return new TargetSpec(
                command, url, env, headers, cwd, other, container, backends, users, secrets, noHooks, sandbox);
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
                backends,
                users,
                secrets,
                noHooks,
                sandbox);
    }

    /** With these besides those that it has. */
    public TargetSpec hiding(@Nullable List<Secret> more) {
        List<Secret> all = Stream.concat(Stream.ofNullable(secrets), Stream.ofNullable(more))
                .flatMap(List::stream)
                .toList();
        return new TargetSpec(
                command,
                url,
                env,
                headers,
                cwd,
                setup,
                container,
                backends,
                users,
                all.isEmpty() ? null : all,
                noHooks,
                sandbox);
    }

    public TargetSpec withoutHooks() {
        return new TargetSpec(
                command, url, env, headers, cwd, setup, container, backends, users, secrets, true, sandbox);
    }

    /** With no network, and no way to change anything but its throwaway state. */
    public TargetSpec inSandbox() {
        return new TargetSpec(
                command, url, env, headers, cwd, setup, container, backends, users, secrets, noHooks, true);
    }

    public boolean sandboxed() {
        return Boolean.TRUE.equals(sandbox);
    }

    /** Whether its runtime gets our hooks. */
    public boolean hooked() {
        return launched() && noHooks == null;
    }

    public boolean launched() {
        return !command.isEmpty() || container != null;
    }

    /** Whether its state may be written at will. */
    public boolean throwaway() {
        return isolated() || setup.reset() != null;
    }

    /** Whether each instance's state goes with it. */
    public boolean isolated() {
        return (hasStore() || container != null || sandboxed())
                && backends().runningDoubles().isEmpty();
    }

    /** Whether some of its state lasts in an upstream that nothing resets. */
    public boolean lastsUpstream() {
        return !backends().runningDoubles().isEmpty() && setup.reset() == null;
    }

    /** Whether its state can be looked at, in a folder or in a store of our own making. */
    public boolean hasStore() {
        return hasFolder() || backends().makesStores() || isGateway();
    }

    /** Whether it is given a server of ours to pass calls on to. */
    public boolean isGateway() {
        return mentions(Backends.BACKEND) || mentions(Backends.BACKEND_COMMAND);
    }

    /** Whether mcprace puts anything behind it that is reached on loopback. */
    public boolean hasBackends() {
        return !backends().databases().isEmpty() || !backends().upstreams().isEmpty() || isGateway();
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
        return texts().anyMatch(value -> value.contains(placeholder));
    }

    /** All that the server is told. */
    Stream<String> texts() {
        return Stream.of(command.stream(), env.values().stream(), Stream.ofNullable(cwd))
                .flatMap(values -> values);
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
                backends,
                users,
                secrets,
                noHooks,
                sandbox);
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
        if (container == null) {
            env.forEach((name, value) -> Platform.requirePassable(name + value, "the variable " + name));
            command.forEach(word -> Platform.requirePassable(word, "the server's command"));
            Platform.requirePassable(Objects.toString(cwd, ""), "the server's working folder");
        }
        if (sandboxed()) {
            requireConfinable();
        }
        Hosts.requireValid(headers);
        backends().validate(this, allowRemote);
        users().validate(this);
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
        Hosts.requireAllowed(Hosts.parse(url.replace(PORT, "1")).host(), allowRemote);
    }

    private void requireConfinable() {
        if (url != null
                || hasBackends()
                || (container != null
                        && container.network() != null
                        && !container.network().equals("none"))) {
            throw new SetupException(
                    "--sandbox takes the network away, loopback too. So it needs a server that mcprace launches over stdio, with no --url, --port, --network, --database, --upstream or {backend}.");
        }
    }
}
