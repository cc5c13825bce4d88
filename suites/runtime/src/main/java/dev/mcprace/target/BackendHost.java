package dev.mcprace.target;

import dev.mcprace.backend.ApiDescription;
import dev.mcprace.backend.Attachments;
import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.backend.MigrationVariables;
import dev.mcprace.backend.Retention;
import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Instance;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the stores of a run's instances are made from: the templates of its databases, and the descriptions of its APIs. Jobs share one. */
final class BackendHost implements Attachments.Shared {
    private static final Map<Backends, BackendHost> SHARED = new HashMap<>();

    private final Backends backends;
    private final DatabaseServers servers = new DatabaseServers();
    private final Map<String, DatabaseEngine.Template> templates = new LinkedHashMap<>();
    private final Map<String, ApiDescription> descriptions = new ConcurrentHashMap<>();
    private final Map<String, Retention> retentions = new ConcurrentHashMap<>();
    private int users;
    private boolean ready;
    private boolean closed;

    private BackendHost(Backends backends) {
        this.backends = backends;
    }

    static BackendHost acquire(Backends backends) {
        synchronized (SHARED) {
            BackendHost host = SHARED.computeIfAbsent(backends, BackendHost::new);
            host.users++;
            return host;
        }
    }

    void release() {
        synchronized (SHARED) {
            if (--users == 0) {
                close();
                SHARED.remove(backends);
            }
        }
    }

    static boolean hasRowPolicies(Backends backends) {
        synchronized (SHARED) {
            BackendHost host = SHARED.get(backends);
            return host != null && host.templates().values().stream().anyMatch(DatabaseEngine.Template::hasRowPolicies);
        }
    }

    static void closeAll() {
        synchronized (SHARED) {
            SHARED.values().forEach(BackendHost::close);
        }
    }

    /** Does all that takes long, once. */
    void prepare() {
        backends.upstreams().values().stream()
                .filter(source -> !Backends.isUrl(source))
                .forEach(this::description);
        templates();
    }

    @Override
    public ApiDescription description(String file) {
        return descriptions.computeIfAbsent(file, ApiDescription::read);
    }

    @Override
    public Retention retention(String upstream) {
        return retentions.computeIfAbsent(upstream, Retention::new);
    }

    @Override
    public synchronized Map<String, DatabaseEngine.Template> templates() {
        if (!backends.databases().isEmpty() && (closed || Cleanup.exiting())) {
            throw new Interrupted(new InterruptedException("exiting"));
        }
        if (!ready) {
            dropTemplates();
            backends.databases()
                    .forEach(database -> templates.put(
                            database.kind(), DatabaseEngine.of(database).template(database, servers)));
            backends.migration().ifPresent(this::migrate);
            templates.values().forEach(DatabaseEngine.Template::seal);
            ready = true;
        }
        return templates;
    }

    private void migrate(String command) {
        Map<String, String> placeholders = new HashMap<>();
        templates.forEach((kind, template) -> Attachments.addPlaceholders(placeholders, kind, template, Map.of()));
        List<DatabaseEngine.Template> firstLast = new ArrayList<>(templates.values());
        // Where two kinds use one name, the first database gets it.
        Collections.reverse(firstLast);
        Instance.Finished finished = Shell.runWith(Attachments.fill(command, placeholders), environment -> {
            MigrationVariables variables =
                    new MigrationVariables(EnvFiles.around(Path.of("").toAbsolutePath()), environment);
            firstLast.forEach(template -> template.redirect(variables));
        });
        if (finished.code() != 0) {
            throw new SetupException("the --migrate command exited with code " + finished.code() + ":\n"
                    + Text.clip(finished.output(), 2000));
        }
        if (templates.values().stream().noneMatch(DatabaseEngine.Template::visited)) {
            throw new SetupException(
                    "the --migrate command never connected to mcprace's database. If its own configuration names a database, it has run against that one. Give it {database}, or have it read DATABASE_URL.");
        }
    }

    private void dropTemplates() {
        templates.values().forEach(DatabaseEngine.Template::drop);
        templates.clear();
    }

    private synchronized void close() {
        if (!closed) {
            closed = true;
            dropTemplates();
            servers.close();
        }
    }
}
