package dev.mcprace.world;

import dev.mcprace.base.SetupException;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind a launched server.
 *
 * @param upstreams the URL of each test double of an API that it calls, by name
 * @param replicas how many processes share its state
 */
public record Backends(@Nullable Database database, Map<String, String> upstreams, int replicas) {
    public static final Backends NONE = new Backends(null, Map.of(), 1);
    public static final String DATABASE = "{database}";
    public static final Pattern PLACEHOLDER =
            Pattern.compile("\\{database(:(host|port|name|user|password))?}|\\{upstream:([\\w-]+)}");
    private static final int MOST_REPLICAS = 8;

    public static String upstream(String name) {
        return "{upstream:" + name + "}";
    }

    void validate(TargetSpec spec, boolean allowRemote) {
        List<String> used = spec.texts()
                .flatMap(text -> PLACEHOLDER.matcher(text).results())
                .map(MatchResult::group)
                .toList();
        for (String placeholder : used) {
            boolean ofDatabase = placeholder.startsWith("{database");
            if (ofDatabase
                    ? database == null
                    : upstreams.keySet().stream().map(Backends::upstream).noneMatch(placeholder::equals)) {
                throw new SetupException("the server is given " + placeholder + ", which needs "
                        + (ofDatabase ? "--database" : "an --upstream of that name"));
            }
        }
        if (database != null) {
            requireTold(
                    spec,
                    used.stream().anyMatch(placeholder -> placeholder.startsWith("{database")),
                    "--database",
                    "DATABASE_URL=" + DATABASE);
            if (database.copied() && database.image() != null) {
                throw new SetupException("give either --database URL or --database-image, not both");
            }
            if (database.copied()) {
                Hosts.requireAllowed(database.location().host(), allowRemote);
            }
        }
        upstreams.forEach((name, url) -> {
            requireTold(spec, used.contains(upstream(name)), "--upstream", "API_URL=" + upstream(name));
            Hosts.requireAllowed(Hosts.parse(url).host(), allowRemote);
        });
        if (replicas < 1 || replicas > MOST_REPLICAS) {
            throw new SetupException("--replicas must be from 1 to " + MOST_REPLICAS);
        }
        if (replicas > 1
                && !(spec.runsSideBySide()
                        && (spec.hasStore()
                                || !upstreams.isEmpty()
                                || spec.setup().reset() != null))) {
            throw new SetupException(
                    "--replicas needs a server that mcprace launches, on {port} if it speaks HTTP, and state to share: {dir}, --database, --upstream or a reset command");
        }
    }

    private static void requireTold(TargetSpec spec, boolean told, String option, String example) {
        if (!spec.launched() || !told) {
            throw new SetupException(option
                    + " needs a server that mcprace launches and tells where it is, as in --env '" + example + "'");
        }
        if (spec.container() != null && !"host".equals(spec.container().network())) {
            throw new SetupException(option + " is reached on loopback, so a container needs --network host");
        }
    }
}
