package dev.mcprace.backend;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Hook;
import dev.mcprace.world.Recorder;
import dev.mcprace.world.StateStore;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;

/** The stores and the relays of one instance. Processes that share its state share these too. */
public final class Attachments {
    static final String LOOPBACK = "127.0.0.1";

    /** What all instances of a run share. */
    public interface Shared {
        /** By their kind, in the order given. */
        Map<String, DatabaseEngine.Template> templates();

        ApiDescription description(String file);

        Retention retention(String upstream);
    }

    private final RelayHook hook = new RelayHook();
    private final Map<String, String> placeholders = new HashMap<>();
    private final List<UpstreamRelay> upstreams = new ArrayList<>();
    private final List<Store> stores = new ArrayList<>();
    private final Deque<Runnable> endings = new ArrayDeque<>();
    private boolean relayed;

    public Attachments(TargetSpec spec, Shared shared, Recorder recorder) {
        try {
            for (Map.Entry<String, DatabaseEngine.Template> template :
                    shared.templates().entrySet()) {
                attach(template.getKey(), template.getValue().copy());
            }
            for (Map.Entry<String, String> upstream :
                    spec.backends().upstreams().entrySet()) {
                UpstreamRelay relay = new UpstreamRelay(
                        behind(upstream.getKey(), upstream.getValue(), shared, recorder),
                        spec.backends().replicas() > 1,
                        hook,
                        recorder);
                endings.push(relay::close);
                upstreams.add(relay);
                relayed = true;
                placeholders.put(Backends.upstream(upstream.getKey()), relay.url());
            }
            if (spec.isGateway()) {
                GatewayBackend backend = new GatewayBackend(recorder);
                endings.push(backend::close);
                stores.add(backend.tools);
                placeholders.putAll(
                        Map.of(Backends.BACKEND, backend.url(), Backends.BACKEND_COMMAND, backend.command()));
            }
        } catch (IOException e) {
            close();
            throw new SetupException("cannot listen on loopback: " + SetupException.reason(e), e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private Upstream behind(String name, String source, Shared shared, Recorder recorder) {
        if (Backends.isUrl(source)) {
            Retention retention = shared.retention(name);
            hook.excuseWith(retention::complaint);
            return new RunningDouble(source, retention);
        }
        ApiDescription.StatefulDouble made = shared.description(source).newDouble();
        stores.add(made);
        return new DescribedDouble(made, recorder);
    }

    private void attach(String kind, DatabaseEngine.Copy copy) throws IOException {
        endings.push(copy::drop);
        stores.add(copy);
        Map<String, String> address = Map.of();
        if (copy.relayable()) {
            DatabaseRelay relay = new DatabaseRelay(copy, hook.of(copy.group()));
            endings.push(relay::close);
            relayed = true;
            address = Map.of("host", LOOPBACK, "port", Integer.toString(relay.port()));
        }
        addPlaceholders(placeholders, kind, copy, address);
    }

    /** Adds what {database:KIND} and its parts stand for, with these parts in place of its own. The first is {database} too. */
    public static void addPlaceholders(
            Map<String, String> all, String kind, DatabaseEngine.Reachable database, Map<String, String> others) {
        Map<String, String> parts = new HashMap<>(database.parts());
        parts.putAll(others);
        for (String name : List.of("{database", "{database:" + kind)) {
            parts.forEach((part, value) -> all.putIfAbsent(name + ":" + part + "}", value));
            all.putIfAbsent(name + "}", database.url(parts.getOrDefault("host", ""), parts.getOrDefault("port", "")));
        }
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
        return stores.isEmpty() ? folder : new JoinedStore(folder, stores);
    }

    public Hook hook() {
        return relayed ? hook : Hook.NONE;
    }

    public void expireToken(boolean wanted) {
        upstreams.forEach(upstream -> upstream.expireToken(wanted));
    }

    public synchronized void close() {
        hook.end();
        endings.forEach(Runnable::run);
        endings.clear();
    }
}
