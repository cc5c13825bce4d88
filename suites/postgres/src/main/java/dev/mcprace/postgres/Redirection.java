package dev.mcprace.postgres;

import dev.mcprace.backend.MigrationVariables;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Points every variable that could lead a migration tool to a database at ours. */
final class Redirection {
    /** With a driver's name or not, as in postgresql+asyncpg:// and jdbc:postgresql://. */
    private static final Pattern URL =
            Pattern.compile("(?i)((?:\\w+[:+])?(?:postgres(?:ql)?|postgis|pg|pgsql|pgx5?|ecto)(?:\\+\\w+)?)://");

    private Redirection() {}

    static void apply(Address to, MigrationVariables variables) {
        Map<String, String> environment = variables.environment();
        environment.putAll(Map.of("DATABASE_URL", to.url(), "DIRECT_URL", to.url()));
        variables.redirect(
                to.parts(), MigrationVariables.ANY_SQL + "|POSTGRES(?:QL)?|PG|PSQL", value -> whole(to, value));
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
        return MigrationVariables.asConnectionString(to.parts(), value);
    }

    private static String quoted(String value) {
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
}
