package dev.mcprace.target;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.Platform;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A child process. Where {@code setsid} exists it leads its own group, so that orphaned grandchildren end with it. */
final class LocalProcess implements Child {
    /** What MCP clients pass on to the servers that they launch. */
    private static final List<String> INHERITED = List.of(
            "HOME",
            "LOGNAME",
            "PATH",
            "SHELL",
            "TERM",
            "USER",
            "LANG",
            "LC_ALL",
            "TMPDIR",
            "JAVA_HOME",
            "APPDATA",
            "HOMEDRIVE",
            "HOMEPATH",
            "LOCALAPPDATA",
            "PATHEXT",
            "PROCESSOR_ARCHITECTURE",
            "PROGRAMFILES",
            "SYSTEMDRIVE",
            "SYSTEMROOT",
            "TEMP",
            "USERNAME",
            "USERPROFILE");

    private static final Optional<Path> SETSID =
            Programs.find("setsid").filter(found -> Platform.has("setsid", Platform.HAS_SIGNALS));
    private static final long LOOKING_MILLIS = 100;
    private static final long TERM_GRACE_MILLIS = 700;

    private final Strays strays = new Strays();
    private final Set<ProcessHandle> descendants = ConcurrentHashMap.newKeySet();
    private final Process process;
    private final boolean sandboxed;
    private final CompletableFuture<Integer> exitCode;
    private volatile boolean frozen;
    private @Nullable Affinity ownCores;
    private @Nullable Signaller signaller;
    private boolean stopped;

    LocalProcess(TargetSpec spec, Map<String, String> variables) {
        this(spec, variables, List.of());
    }

    /** In a sandbox, it may write to these folders alone. */
    LocalProcess(TargetSpec spec, Map<String, String> variables, List<Path> ours) {
        sandboxed = spec.sandboxed();
        ProcessBuilder builder = new ProcessBuilder();
        Map<String, String> env = builder.environment();
        env.keySet().removeIf(name -> !INHERITED.contains(name.toUpperCase(Locale.ROOT)));
        env.putAll(variables);
        env.put(Strays.VARIABLE, strays.tag);
        Path cwd = Path.of(Objects.toString(spec.cwd(), "")).toAbsolutePath();
        if (!Files.isDirectory(cwd)) {
            throw new SetupException("--cwd " + cwd + " is not a folder");
        }
        String program = spec.command().get(0);
        List<String> own = Programs.resolved(spec.command(), env, cwd);
        List<String> command = sandboxed ? Sandbox.around(own, env, cwd, ours) : own;
        SETSID.ifPresent(setsid -> command.add(0, setsid.toString()));
        try {
            process = builder.command(command).directory(cwd.toFile()).start();
        } catch (IOException e) {
            throw new SetupException("cannot start '" + program + "': " + SetupException.reason(e), e);
        }
        // Not onExit(), which waits for a read of stdout that a grandchild can hold open.
        exitCode = Threads.supply(() -> {
            try {
                return process.waitFor();
            } catch (InterruptedException e) {
                throw new Interrupted(e);
            }
        });
        if (!Platform.HAS_PROC) {
            // A process whose parent has died is nobody's descendant, so each is noted while it still is one.
            Threads.start(() -> {
                while (!Threads.finishes(exitCode, LOOKING_MILLIS)) {
                    tree();
                }
            });
        }
    }

    /** What its processes have in {@link Strays#VARIABLE}. */
    String tag() {
        return strays.tag;
    }

    @Override
    public OutputStream stdin() {
        return process.getOutputStream();
    }

    @Override
    public InputStream stdout() {
        return process.getInputStream();
    }

    @Override
    public InputStream stderr() {
        return process.getErrorStream();
    }

    @Override
    public CompletableFuture<Integer> exitCode() {
        return exitCode;
    }

    @Override
    public boolean freezable() {
        return Platform.HAS_SIGNALS;
    }

    @Override
    public synchronized void freeze() {
        if (stopped) {
            return;
        }
        frozen = true;
        signal("STOP");
    }

    @Override
    public synchronized void thaw() {
        if (frozen) {
            signal("CONT");
        }
        frozen = false;
    }

    @Override
    public synchronized void keepToOneCore(boolean wanted) {
        if (wanted && ownCores == null) {
            ownCores = Affinity.of(process.toHandle()).orElse(null);
        }
        if (ownCores != null && !stopped) {
            (wanted ? ownCores.one(process.pid()) : ownCores)
                    .apply(tree().stream().filter(ProcessHandle::isAlive).toList());
        }
    }

    @Override
    public synchronized void stop() {
        if (stopped) {
            return;
        }
        stopped = true;
        // Listed first, as a dead parent has no descendants. Handles, because Process.destroy blocks on a full pipe.
        List<ProcessHandle> tree = tree();
        if (frozen) {
            signalIfPossible("CONT");
        }
        frozen = false;
        terminate(tree);
        awaitExit(process, TERM_GRACE_MILLIS);
        tree.forEach(ProcessHandle::destroyForcibly);
        if (SETSID.isPresent()) {
            signalIfPossible("KILL");
        }
        if (signaller != null) {
            signaller.close();
        }
        strays.end();
        awaitExit(process, TERM_GRACE_MILLIS);
    }

    @Override
    public void send(Signal signal) {
        if (!Platform.HAS_SIGNALS) {
            tree().forEach(ProcessHandle::destroyForcibly);
        } else if (sandboxed && signal == Signal.TERM) {
            terminate(tree());
        } else {
            signal(signal.name());
        }
    }

    /** bubblewrap would end at once, and take with it a server that is still saving. */
    private void terminate(List<ProcessHandle> tree) {
        tree.stream().filter(one -> !sandboxed || one.pid() != process.pid()).forEach(ProcessHandle::destroy);
    }

    @Override
    public void prepareSignals() {
        if (Platform.HAS_SIGNALS) {
            signal("0");
        }
    }

    @Override
    public List<ProcessHandle> processes() {
        return Stream.concat(tree().stream(), strays.find())
                .distinct()
                .filter(ProcessHandle::isAlive)
                .toList();
    }

    @Override
    public Optional<Usage> usage() {
        return Usage.of(tree());
    }

    private List<ProcessHandle> tree() {
        descendants.removeIf(known -> !known.isAlive());
        process.descendants().forEach(descendants::add);
        return Stream.concat(descendants.stream(), Stream.of(process.toHandle()))
                .toList();
    }

    private void signalIfPossible(String name) {
        try {
            signal(name);
        } catch (SetupException e) {
            // The handles and the tag still reach the processes.
        }
    }

    private synchronized void signal(String name) {
        String ids = SETSID.isPresent()
                ? "-" + process.pid()
                : tree().stream().map(handle -> Long.toString(handle.pid())).collect(joining(" "));
        try {
            signaller = signaller == null ? new Signaller() : signaller;
            signaller.send(name, ids);
        } catch (SetupException e) {
            // A Ctrl-C ends a shell that has not set its trap yet.
            signaller = new Signaller();
            signaller.send(name, ids);
        }
    }

    /** Clean-up has to finish even while the run is being interrupted. */
    static void awaitExit(Process process, long millis) {
        boolean interrupted = Thread.interrupted();
        try {
            process.waitFor(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
