package dev.mcprace.target;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.base.Threads;
import dev.mcprace.target.OriginSocket.Report;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Instance;
import dev.mcprace.world.TargetSpec;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A launched server that serves nobody itself, and gives one new {@link Life} after another. Its hooks find a socket
 * named {@code reset} beside them, over which the exchange is:
 *
 * <pre>
 * Python: ready, and then for each life: START pipes FORK started [exited] END ended
 * Node:   loaded START ready END detached ended, and then for each life: START started END detached ended
 * </pre>
 *
 * A hook says {@code unsafe} in place of an event when it has found what a reset would lose or keep. That, or silence,
 * loses the origin. A wrapper on Node.js says {@code loaded} too, but is never ready. An origin ends, with its fork, when
 * the socket closes, and so does not outlive us.
 */
final class Origin {
    // Node.js never frees an ES module, so each reload costs about a megabyte.
    private static final int MOST_RELOADS = 300;
    // A life that takes longer to end is stuck in its own code.
    private static final long ENDING_MILLIS = 2000;
    private static final int KILLED = 137;

    private final RealInstance home;
    private final long patienceMillis;
    private final CompletableFuture<Boolean> booted;
    private @Nullable OriginSocket socket;
    private @Nullable Report chosen;
    private List<ProcessHandle> lasting = List.of();
    private byte[] banner = new byte[0];
    private volatile CompletableFuture<Integer> exit = new CompletableFuture<>();
    private volatile boolean lost;
    private volatile String hazard = "";
    private volatile String safeForkPoint = "";
    private long pid;
    private boolean inUse;
    private final AtomicInteger resets = new AtomicInteger();

    /** The life that was last handed out, and the one that is being made ahead. */
    private @Nullable Instance given;

    private @Nullable CompletableFuture<Optional<Instance>> ahead;

    /** Returns at once. The fork point is a module before whose import Python is to stop, or empty for its first loop. */
    Origin(Function<Consumer<Path>, RealInstance> launcher, boolean onlyPython, String forkPoint, long patienceMillis) {
        this.patienceMillis = patienceMillis;
        this.home = launcher.apply(hooks -> listenIn(hooks, forkPoint));
        Deadline deadline = SystemClock.INSTANCE.in(patienceMillis);
        CompletableFuture<Void> unused = home.child().exitCode().thenAccept(code -> {
            exit.complete(code);
            lose();
        });
        this.booted = Threads.supply(() -> succeeds(() -> boot(onlyPython, deadline)));
    }

    private void listenIn(Path hooks, String forkPoint) {
        try {
            Files.writeString(hooks.resolve("fork-point"), forkPoint);
            socket = new OriginSocket(hooks.resolve("reset"), code -> exit.complete(code));
        } catch (IOException pathTooLong) {
            lost = true;
        }
    }

    boolean lost() {
        return lost;
    }

    /** What the server has that a reset would lose or keep, if that is why it is lost. */
    String hazard() {
        return hazard;
    }

    /** The last import before it had that. Empty if there is none. */
    String safeForkPoint() {
        return safeForkPoint;
    }

    int resets() {
        return resets.get();
    }

    private interface Exchange {
        void run() throws IOException;
    }

    private boolean succeeds(Exchange exchange) {
        try {
            if (!lost && socket != null) {
                exchange.run();
                return true;
            }
        } catch (IOException | UncheckedIOException e) {
            hazard = e instanceof OriginSocket.Unsafe
                    ? String.valueOf(e.getMessage()).replace(home.dir().toString(), TargetSpec.DIR)
                    : "";
            safeForkPoint = e instanceof OriginSocket.Unsafe unsafe ? unsafe.before : "";
        }
        lose();
        return false;
    }

    private void lose() {
        lost = true;
        Optional.ofNullable(socket).ifPresent(OriginSocket::close);
    }

    private Report await(Deadline deadline, String... events) throws IOException {
        return requireNonNull(socket).await(deadline, events);
    }

    private void order(JsonNode order) throws IOException {
        requireNonNull(chosen).answer(order);
    }

    private JsonNode start() {
        return Json.object("order", "start", "http", home.url() != null);
    }

    private boolean forks() {
        return requireNonNull(chosen).json().path("runtime").asText().equals("python");
    }

    private void boot(boolean onlyPython, Deadline deadline) throws IOException {
        if (onlyPython) {
            // Forks get pipes of their own, and a server with no fork point now exits in place of keeping us waiting.
            home.child().stdin().close();
        }
        Report report = await(deadline, "loaded", "ready");
        while (report.event().equals("loaded")) {
            copyFiles(home.dir(), startingFiles(report));
            report.answer(start());
            report = await(deadline, "loaded", "ready");
        }
        chosen = report;
        requireNonNull(socket).admitNoMore();
        long id = report.json().path("pid").asLong();
        ProcessHandle server = home.child().processes().stream()
                .filter(process -> Sandbox.ownId(process) == id)
                .findFirst()
                .orElseThrow(() -> new IOException("a process that is not ours"));
        pid = server.pid();
        requireOurPipes(server);
        List<ProcessHandle> children = server.descendants().toList();
        lasting = home.child().processes().stream()
                .filter(process -> !children.contains(process))
                .toList();
        if (forks()) {
            copyFiles(home.dir(), startingFiles(report));
            InputStream stdout = home.child().stdout();
            banner = home.url() == null ? stdout.readNBytes(stdout.available()) : banner;
        } else {
            endReload(new SharedPipes(home.child()));
        }
    }

    /** A wrapper that stands between us and the server would be bypassed by a fork, and not be reset by a reload. */
    private void requireOurPipes(ProcessHandle server) throws IOException {
        ProcessHandle launched = server;
        while (launched.parent()
                .filter(parent -> !parent.equals(ProcessHandle.current()))
                .isPresent()) {
            launched = launched.parent().orElse(launched);
        }
        for (int number = 0; number <= 1; number++) {
            Path pipe = Files.readSymbolicLink(descriptor(server.pid(), number));
            if (!pipe.equals(Files.readSymbolicLink(descriptor(launched.pid(), number)))) {
                throw new OriginSocket.Unsafe("a wrapper that relays its input or output");
            }
        }
    }

    private static Path descriptor(long pid, int number) {
        return Path.of("/proc/" + pid + "/fd/" + number);
    }

    private Path startingFiles(Report of) {
        return home.hookFolder().resolve("files-" + of.json().path("pid").asLong());
    }

    /** With their modes and times, which a {@link Snapshot} does not keep. */
    private static void copyFiles(Path from, Path to) throws IOException {
        if (!Snapshot.of(from).restorable()) {
            throw new OriginSocket.Unsafe("files that cannot be put back");
        }
        Files.createDirectories(to);
        try (Stream<Path> all = Files.walk(from)) {
            for (Path file : all.skip(1).toList()) {
                Files.copy(file, to.resolve(from.relativize(file)), COPY_ATTRIBUTES, NOFOLLOW_LINKS);
            }
        }
    }

    boolean booted() {
        return booted.isDone();
    }

    boolean gave(Instance instance) {
        return instance.equals(given);
    }

    /** Does this and then begins the next life, both in the background. */
    void startAhead(Runnable first) {
        ahead = Threads.supply(() -> {
            first.run();
            return renew();
        });
    }

    /** Empty if it is lost, or the last life has not been ended. */
    Optional<Instance> next() {
        Optional<Instance> next = ahead == null ? renew() : Threads.result(ahead);
        // A server may end by itself when it is left idle.
        if (ahead != null && next.isPresent() && exit.isDone()) {
            next.get().close();
            next = renew();
        }
        ahead = null;
        given = next.orElse(null);
        return next;
    }

    private synchronized Optional<Instance> renew() {
        List<Instance> next = new ArrayList<>();
        if (!inUse && Threads.result(booted)) {
            inUse = succeeds(() -> next.add(begin()));
        }
        return next.stream().findFirst();
    }

    private RealInstance begin() throws IOException {
        String url = home.url();
        if ((!forks() && resets() >= MOST_RELOADS) || (url != null && Ports.accepts(url))) {
            throw new IOException("worn out, or its port is taken");
        }
        Folders.empty(home.dir());
        copyFiles(startingFiles(requireNonNull(chosen)), home.dir());
        exit = new CompletableFuture<>();
        Deadline deadline = SystemClock.INSTANCE.in(patienceMillis);
        RealInstance instance = forks() ? fork(deadline) : reload();
        await(deadline, "started");
        resets.incrementAndGet();
        return instance;
    }

    private RealInstance fork(Deadline deadline) throws IOException {
        order(start());
        JsonNode pipes = await(deadline, "pipes").json();

        // Java cannot receive a descriptor, but can open another process's pipe by its name.
        Function<String, String> pipe =
                name -> descriptor(pid, pipes.path(name).asInt()).toString();
        FileOutputStream stdin = new FileOutputStream(pipe.apply("stdin"));
        FileInputStream stdout = new FileInputStream(pipe.apply("stdout"));
        FileInputStream stderr = new FileInputStream(pipe.apply("stderr"));
        order(Json.object("order", "fork"));
        InputStream printed = new SequenceInputStream(new ByteArrayInputStream(banner), stdout);
        Runnable end = ending(() -> endFork(List.of(stdin, stdout, stderr)));
        return home.next(new Life(home.child(), stdin, printed, stderr, exit, end), false);
    }

    private RealInstance reload() throws IOException {
        SharedPipes pipes = new SharedPipes(home.child());
        Runnable end = ending(() -> endReload(pipes));
        // An HTTP server's stdout is a log, which the origin goes on draining.
        InputStream stdout = home.url() == null ? pipes.stdout() : InputStream.nullInputStream();
        RealInstance instance = home.next(
                new Life(home.child(), pipes.stdin(), stdout, InputStream.nullInputStream(), exit, end), true);
        order(start());
        return instance;
    }

    /** Acts once, however often it is run. */
    private Runnable ending(Exchange end) {
        CompletableFuture<Integer> itsExit = exit;
        int number = resets() + 1;
        return () -> {
            synchronized (this) {
                if (inUse && resets() == number) {
                    inUse = false;
                    home.child().thaw();
                    if (!succeeds(end)) {
                        home.stop();
                    }
                    itsExit.complete(KILLED);
                }
            }
        };
    }

    private void endFork(List<Closeable> pipes) throws IOException {
        order(Json.object("order", "end"));
        await(SystemClock.INSTANCE.in(ENDING_MILLIS), "ended");
        leftOver().forEach(ProcessHandle::destroyForcibly);
        for (Closeable pipe : pipes) {
            pipe.close();
        }
    }

    private void endReload(SharedPipes pipes) throws IOException {
        pipes.end();
        order(Json.object("order", "end", "boundary", pipes.boundary));
        // Not sooner, or the server's own code would read the boundary.
        await(SystemClock.INSTANCE.in(ENDING_MILLIS), "detached");
        CompletableFuture<Boolean> cleared = pipes.clear(home.url() == null);
        await(SystemClock.INSTANCE.in(ENDING_MILLIS), "ended");
        if (!Threads.finishes(cleared, ENDING_MILLIS) || !Threads.result(cleared)) {
            throw new IOException("pipes that were not cleared");
        }
        if (!leftOver().isEmpty()) {
            throw new OriginSocket.Unsafe("a child process");
        }
    }

    private List<ProcessHandle> leftOver() {
        return home.child().processes().stream()
                .filter(process -> !lasting.contains(process))
                .toList();
    }

    void close() {
        lose();
        // Either may be copying files into a folder that is about to be deleted.
        Cleanup.awaitAll(ahead == null ? List.of(booted) : List.of(booted, ahead.thenApply(Optional::isPresent)));
        home.close();
    }
}
