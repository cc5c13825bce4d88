package dev.mcprace.backend;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Hook;
import dev.mcprace.world.Recorder;
import dev.mcprace.world.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The database and the relays of one instance. Processes that share its state share these too. */
public final class Attachments {
    static final String LOOPBACK = "127.0.0.1";

    private final RelayHook hook = new RelayHook();
    private final Map<String, String> placeholders = new HashMap<>();
    private final List<UpstreamRelay> upstreams = new ArrayList<>();
    private DatabaseEngine.@Nullable Copy database;
    private @Nullable DatabaseRelay relay;

    public Attachments(Backends backends, Supplier<DatabaseEngine.Copy> template, Recorder recorder) {
        try {
            if (backends.database() != null) {
                attach(DatabaseEngine.of(backends.database()), template.get().copy());
            }
            for (Map.Entry<String, String> upstream : backends.upstreams().entrySet()) {
                UpstreamRelay made = new UpstreamRelay(upstream.getValue(), backends.replicas() > 1, hook, recorder);
                upstreams.add(made);
                placeholders.put(Backends.upstream(upstream.getKey()), made.url());
            }
        } catch (IOException e) {
            close();
            throw new SetupException("cannot listen on loopback: " + SetupException.reason(e), e);
        }
    }

    private void attach(DatabaseEngine engine, DatabaseEngine.Copy copy) throws IOException {
        database = copy;
        relay = copy.relayable() ? new DatabaseRelay(engine, copy, hook) : null;
        placeholders.putAll(placeholders(
                copy, relay == null ? Map.of() : Map.of("host", LOOPBACK, "port", Integer.toString(relay.port()))));
    }

    /** What {database} and its parts stand for, with these parts in place of its own. */
    public static Map<String, String> placeholders(DatabaseEngine.Copy copy, Map<String, String> others) {
        Map<String, String> parts = new HashMap<>(copy.parts());
        parts.putAll(others);
        Map<String, String> all = new HashMap<>();
        parts.forEach((part, value) -> all.put("{database:" + part + "}", value));
        all.put(Backends.DATABASE, copy.url(parts.getOrDefault("host", ""), parts.getOrDefault("port", "")));
        return all;
    }

    public static String fill(String text, Map<String, String> values) {
        return Backends.PLACEHOLDER
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(values.getOrDefault(match.group(), match.group())));
    }

    public String fill(String text) {
        return fill(text, placeholders);
    }

    public StateStore around(StateStore folder) {
        return database == null ? folder : new DatabaseStore(folder, database);
    }

    public Hook hook() {
        return relay == null && upstreams.isEmpty() ? Hook.NONE : hook;
    }

    public void expireToken(boolean wanted) {
        upstreams.forEach(upstream -> upstream.expireToken(wanted));
    }

    public void close() {
        hook.end();
        upstreams.forEach(UpstreamRelay::close);
        Optional.ofNullable(relay).ifPresent(DatabaseRelay::close);
        Optional.ofNullable(database).ifPresent(DatabaseEngine.Copy::drop);
    }
}
