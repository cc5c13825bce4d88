package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mcprace.backend.Attachments;
import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.base.Threads;
import dev.mcprace.world.Container;
import dev.mcprace.world.Database;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Recorder;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The template that a run's databases are copied from, with any server that was started for it. Jobs share one. */
final class DatabaseHost implements DatabaseEngine.Starter {
    private static final Map<Database, DatabaseHost> SHARED = new HashMap<>();
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    private static final String OTHER_USER = "nobody";
    private static final long LONGEST_MILLIS = 120_000;

    private final Database database;
    private final List<Path> folders = new ArrayList<>();
    private final List<Child> children = new ArrayList<>();
    private @Nullable StderrWatch output;
    private DatabaseEngine.@Nullable Copy template;
    private int users;
    private boolean closed;

    private DatabaseHost(Database database) {
        this.database = database;
    }

    static DatabaseHost acquire(Database database) {
        synchronized (SHARED) {
            DatabaseHost host = SHARED.computeIfAbsent(database, DatabaseHost::new);
            host.users++;
            return host;
        }
    }

    void release() {
        synchronized (SHARED) {
            if (--users == 0) {
                close();
                SHARED.remove(database);
            }
        }
    }

    static boolean hasRowPolicies(Database database) {
        synchronized (SHARED) {
            DatabaseHost host = SHARED.get(database);
            return host != null && host.template().hasRowPolicies();
        }
    }

    static void closeAll() {
        synchronized (SHARED) {
            SHARED.values().forEach(DatabaseHost::close);
        }
    }

    synchronized DatabaseEngine.Copy template() {
        if (closed || Cleanup.exiting()) {
            throw new Interrupted(new InterruptedException("exiting"));
        }
        if (template != null) {
            return template;
        }
        template = DatabaseEngine.of(database).template(database, this);
        return template;
    }

    @Override
    public void migrate(
            String command,
            DatabaseEngine.Copy made,
            BiConsumer<List<Map.Entry<String, String>>, Map<String, String>> redirect) {
        Instance.Finished finished = Shell.runWith(
                Attachments.fill(command, Attachments.placeholders(made, Map.of())),
                environment -> redirect.accept(EnvFiles.around(Path.of("").toAbsolutePath()), environment));
        if (finished.code() != 0) {
            throw new SetupException("the --migrate command exited with code " + finished.code() + ":\n"
                    + Text.clip(finished.output(), 2000));
        }
    }

    @Override
    public Path folder(String file, String content) {
        try {
            // The outer one stays this user's, so that a later run may remove it.
            Path outer = RealTarget.scratchFolder();
            folders.add(outer);
            Path folder = Files.createTempDirectory(outer, "database");
            if (ROOT) {
                outer.toFile().setExecutable(true, false);
            }
            Path written = Files.writeString(folder.resolve(file), content, UTF_8);
            for (Path path : ROOT ? List.of(written, folder) : List.<Path>of()) {
                Files.setOwner(
                        path,
                        path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(OTHER_USER));
            }
            return folder;
        } catch (IOException e) {
            throw new SetupException("cannot make a folder for the database: " + SetupException.reason(e), e);
        }
    }

    @Override
    public void run(List<String> command, Path folder) {
        Child child = launch(command, folder);
        if (!Threads.finishes(child.exitCode(), LONGEST_MILLIS)
                || child.exitCode().join() != 0) {
            throw failure(command.get(0) + " failed");
        }
    }

    @Override
    public int start(List<String> command, Path folder) {
        int port = Ports.free();
        launch(
                command.stream()
                        .map(word -> word.replace(TargetSpec.PORT, Integer.toString(port)))
                        .toList(),
                folder);
        return port;
    }

    /** A database refuses to run as root. Any group but root's will do, and 65534 is nobody's on every Linux. */
    private Child launch(List<String> command, Path folder) {
        List<String> dropping =
                ROOT ? List.of("setpriv", "--reuid", OTHER_USER, "--regid", "65534", "--clear-groups") : List.of();
        return watched(new LocalProcess(
                new TargetSpec(
                        Stream.concat(dropping.stream(), command.stream()).toList(),
                        null,
                        Map.of(),
                        Map.of(),
                        folder.toString()),
                Map.of("LC_ALL", "C")));
    }

    @Override
    public int startContainer(String image, Map<String, String> variables, int port) {
        Container container = new Container(image, null, port, null);
        Launcher.installed().prepare(container);
        Path folder = RealTarget.scratchFolder();
        folders.add(folder);
        int published = Ports.free();
        Child child = watched(Launcher.installed()
                .launch(
                        new TargetSpec(List.of(), null, variables, Map.of(), null).in(container),
                        folder,
                        true,
                        published,
                        null));
        try {
            child.stdin().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return published;
    }

    private Child watched(Child child) {
        children.add(child);
        output = new StderrWatch(child.stderr(), new Recorder(SystemClock.INSTANCE));
        output.alsoDrain(child.stdout());
        return child;
    }

    @Override
    public void requireAlive() {
        if (Cleanup.exiting()) {
            throw new Interrupted(new InterruptedException("exiting"));
        }
        if (children.get(children.size() - 1).exitCode().isDone()) {
            throw failure("the database server ended as it started");
        }
    }

    private SetupException failure(String what) {
        return new SetupException(what + (ROOT && database.image() == null ? ", as the user " + OTHER_USER : "") + ":\n"
                + requireNonNull(output).lastWords().indent(2).stripTrailing());
    }

    private synchronized void close() {
        if (!closed) {
            closed = true;
            Optional.ofNullable(template).ifPresent(DatabaseEngine.Copy::drop);
            children.forEach(Child::discard);
            folders.forEach(Folders::delete);
        }
    }
}
