package dev.mcprace.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.backend.Accesses;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.resps.CommandInfo;

/** Reads what a client sends to Redis, and tells of each command as it is about to run. */
final class Commands {
    private static final int LONGEST_WORD = 1 << 10;

    /** The keyspaces that a command names. */
    record Effect(List<String> keyspaces, boolean writes) {}

    private final InputStream in;
    private final OutputStream out;
    private final Accesses accesses;
    private final Function<List<String>, Effect> effects;
    /** The writes of a transaction happen at its EXEC. */
    private final Set<String> pending = new LinkedHashSet<>();

    private boolean queueing;

    Commands(InputStream client, OutputStream server, Accesses accesses, Function<List<String>, Effect> effects) {
        this.in = new BufferedInputStream(client);
        this.out = new BufferedOutputStream(server);
        this.accesses = accesses;
        this.effects = effects;
    }

    /** The server itself says which words are keys, so its own commands and those of modules need no table here. */
    static Effect effect(Jedis client, List<String> words) {
        try {
            List<String> keyspaces = client.commandGetKeys(words.toArray(String[]::new)).stream()
                    .map(Keyspaces::of)
                    .distinct()
                    .toList();
            CommandInfo info = client.commandInfo(words.get(0)).values().stream()
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            // A script is not flagged as a write, and may be one.
            return new Effect(
                    keyspaces,
                    !words.get(0).equalsIgnoreCase("WATCH")
                            && (info == null || !info.getFlags().contains("readonly")));
        } catch (JedisDataException noKeys) {
            return new Effect(List.of(), false);
        }
    }

    void relay() throws IOException {
        while (true) {
            ByteArrayOutputStream raw = new ByteArrayOutputStream();
            List<String> words = command(raw);
            if (!words.isEmpty()) {
                note(words);
            }
            raw.writeTo(out);
            if (in.available() == 0) {
                out.flush();
            }
        }
    }

    private void note(List<String> words) throws IOException {
        String name = words.get(0).toUpperCase(Locale.ROOT);
        queueing = name.equals("MULTI") || (queueing && !name.matches("EXEC|DISCARD"));
        if (accesses.wanted()) {
            // What came before is not to be held with it.
            out.flush();
            Effect effect = effects.apply(words);
            effect.keyspaces.forEach(effect.writes ? pending::add : accesses::read);
        }
        if (!queueing) {
            for (String keyspace : name.equals("DISCARD") ? Set.<String>of() : pending) {
                accesses.write(keyspace, name + " " + keyspace);
            }
            pending.clear();
        }
    }

    /** The start of each word. None for a command that is typed as a line, which no library sends. */
    private List<String> command(ByteArrayOutputStream raw) throws IOException {
        String head = line(raw);
        List<String> words = new ArrayList<>();
        for (int left = head.startsWith("*") ? number(head) : 0; left > 0; left--) {
            byte[] word = in.readNBytes(number(line(raw)));
            raw.write(word);
            line(raw);
            words.add(new String(word, 0, Math.min(word.length, LONGEST_WORD), UTF_8));
        }
        return words;
    }

    private static int number(String line) throws IOException {
        if (!line.matches(".\\d{1,9}")) {
            throw new IOException("not the protocol of Redis");
        }
        return Integer.parseInt(line.substring(1));
    }

    private String line(ByteArrayOutputStream raw) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = 0; next != '\n'; ) {
            next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            raw.write(next);
            line.append((char) next);
        }
        return line.toString().strip();
    }
}
