package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.target.TargetSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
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

    @Option(names = "--allow-remote", description = "Allow a host that is not loopback.")
    boolean allowRemote;

    TargetSpec spec(List<String> command) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String entry : env) {
            String[] parts = entry.split("=", 2);
            if (parts[0].isBlank()) {
                throw new SetupException("--env needs NAME or NAME=VALUE");
            }
            variables.put(parts[0], parts.length == 2 ? parts[1] : variable(parts[0], "--env"));
        }
        Map<String, String> named = new LinkedHashMap<>();
        for (String entry : headers) {
            String[] parts = split(entry, ":", "--header needs 'NAME: VALUE'");
            named.put(parts[0].strip(), parts[1].strip());
        }
        for (String entry : headerVariables) {
            String[] parts = split(entry, "=", "--header-env needs NAME=VARIABLE");
            named.put(parts[0].strip(), variable(parts[1], "--header-env").strip());
        }
        return new TargetSpec(command, url, variables, named, cwd);
    }

    private static String[] split(String entry, String separator, String usage) {
        String[] parts = entry.split(separator, 2);
        if (parts.length < 2) {
            throw new SetupException(usage);
        }
        return parts;
    }

    private static String variable(String name, String option) {
        String value = System.getenv(name);
        if (value == null) {
            throw new SetupException(option + " names the variable " + name + ", which is not set");
        }
        return value;
    }
}
