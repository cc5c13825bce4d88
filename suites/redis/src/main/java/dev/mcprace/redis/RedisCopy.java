package dev.mcprace.redis;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.backend.Accesses;
import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;

/** A Redis that we started. Only such a one is ever changed. */
final class RedisCopy implements DatabaseEngine.Copy {
    private static final String HOST = "127.0.0.1";
    private static final int TIMEOUT_MILLIS = 30_000;
    /** Any user of this machine can reach loopback. */
    private static final String PASSWORD =
            IssuedSecrets.add(UUID.randomUUID().toString().replace("-", ""));

    private final DatabaseEngine.Server server;
    private final Jedis client;

    RedisCopy(DatabaseEngine.Server server, Keys keys) {
        this.server = server;
        this.client = server.await(() -> connect(server.port()), JedisConnectionException.class::isInstance);
        attempt(
                "cannot fill the Redis. If yours is newer than this machine's or has modules, add --database-image",
                keys::load);
    }

    private static Jedis connect(int port) {
        Jedis client = new Jedis(HOST, port, TIMEOUT_MILLIS);
        client.configSet("requirepass", PASSWORD);
        client.auth(PASSWORD);
        return client;
    }

    private synchronized <T> T attempt(String what, Function<Jedis, T> work) {
        try {
            return work.apply(client);
        } catch (JedisException e) {
            throw new SetupException(what + ": " + e.getMessage(), e);
        }
    }

    long connections() {
        return attempt(
                "cannot read the Redis",
                own -> Long.parseLong(
                        own.info("stats").replaceFirst("(?s).*total_connections_received:(\\d+).*", "$1")));
    }

    Keys keys() {
        return attempt("cannot read the Redis", Keys::of);
    }

    @Override
    public Map<String, String> parts() {
        return Map.of(
                "host",
                HOST,
                "port",
                Integer.toString(server.port()),
                "name",
                "0",
                "user",
                "default",
                "password",
                PASSWORD);
    }

    @Override
    public String url(String host, String port) {
        return "redis://:" + PASSWORD + "@" + host + ":" + port + "/0";
    }

    @Override
    public Snapshot.Group group() {
        return Snapshot.Group.KEYSPACE;
    }

    @Override
    public Optional<Map<String, List<String>>> rows(long mostBytes) {
        return attempt("cannot read the Redis", own -> Keyspaces.rows(own, mostBytes));
    }

    @Override
    public BooleanSupplier checkpoint() {
        Keys kept = keys();
        return () -> attempt("cannot reset the Redis", kept::load);
    }

    @Override
    public void relay(InputStream from, OutputStream back, OutputStream to, Accesses accesses) throws IOException {
        new Commands(from, to, accesses, words -> attempt("cannot read the Redis", own -> Commands.effect(own, words)))
                .relay();
    }

    @Override
    public synchronized void drop() {
        try {
            client.close();
        } catch (JedisException gone) {
            // It has ended already.
        }
        server.stop();
    }
}
