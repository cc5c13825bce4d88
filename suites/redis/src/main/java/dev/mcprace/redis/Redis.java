package dev.mcprace.redis;

import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.base.SetupException;
import dev.mcprace.world.Database;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;

/** Gives each instance a Redis of its own. They start in milliseconds, and share neither numbered databases nor channels. */
public final class Redis implements DatabaseEngine {
    @Override
    public List<String> kinds() {
        return List.of("redis", "valkey", "rediss");
    }

    @Override
    public DatabaseEngine.Template template(Database database, Starter starter) {
        Supplier<Server> servers = servers(database.image(), starter);
        return new RedisTemplate(servers, database.copied() ? Keys.ofUsers(database) : Keys.NONE);
    }

    private static Supplier<Server> servers(@Nullable String image, Starter starter) {
        if (image != null) {
            return () -> starter.startContainer(image, Map.of(), Protocol.DEFAULT_PORT);
        }
        Path program = starter.program("redis-server", "valkey-server")
                .orElseThrow(
                        () -> new SetupException(
                                "no Redis was found: PATH has neither redis-server nor valkey-server. Install it with 'apt install redis-server' or 'brew install redis', or add --database-image redis:8."));
        Path folder = starter.folder("redis.conf", """
    bind 127.0.0.1
    save ""
    """);
        return () -> starter.start(List.of(program.toString(), "redis.conf", "--port", TargetSpec.PORT), folder);
    }
}
