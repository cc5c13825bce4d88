package dev.mcprace.redis;

import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.Limit;
import dev.mcprace.base.SetupException;
import dev.mcprace.world.Database;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.RestoreParams;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.resps.ScanResult;

/** All that a Redis holds, in its own serialized form, by the number of its database. */
record Keys(Map<Integer, List<Key>> byDatabase) {
    static final Keys NONE = new Keys(Map.of());

    /** It is to live this long again after each reset, or for ever if that is 0. */
    static final class Key {
        final byte[] name;
        final byte[] dump;
        final long millis;

        Key(byte[] name, byte[] dump, long millis) {
            this.name = name;
            this.dump = dump;
            this.millis = millis;
        }
    }

    /** The user's own server gets only commands that read. The database of its URL becomes our first. */
    static Keys ofUsers(Database database) {
        Database.Location url = database.location();
        if (!url.name().matches("\\d{0,6}")) {
            throw new SetupException("--database: a Redis database is a number, as in redis://127.0.0.1:6379/0");
        }
        String password = url.password().isEmpty() ? System.getenv("REDISCLI_AUTH") : url.password();
        DefaultJedisClientConfig.Builder config = DefaultJedisClientConfig.builder()
                .serverDefaultProtocol()
                .database(Integer.parseInt("0" + url.name()))
                .user(url.user().isEmpty() ? null : url.user())
                .password(password == null ? null : IssuedSecrets.add(password));
        if (database.kind().equals("rediss")) {
            config.sslOptions(SslOptions.defaults());
        }
        try (Jedis client = new Jedis(
                new HostAndPort(url.host(), url.port() == 0 ? Protocol.DEFAULT_PORT : url.port()), config.build())) {
            return new Keys(Map.of(0, selected(client)));
        } catch (JedisException e) {
            throw new SetupException("cannot copy the Redis on " + url.host() + ": " + e.getMessage(), e);
        }
    }

    static Keys of(Jedis client) {
        Map<Integer, List<Key>> all = new TreeMap<>();
        for (int number : databases(client)) {
            client.select(number);
            all.put(number, selected(client));
        }
        return new Keys(all);
    }

    /** Those that hold keys. */
    static List<Integer> databases(Jedis client) {
        return Pattern.compile("(?m)^db(\\d+):")
                .matcher(client.info("keyspace"))
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .toList();
    }

    private static List<Key> selected(Jedis client) {
        List<Key> keys = new ArrayList<>();
        long bytes = 0;
        ScanResult<byte[]> page = new ScanResult<>(ScanParams.SCAN_POINTER_START_BINARY, List.of());
        do {
            page = client.scan(page.getCursorAsBytes(), new ScanParams().count(500));
            for (byte[] name : page.getResult()) {
                long millis = client.pttl(name);
                byte[] dump = client.dump(name);
                if (dump != null) {
                    keys.add(new Key(name, dump, Math.max(0, millis)));
                    bytes += name.length + dump.length;
                }
            }
            if (bytes > Limit.FILE_BYTES.get()) {
                throw new SetupException("the Redis holds " + Limit.FILE_BYTES.passed());
            }
        } while (!page.isCompleteIteration());
        return keys;
    }

    /**
     * In place of all that is there. It touches only what differs, since a flush would also drop the server's search indexes.
     * False if a stream differs while a client is blocked, which would get an error for it.
     */
    boolean load(Jedis client) {
        Keys now = of(client);
        boolean blocked = !client.info("clients").contains("blocked_clients:0\r");
        for (int number : Stream.concat(now.byDatabase.keySet().stream(), byDatabase.keySet().stream())
                .distinct()
                .toList()) {
            client.select(number);
            Map<ByteBuffer, Key> missing = named(number);
            for (Key there : now.named(number).values()) {
                Key wanted = missing.get(ByteBuffer.wrap(there.name));
                if (wanted != null
                        && Arrays.equals(wanted.dump, there.dump)
                        && wanted.millis == 0
                        && there.millis == 0) {
                    missing.remove(ByteBuffer.wrap(there.name));
                } else if (blocked && client.type(there.name).equals("stream")) {
                    return false;
                } else if (wanted == null) {
                    client.del(there.name);
                }
            }
            missing.values()
                    .forEach(key -> client.restore(
                            key.name,
                            key.millis,
                            key.dump,
                            RestoreParams.restoreParams().replace()));
        }
        return true;
    }

    /** A scan may give a key twice. */
    private Map<ByteBuffer, Key> named(int number) {
        Map<ByteBuffer, Key> keys = new LinkedHashMap<>();
        byDatabase.getOrDefault(number, List.of()).forEach(key -> keys.put(ByteBuffer.wrap(key.name), key));
        return keys;
    }
}
