package dev.mcprace.redis;

import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.backend.MigrationVariables;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The Redis that a migration fills. Once it is sealed, only its keys are kept. */
final class RedisTemplate implements DatabaseEngine.Template {
    private static final String NAMES = "REDIS|VALKEY";
    private static final Pattern URL = Pattern.compile("(?i)(redis|valkey)s?(\\+\\w+)?://|unix://.*(redis|valkey)");

    private final Supplier<DatabaseEngine.Server> servers;
    private final RedisCopy first;
    private final long ownConnections;
    private Keys keys = Keys.NONE;

    RedisTemplate(Supplier<DatabaseEngine.Server> servers, Keys given) {
        this.servers = servers;
        this.first = new RedisCopy(servers.get(), given);
        this.ownConnections = first.connections();
    }

    @Override
    public Map<String, String> parts() {
        return first.parts();
    }

    @Override
    public String url(String host, String port) {
        return first.url(host, port);
    }

    @Override
    public void redirect(MigrationVariables variables) {
        variables.environment().putAll(Map.of("REDIS_URL", url(), "DATABASE_URL", url()));
        variables.redirect(
                parts(),
                NAMES,
                value -> Optional.of(url()).filter(ours -> URL.matcher(value).lookingAt()));
        String address = parts().get("host") + ":" + parts().get("port");
        variables.redirectNamed(
                NAMES,
                value -> value.matches("[\\w.-]*:\\d+")
                        ? Optional.of(address)
                        : value.matches("[\\w.-]+(:\\d+)?,.*=.*")
                                ? Optional.of(address + ",password=" + parts().get("password"))
                                : Optional.of(url()).filter(ours -> value.matches("unix:.*|/.*\\.sock")));
    }

    @Override
    public boolean visited() {
        return first.connections() > ownConnections;
    }

    @Override
    public void seal() {
        keys = first.keys();
        first.drop();
    }

    @Override
    public DatabaseEngine.Copy copy() {
        return new RedisCopy(servers.get(), keys);
    }

    @Override
    public void drop() {
        first.drop();
    }
}
