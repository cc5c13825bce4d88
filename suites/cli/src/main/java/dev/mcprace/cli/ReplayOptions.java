package dev.mcprace.cli;

import dev.mcprace.report.Lines;
import dev.mcprace.report.ReplayLine;
import dev.mcprace.report.Secrets;
import dev.mcprace.target.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Works out the options that a replay of this run's findings has to be given again. */
final class ReplayOptions {
    /** Set by main. */
    static final String PROGRAM = "mcprace.program";

    private static final Set<String> REPEATED = Set.of(
            "--config",
            "--server",
            "--session",
            "--header-env",
            "--identity",
            "--token-command",
            "--oauth",
            "--oauth-client-id",
            "--oauth-secret-env",
            "--oauth-scope",
            "--oauth-issuer",
            "--allow-remote",
            "--ca-file",
            "--proxy",
            "--allow-real-state",
            "--timeout",
            "--start-timeout",
            "--fail-on",
            "--limit",
            "--no-hooks");

    private ReplayOptions() {}

    static ReplayLine of(CommandLine commandLine, @Nullable Path settings) {
        List<String> words = new ArrayList<>(settings == null ? List.of() : List.of("--settings", settings.toString()));
        for (CommandLine.Model.OptionSpec option : commandLine.getParseResult().matchedOptionsSet()) {
            String name = option.longestName();
            for (String value : option.originalStringValues()) {
                if (REPEATED.contains(name)) {
                    words.addAll(
                            option.type() == boolean.class
                                    ? List.of(name)
                                    : List.of(name, Secrets.withoutPassword(value)));
                } else if (name.equals("--env") && !Secrets.isTemplate(value)) {
                    // A name alone takes the value from the shell.
                    words.addAll(List.of(name, value.replaceFirst("(?s)=.*", "")));
                } else if (name.equals("--header")) {
                    String header = value.replaceFirst("(?s):.*", "").strip();
                    words.addAll(List.of("--header-env", header + "=" + variableFor(header)));
                } else if (name.equals("--database")
                        && !Secrets.withoutPassword(value).equals(value)) {
                    words.addAll(List.of(name, Secrets.withoutPassword(value).replace(":" + Secrets.WITHHELD, "")));
                }
            }
        }
        return new ReplayLine(System.getProperty(PROGRAM, "mcprace"), words);
    }

    /** How the user's shell can start this mcprace again. npx and uvx put it on the PATH only for themselves. */
    static String program() {
        String launcher = System.getProperty("mcprace.launcher");
        if (launcher == null) {
            return "java -jar " + Lines.quoted(System.getProperty("java.class.path"));
        }
        boolean onPath = Stream.of("npm_execpath", "UV").allMatch(variable -> System.getenv(variable) == null)
                && Programs.find("mcprace")
                        .filter(Path.of(launcher).toAbsolutePath()::equals)
                        .isPresent();
        return onPath ? "mcprace" : Lines.quoted(launcher);
    }

    static String variableFor(String header) {
        return "MCP_" + header.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
    }
}
