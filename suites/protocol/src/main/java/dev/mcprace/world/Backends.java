package dev.mcprace.world;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonFormat;
import dev.mcprace.base.SetupException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind a launched server.
 *
 * @param databases each of another kind. Format 2 had at most one, under the key "database"
 * @param upstreams for each API that it calls, by name: the URL of a test double, or an OpenAPI file to make one from
 * @param replicas how many processes share its state
 */
public record Backends(
        @JsonAlias("database") @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
        List<Database> databases,

        Map<String, String> upstreams,
        int replicas) {
    public static final Backends NONE = new Backends(List.of(), Map.of(), 1);
    public static final String DATABASE = "{database}";
    public static final String BACKEND = "{backend}";
    public static final String BACKEND_COMMAND = "{backend:command}";
    public static final Pattern PLACEHOLDER = Pattern.compile(
            "\\{database(?::(?!(?:host|port|name|user|password)\\b)(?<kind>\\w+))?(?::(?:host|port|name|user|password))?}|\\{upstream:[\\w-]+}|\\{backend(?::command)?}");
    private static final int MOST_REPLICAS = 8;

    public Backends {
        databases = Objects.requireNonNullElse(databases, List.of());
    }

    @Override
    public List<Database> databases() {
        return Objects.requireNonNull(databases);
    }

    public static String upstream(String name) {
        return "{upstream:" + name + "}";
    }

    /** Any other upstream is a file. */
    public static boolean isUrl(String upstream) {
        return upstream.contains("://");
    }

    /** The URLs of the doubles that the user runs, whose state outlasts an instance. */
    public List<String> runningDoubles() {
        return upstreams.values().stream().filter(Backends::isUrl).toList();
    }

    /** Whether each instance gets a store of our own making: a database, or the double of an API. */
    public boolean makesStores() {
        return !databases().isEmpty() || runningDoubles().size() < upstreams.size();
    }

    public Optional<String> migration() {
        return databases().stream()
                .map(Database::migrate)
                .filter(Objects::nonNull)
                .findFirst();
    }

    void validate(TargetSpec spec, boolean allowRemote) {
        List<String> used = spec.texts()
                .flatMap(text -> PLACEHOLDER.matcher(text).results())
                .map(MatchResult::group)
                .toList();
        for (String placeholder : used) {
            if (placeholder.startsWith("{database")
                    ? databases().stream().noneMatch(database -> names(placeholder, database))
                    : placeholder.startsWith("{upstream")
                            && upstreams.keySet().stream()
                                    .map(Backends::upstream)
                                    .noneMatch(placeholder::equals)) {
                throw new SetupException("the server is given " + placeholder + ", which needs "
                        + (placeholder.startsWith("{database")
                                ? "--database"
                                        + kindIn(placeholder)
                                                .map(kind -> " " + kind)
                                                .orElse("")
                                : "an --upstream of that name"));
            }
        }
        for (Database database : databases()) {
            requireTold(
                    spec,
                    used.stream().anyMatch(placeholder -> names(placeholder, database)),
                    "--database",
                    database.equals(databases().get(0))
                            ? "DATABASE_URL=" + DATABASE
                            : "CACHE_URL={database:" + database.kind() + "}");
            if (database.copied()) {
                Hosts.requireAllowed(database.location().host(), allowRemote);
            }
        }
        upstreams
                .keySet()
                .forEach(name ->
                        requireTold(spec, used.contains(upstream(name)), "--upstream", "API_URL=" + upstream(name)));
        runningDoubles().forEach(url -> Hosts.requireAllowed(Hosts.parse(url).host(), allowRemote));
        if (spec.isGateway()) {
            requireTold(spec, true, BACKEND, "");
            if (spec.container() != null && used.contains(BACKEND_COMMAND)) {
                throw new SetupException(
                        BACKEND_COMMAND + " runs a program of this machine, so give a container " + BACKEND);
            }
        }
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

    /** With no kind, a placeholder names the first. */
    private boolean names(String placeholder, Database database) {
        return placeholder.startsWith("{database")
                && kindIn(placeholder)
                        .map(database.kind()::equals)
                        .orElse(database.equals(databases().get(0)));
    }

    private static Optional<String> kindIn(String placeholder) {
        return Optional.of(PLACEHOLDER.matcher(placeholder))
                .filter(Matcher::matches)
                .map(match -> match.group("kind"));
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
