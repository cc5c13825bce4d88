package dev.mcprace.redis;

import dev.mcprace.backend.Store;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/** Shows keys as rows. Those that begin alike, as stock:apple and stock:pear do, are one keyspace. */
final class Keyspaces {
    private static final Pattern SEPARATOR = Pattern.compile("[:/|#]");
    private static final String OTHERS = "other";
    /** A script sees one moment. It gives each key's name, type and contents, or nothing if there is too much. */
    private static final String READ_ALL = """
    local all, left = {}, tonumber(ARGV[1])
    local reads = {string = {'GET'}, hash = {'HGETALL'}, set = {'SMEMBERS'}, list = {'LRANGE', 0, -1},
      zset = {'ZRANGE', 0, -1, 'WITHSCORES'}, stream = {'XRANGE', '-', '+'}, ['ReJSON-RL'] = {'JSON.GET'}}
    for i = 2, #ARGV do
      redis.call('SELECT', ARGV[i])
      for _, key in ipairs(redis.call('KEYS', '*')) do
        local kind = redis.call('TYPE', key).ok
        local read = reads[kind] or {'DUMP'}
        local value = redis.call(read[1], key, unpack(read, 2))
        left = left - #key - #cmsgpack.pack(value)
        if left < 0 then return false end
        all[#all + 1] = {key, kind, value}
      end
    end
    return all""";

    private Keyspaces() {}

    /** A name that is made anew for each record would give each its own keyspace. */
    static String of(String key) {
        String first = SEPARATOR.split(key, 2)[0];
        return first.matches("[\\p{L}_{}.-]+") && Markers.in(first).isEmpty() ? first : OTHERS;
    }

    static Optional<Map<String, List<String>>> rows(Jedis client, long mostBytes) {
        Object found = client.eval(
                READ_ALL,
                List.of(),
                Stream.concat(Stream.of(mostBytes), Keys.databases(client).stream())
                        .map(String::valueOf)
                        .toList());
        if (!(found instanceof List<?> keys)) {
            return Optional.empty();
        }
        Map<String, List<String>> rows = new TreeMap<>();
        for (Object entry : keys) {
            List<?> parts = (List<?>) entry;
            String key = parts.get(0).toString();
            rows.computeIfAbsent(of(key), name -> new ArrayList<>())
                    .addAll(rows(key, parts.get(1).toString(), parts.get(2)));
        }
        return Optional.of(rows);
    }

    /** The id is what tells a row from the others of its keyspace. A hash with a plain name is a table, with a row for each field. */
    private static List<String> rows(String key, String type, Object value) {
        String[] parts = SEPARATOR.split(key, -1);
        return parts.length == 1 && type.equals("hash")
                ? pairs(value).entrySet().stream()
                        .map(field -> row(field.getKey(), key, field.getValue()))
                        .toList()
                : List.of(row(parts[parts.length - 1], key, contents(type, value)));
    }

    private static String row(String id, String key, Object value) {
        Map<String, Object> columns = new LinkedHashMap<>();
        columns.put("id", id);
        columns.put("key", key);
        columns.put("value", value);
        return Store.row(columns);
    }

    private static Object contents(String type, Object value) {
        return switch (type) {
            case "hash", "zset" -> pairs(value);
            case "set" ->
                ((List<?>) value)
                        .stream()
                                .map(String::valueOf)
                                .sorted()
                                .map(Store::value)
                                .toList();
            case "list" ->
                ((List<?>) value)
                        .stream().map(String::valueOf).map(Store::value).toList();
            // An entry's id is a clock.
            case "stream" ->
                ((List<?>) value)
                        .stream().map(entry -> pairs(((List<?>) entry).get(1))).toList();
            default -> Store.value(value.toString());
        };
    }

    private static Map<String, Object> pairs(Object flat) {
        List<?> words = (List<?>) flat;
        Map<String, Object> pairs = new TreeMap<>();
        for (int i = 0; i + 1 < words.size(); i += 2) {
            pairs.put(words.get(i).toString(), Store.value(words.get(i + 1).toString()));
        }
        return pairs;
    }
}
