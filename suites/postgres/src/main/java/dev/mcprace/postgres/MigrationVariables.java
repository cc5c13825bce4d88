package dev.mcprace.postgres;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Points every variable that could lead a migration tool to a database at ours. */
final class MigrationVariables {
    /** With a driver's name or not, as in postgresql+asyncpg:// and jdbc:postgresql://. */
    private static final Pattern URL =
            Pattern.compile("(?i)((?:\\w+[:+])?(?:postgres(?:ql)?|postgis|pg|pgsql|pgx5?|ecto)(?:\\+\\w+)?)://");

    /** As DB_HOST, POSTGRES_DB or DATABASE__USERNAME. */
    private static final Pattern PART = Pattern.compile(
            "(?:.*_)?(?:DB|DATABASE|DATASOURCE|POSTGRES(?:QL)?|PG|P?SQL|RDS|TYPEORM|FLYWAY|LIQUIBASE)(?:_.*?)??_*"
                    + "(HOST(?:NAME)?|SERVER|PORT|USER(?:_?NAME)?|PASS(?:WORD)?|PWD|NAME|DB|DATABASE)");

    private MigrationVariables() {}

    /**
     * @param inFiles what the project's files would add to the environment
     * @param environment is changed
     */
    static void redirect(Address to, List<Map.Entry<String, String>> inFiles, Map<String, String> environment) {
        Map<String, String> changed = new HashMap<>(Map.of("DATABASE_URL", to.url(), "DIRECT_URL", to.url()));
        for (Iterable<Map.Entry<String, String>> source : List.of(inFiles, environment.entrySet())) {
            source.forEach(variable -> whole(to, variable.getValue().strip())
                    .or(() -> part(to, variable.getKey()))
                    .ifPresent(value -> changed.put(variable.getKey(), value)));
        }
        environment.putAll(changed);
        environment.putAll(Map.of(
                "PGHOST", to.host(),
                "PGHOSTADDR", "",
                "PGPORT", Integer.toString(to.port()),
                "PGDATABASE", to.name(),
                "PGUSER", to.user(),
                "PGPASSWORD", to.password(),
                "PGSSLMODE", to.sslMode()));
        // A service outranks all of those.
        environment.remove("PGSERVICE");
    }

    /** In the notation that the value has: a URL, libpq's keywords, or .NET's. */
    private static Optional<String> whole(Address to, String value) {
        Matcher url = URL.matcher(value);
        if (url.lookingAt()) {
            return Optional.of(
                    url.group(1).startsWith("jdbc:") ? to.jdbcUrl() : to.url().replaceFirst("^\\w+", url.group(1)));
        }
        if (value.matches("(?s)(\\w+ *=.*\\s)?dbname *=.*")) {
            return Optional.of("host=" + to.host() + " port=" + to.port() + " dbname=" + quoted(to.name()) + " user="
                    + quoted(to.user()) + " password=" + quoted(to.password()));
        }
        if (value.matches("(?is)(?=(.*; *)?(host|server) *=)(.*; *)?database *=.*")) {
            return Optional.of("Host=" + to.host() + ";Port=" + to.port() + ";Database=" + to.name() + ";Username=\""
                    + to.user().replace("\"", "\"\"") + "\";Password=\""
                    + to.password().replace("\"", "\"\"") + "\"");
        }
        return Optional.empty();
    }

    private static String quoted(String value) {
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    private static Optional<String> part(Address to, String name) {
        return Optional.of(PART.matcher(name.toUpperCase(Locale.ROOT)))
                .filter(Matcher::matches)
                .map(part -> switch (part.group(1)) {
                    case "HOST", "HOSTNAME", "SERVER" -> to.host();
                    case "PORT" -> Integer.toString(to.port());
                    case "USER", "USERNAME", "USER_NAME" -> to.user();
                    case "PASS", "PASSWORD", "PWD" -> to.password();
                    default -> to.name();
                });
    }
}
