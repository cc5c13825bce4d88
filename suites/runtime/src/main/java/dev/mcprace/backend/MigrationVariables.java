package dev.mcprace.backend;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The environment of a migration, in which no variable may lead to a real database.
 *
 * @param inFiles what the project's files would add to the environment
 * @param environment is changed
 */
public record MigrationVariables(List<Map.Entry<String, String>> inFiles, Map<String, String> environment) {
    /** The words by which a variable names a SQL database of any kind. */
    public static final String ANY_SQL = "DB|DATABASE|DATASOURCE|SQL|RDS|TYPEORM|FLYWAY|LIQUIBASE";

    /**
     * Gives each variable that holds an address, or is named like a part of one, ours.
     *
     * @param names a pattern of the words before a part, as DB is in DB_HOST and in DB__USERNAME
     * @param whole gives, for a value that is a whole address, ours in the same notation
     */
    public void redirect(Map<String, String> parts, String names, Function<String, Optional<String>> whole) {
        Pattern part = Pattern.compile("(?:.*_)?(?:" + names
                + ")(?:_.*?)??_*(HOST(?:NAME)?|SERVER|PORT|USER(?:_?NAME)?|PASS(?:WORD)?|PWD|NAME|DB|DATABASE)");
        Map<String, String> changed = new HashMap<>();
        for (Iterable<Map.Entry<String, String>> source : List.of(inFiles, environment.entrySet())) {
            source.forEach(variable -> whole.apply(variable.getValue().strip())
                    .or(() -> Optional.of(part.matcher(variable.getKey().toUpperCase(Locale.ROOT)))
                            .filter(Matcher::matches)
                            .map(match -> parts.get(partNamed(match.group(1)))))
                    .ifPresent(value -> changed.put(variable.getKey(), value)));
        }
        environment.putAll(changed);
    }

    /** The same for values in a notation that only the variable's name shows to be such an address. */
    public void redirectNamed(String names, Function<String, Optional<String>> whole) {
        Map<String, String> changed = new HashMap<>();
        Stream.concat(inFiles.stream(), environment.entrySet().stream())
                .filter(variable -> variable.getKey().matches("(?i).*(" + names + ").*"))
                .forEach(variable -> whole.apply(variable.getValue().strip())
                        .ifPresent(value -> changed.put(variable.getKey(), value)));
        environment.putAll(changed);
    }

    private static String partNamed(String word) {
        return switch (word) {
            case "HOST", "HOSTNAME", "SERVER" -> "host";
            case "PORT" -> "port";
            case "USER", "USERNAME", "USER_NAME" -> "user";
            case "PASS", "PASSWORD", "PWD" -> "password";
            default -> "name";
        };
    }

    /** For a value in the notation of .NET, which drivers of all kinds share. */
    public static Optional<String> asConnectionString(Map<String, String> parts, String value) {
        UnaryOperator<String> quoted =
                part -> "\"" + requireNonNull(parts.get(part)).replace("\"", "\"\"") + "\"";
        return Optional.of("Host=" + parts.get("host") + ";Port=" + parts.get("port") + ";Database=" + parts.get("name")
                        + ";Username=" + quoted.apply("user") + ";Password=" + quoted.apply("password"))
                .filter(ours -> value.matches("(?is)(?=(.*; *)?(host|server) *=)(.*; *)?database *=.*"));
    }
}
