package dev.mcprace.world;

import dev.mcprace.base.SetupException;
import java.util.Objects;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Where each instance's database comes from.
 *
 * @param source a kind such as {@code postgres}, for this machine's own programs; or the URL of a template
 * @param image a container's image, in place of those programs
 * @param migrate a shell command that runs once, before any copy is made
 */
public record Database(
        String source, @Nullable String image, @Nullable String migrate) {
    public static final String POSTGRES = "postgres";

    /** Null if neither a source nor an image is given. */
    public static @Nullable Database of(@Nullable String source, @Nullable String image, @Nullable String migrate) {
        if (source == null && image == null) {
            if (migrate != null) {
                throw new SetupException("--migrate needs --database or --database-image");
            }
            return null;
        }
        return new Database(source == null ? POSTGRES : source, image, migrate);
    }

    /** Whether it is copied from a database of the user's. */
    public boolean copied() {
        return source.contains("://");
    }

    public String kind() {
        return source.replaceFirst("(?s)://.*", "");
    }

    /** Its host, port, credentials and path, which have the same syntax in a URL of any scheme. */
    public Location location() {
        HttpUrl parsed = source.contains(":///") ? null : HttpUrl.parse(source.replaceFirst(".*?://", "http://"));
        if (source.matches("(?s).*?://[^/?#]*:[^/?#]*(#|/[^?]*).*@.*") && !source.matches("[^#?]*/[^/@]*\\?.*")) {
            throw new SetupException(
                    "--database: write / as %2F, # as %23 and @ as %40 in a password, or set PGPASSWORD");
        }
        if (parsed == null
                || parsed.pathSize() != 1
                || parsed.pathSegments().get(0).isEmpty()) {
            throw new SetupException(
                    "--database needs a URL with a host and a database, as in postgresql://user:password@127.0.0.1:5432/shop");
        }
        // A driver would let these outrank the URL's own, and so pass the guard or reach the original.
        if (parsed.queryParameterNames().stream()
                .anyMatch(name -> name.matches("(?i)(pg)?(host(addr)?|port|dbname|database|service|user|password)"))) {
            throw new SetupException(
                    "--database takes the host, the port, the database and the user from the URL itself, and not from its query");
        }
        return new Location(
                parsed.host(),
                source.matches("[^?]*:\\d+/.*") ? parsed.port() : 0,
                parsed.pathSegments().get(0),
                parsed.username(),
                parsed.password(),
                Objects.toString(parsed.encodedQuery(), ""));
    }

    /** The port is 0, and a text is empty, where the URL has none. */
    public record Location(String host, int port, String name, String user, String password, String query) {}
}
