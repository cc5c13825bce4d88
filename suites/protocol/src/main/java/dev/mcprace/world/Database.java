package dev.mcprace.world;

import dev.mcprace.base.SetupException;
import java.util.List;
import java.util.Objects;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Where each instance's database comes from.
 *
 * @param source a kind of database, for this machine's own programs; or the URL of a template
 * @param image a container's image, in place of those programs
 * @param migrate a shell command that runs once, before any copy is made. Of several databases, the first has it
 */
public record Database(
        String source, @Nullable String image, @Nullable String migrate) {
    private static final String NEEDS_URL =
            "--database needs a URL with a host and a database, as in KIND://user:password@127.0.0.1:PORT/shop";

    /** The same databases with this migration. */
    public static List<Database> migrated(List<Database> all, @Nullable String migrate) {
        return all.stream()
                .map(one -> new Database(one.source, one.image, one.equals(all.get(0)) ? migrate : null))
                .toList();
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
            throw new SetupException("--database: write / as %2F, # as %23 and @ as %40 in a password");
        }
        if (parsed == null || parsed.pathSize() != 1) {
            throw new SetupException(NEEDS_URL);
        }
        // A driver would let these outrank the URL's own, and so pass the guard or reach the original.
        if (parsed.queryParameterNames().stream()
                .anyMatch(name -> name.matches("(?i)(pg)?(host(addr)?|port|dbname|database|service|user|password)"))) {
            throw new SetupException(
                    "--database takes the host, the port, the database and the user from the URL itself, and not from its query");
        }
        return new Location(
                parsed.host(),
                source.matches("[^?]*:\\d+([/?].*)?") ? parsed.port() : 0,
                parsed.pathSegments().get(0),
                parsed.username(),
                parsed.password(),
                Objects.toString(parsed.encodedQuery(), ""));
    }

    /** The port is 0, and a text is empty, where the URL has none. */
    public record Location(String host, int port, String name, String user, String password, String query) {
        public String requireName() {
            if (name.isEmpty()) {
                throw new SetupException(NEEDS_URL);
            }
            return name;
        }
    }
}
