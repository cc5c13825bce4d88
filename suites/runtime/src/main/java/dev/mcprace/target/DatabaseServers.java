package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Interrupted;
import dev.mcprace.base.Platform;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.world.Container;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Recorder;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Starts database servers, and ends them all. */
final class DatabaseServers implements DatabaseEngine.Starter {
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    private static final String OTHER_USER = "nobody";
    private static final long LONGEST_MILLIS = 120_000;
    private static final long RETRYING_MILLIS = 10;
    /** Ends the server when our end of its stdin closes, as it does even after SIGKILL. */
    private static final String LIFELINE =
            "exec 3<&0; { read -r _ <&3; kill $$; } >/dev/null 2>&1 & exec \"$@\" </dev/null";

    private final List<Path> folders = new CopyOnWriteArrayList<>();
    private final Set<Child> children = ConcurrentHashMap.newKeySet();

    private final class Started implements DatabaseEngine.Server {
        private final Child child;
        private final int port;
        private final String user;
        private final StderrWatch output;

        Started(Child child, int port, String user) {
            this.child = child;
            this.port = port;
            this.user = user;
            children.add(child);
            output = new StderrWatch(child.stderr(), new Recorder(SystemClock.INSTANCE));
            output.alsoDrain(child.stdout());
        }

        @Override
        public int port() {
            return port;
        }

        @Override
        public <T> T await(Callable<T> connect, Predicate<Exception> starting) {
            for (Deadline deadline = SystemClock.INSTANCE.in(LONGEST_MILLIS); ; Threads.sleep(RETRYING_MILLIS)) {
                try {
                    return connect.call();
                } catch (Exception e) {
                    if (Cleanup.exiting()) {
                        throw new Interrupted(new InterruptedException("exiting"));
                    }
                    if (child.exitCode().isDone()) {
                        throw failure("the database server ended as it started");
                    }
                    if (deadline.passed() || !starting.test(e)) {
                        throw new SetupException("the database did not come up: " + e.getMessage(), e);
                    }
                }
            }
        }

        SetupException failure(String what) {
            return new SetupException(what + (user.isEmpty() ? "" : ", as the user " + user) + ":\n"
                    + output.lastWords().indent(2).stripTrailing());
        }

        @Override
        public void stop() {
            child.discard();
            children.remove(child);
        }
    }

    /** Packages put servers into folders that only root has on its PATH. */
    @Override
    public Optional<Path> program(String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(name, "/usr/sbin/" + name, "/usr/libexec/" + name))
                .flatMap(name -> Programs.find(name).stream())
                .findFirst();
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
        Started started = launch(command, folder, 0);
        if (!Threads.finishes(started.child.exitCode(), LONGEST_MILLIS)
                || started.child.exitCode().join() != 0) {
            throw started.failure(command.get(0) + " failed");
        }
    }

    @Override
    public DatabaseEngine.Server start(List<String> command, Path folder) {
        int port = Ports.free();
        return launch(
                Stream.concat(
                                Platform.WINDOWS ? Stream.empty() : Stream.of("sh", "-c", LIFELINE, "sh"),
                                command.stream().map(word -> word.replace(TargetSpec.PORT, Integer.toString(port))))
                        .toList(),
                folder,
                port);
    }

    /** A database refuses to run as root. Any group but root's will do, and 65534 is nobody's on every Linux. */
    private Started launch(List<String> command, Path folder, int port) {
        List<String> dropping =
                ROOT ? List.of("setpriv", "--reuid", OTHER_USER, "--regid", "65534", "--clear-groups") : List.of();
        return new Started(
                new LocalProcess(
                        new TargetSpec(
                                Stream.concat(dropping.stream(), command.stream())
                                        .toList(),
                                null,
                                Map.of(),
                                Map.of(),
                                folder.toString()),
                        Map.of("LC_ALL", "C")),
                port,
                ROOT ? OTHER_USER : "");
    }

    @Override
    public DatabaseEngine.Server startContainer(String image, Map<String, String> variables, int port) {
        Container container = new Container(image, null, port, null);
        Launcher.installed().prepare(container);
        Path folder = RealTarget.scratchFolder();
        folders.add(folder);
        int published = Ports.free();
        Started started = new Started(
                Launcher.installed()
                        .launch(
                                new TargetSpec(List.of(), null, variables, Map.of(), null).in(container),
                                folder,
                                true,
                                published,
                                null),
                published,
                "");
        try {
            started.child.stdin().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return started;
    }

    void close() {
        children.forEach(Child::discard);
        folders.forEach(Folders::delete);
    }
}
