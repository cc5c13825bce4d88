package dev.mcprace.target;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.auth.Credentials;
import dev.mcprace.backend.Attachments;
import dev.mcprace.base.Folders;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Event;
import dev.mcprace.history.Resource;
import dev.mcprace.history.Transport;
import dev.mcprace.transport.Http;
import dev.mcprace.transport.LegacySseLink;
import dev.mcprace.transport.OperationLink;
import dev.mcprace.transport.StdioLink;
import dev.mcprace.transport.StreamableLink;
import dev.mcprace.transport.Tap;
import dev.mcprace.transport.Valve;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.ExternalCall;
import dev.mcprace.world.Hook;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Link;
import dev.mcprace.world.Nemesis;
import dev.mcprace.world.Recorder;
import dev.mcprace.world.StateStore;
import dev.mcprace.world.TargetSpec;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A process tree, a container or a running server, with its scratch folder. */
public final class RealInstance implements Instance {
    final Attachments attachments;
    private final Recorder recorder;
    private final Path dir;
    private final boolean ownsDir;
    private final boolean ownsHook;
    private final List<RealInstance> sharingDir = new CopyOnWriteArrayList<>(List.of(this));
    private final boolean proxied;
    private final boolean sandboxed;
    private final UnaryOperator<String> placeholders;
    private final @Nullable String url;
    private final Supplier<@Nullable Http> newHttp;
    private final @Nullable Http http;
    private final @Nullable RuntimeHook runtimeHook;
    private final Hook hook;
    private final @Nullable Child child;
    private final @Nullable StderrWatch stderr;
    private final CompletableFuture<Boolean> exitRecorded = new CompletableFuture<>();
    private volatile boolean closing;
    private boolean listening;

    RealInstance(TargetSpec spec, Path dir, boolean ownsDir, Attachments attachments, Recorder recorder) {
        this(spec, dir, ownsDir, attachments, recorder, hooks -> {});
    }

    /** The consumer is told the folder of the hooks, just before the launch. */
    RealInstance(
            TargetSpec spec,
            Path dir,
            boolean ownsDir,
            Attachments attachments,
            Recorder recorder,
            Consumer<Path> beforeLaunch) {
        String port = spec.mentions(TargetSpec.PORT) || (spec.container() != null && spec.url() != null)
                ? Integer.toString(Ports.free())
                : TargetSpec.PORT;
        this.attachments = attachments;
        this.sandboxed = spec.sandboxed();
        this.placeholders = value ->
                attachments.fill(value).replace(TargetSpec.DIR, dir.toString()).replace(TargetSpec.PORT, port);
        TargetSpec resolved = spec.map(placeholders);
        this.recorder = recorder;
        this.dir = dir;
        this.ownsDir = ownsDir;
        this.url = resolved.url();
        this.runtimeHook = spec.hooked() ? RuntimeHook.beside(dir) : null;
        this.ownsHook = true;
        Optional.ofNullable(runtimeHook).map(RuntimeHook::folder).ifPresent(beforeLaunch);
        try {
            this.child = spec.container() != null
                    ? Launcher.installed()
                            .launch(
                                    spec.map(attachments::fill),
                                    dir,
                                    ownsDir,
                                    port.equals(TargetSpec.PORT) ? 0 : Integer.parseInt(port),
                                    runtimeHook)
                    : resolved.launched()
                            ? new LocalProcess(
                                    resolved,
                                    runtimeHook == null
                                            ? resolved.env()
                                            : runtimeHook.addedTo(
                                                    resolved.env(), spec.hasFolder() ? dir.toString() : ""),
                                    runtimeHook == null ? List.of(dir) : List.of(dir, runtimeHook.folder()))
                            : null;
        } catch (RuntimeException e) {
            Optional.ofNullable(runtimeHook).ifPresent(RuntimeHook::delete);
            throw e;
        }
        this.hook = new Hooks(
                attachments.hook(),
                runtimeHook == null ? Hook.NONE : runtimeHook,
                runtimeHook != null && spec.hasFolder()
                        ? new Strace(dir, runtimeHook.folder(), this::unhooked)
                        : Hook.NONE);
        this.proxied = spec.container() != null;
        this.stderr = child == null ? null : new StderrWatch(child.stderr(), recorder);
        String address = url;
        this.newHttp = () -> address == null
                ? null
                : new Http(
                        address,
                        resolved.headers(),
                        Credentials.of(
                                spec.users(), address, SystemClock.INSTANCE, command -> Shell.ask(fill(command))));
        this.http = newHttp.get();
        if (child != null && stderr != null) {
            watch(child, stderr);
        }
    }

    private RealInstance(RealInstance origin, Life life, boolean sameStderr) {
        this.attachments = origin.attachments;
        this.sandboxed = origin.sandboxed;
        this.placeholders = origin.placeholders;
        this.recorder = new Recorder(SystemClock.INSTANCE);
        this.dir = origin.dir;
        this.ownsDir = false;
        this.ownsHook = false;
        this.url = origin.url;
        this.runtimeHook = origin.runtimeHook;
        this.hook = origin.hook;
        this.child = life;
        this.proxied = false;
        this.stderr = sameStderr
                ? requireNonNull(origin.stderr).handedTo(recorder)
                : new StderrWatch(life.stderr(), recorder);
        this.newHttp = origin.newHttp;
        this.http = newHttp.get();
        watch(life, stderr);
    }

    /** A server that came of a cheap reset of this one, with its folder, its port and its hooks, and a history of its own. */
    RealInstance next(Life life, boolean sameStderr) {
        return new RealInstance(this, life, sameStderr);
    }

    private void watch(Child launched, StderrWatch watch) {
        if (url != null) {
            watch.alsoDrain(launched.stdout());
        }
        Threads.start(() -> {
            int code = Threads.result(launched.exitCode());
            String lastWords = watch.lastWords();
            if (!closing) {
                recorder.record(at -> new Event.Exited(at, code, lastWords));
            }
            exitRecorded.complete(true);
        });
    }

    @Override
    public Recorder recorder() {
        return recorder;
    }

    Path dir() {
        return dir;
    }

    @Nullable
    String url() {
        return url;
    }

    Path hookFolder() {
        return requireNonNull(runtimeHook).folder();
    }

    /** Those in which a hook has been loaded. */
    Set<String> runtimes() {
        return runtimeHook == null
                ? Set.of()
                : Set.copyOf(runtimeHook.runtimes().values());
    }

    /** Notes another instance on the same folder. */
    RealInstance sharingWith(RealInstance other) {
        sharingDir.removeIf(known -> known != this && !known.alive());
        sharingDir.add(other);
        return other;
    }

    boolean ownsDir() {
        return ownsDir;
    }

    @Override
    public StateStore store() {
        return attachments.around(new ScratchFolder(
                dir,
                child == null ? () -> {} : child::fetchFiles,
                () -> sharingDir.stream()
                        .flatMap(instance -> instance.processes().stream())
                        .toList()));
    }

    @Override
    public Nemesis nemesis() {
        return new ProcessNemesis(child, stderr == null ? new Valve() : stderr.valve, dir, attachments);
    }

    @Override
    public Hook hook() {
        return hook;
    }

    /** The processes that do the work and have no hook of their own. A wrapper has children, and a server mostly has none. */
    private List<ProcessHandle> unhooked() {
        return leaves().filter(
                        process -> !requireNonNull(runtimeHook).runtimes().containsKey(Sandbox.ownId(process)))
                .toList();
    }

    private Stream<ProcessHandle> leaves() {
        List<ProcessHandle> all = processes();
        return all.stream()
                .filter(process -> all.stream()
                        .noneMatch(
                                other -> other.parent().filter(process::equals).isPresent()));
    }

    private List<ProcessHandle> processes() {
        return child == null ? List.of() : child.processes();
    }

    @Override
    public List<String> running() {
        // A process that has ended and has not been reaped has no command.
        List<String> names = processes().stream()
                .flatMap(process -> process.info().command().stream())
                .map(command -> new File(command).getName())
                .toList();
        return names.isEmpty() && alive() ? List.of("the server") : names;
    }

    @Override
    public List<String> children() {
        return leaves().flatMap(process -> process.info().commandLine().stream())
                .map(line -> line.replaceFirst("^\\S*/", "").strip())
                .toList();
    }

    @Override
    public Map<Resource, Long> holdings() {
        List<ProcessHandle> all = processes();
        Map<Resource, Long> holdings = new EnumMap<>(Resource.class);
        Usage.of(all).ifPresent(usage -> {
            holdings.put(Resource.THREADS, usage.threads());
            holdings.put(
                    Resource.DESCRIPTORS,
                    all.stream().mapToLong(Usage::descriptors).sum());
        });
        all.stream()
                .flatMap(
                        process -> Optional.ofNullable(runtimeHook).flatMap(known -> known.liveBytes(process)).stream())
                .forEach(bytes -> holdings.merge(Resource.MEMORY, bytes, Long::sum));
        return holdings;
    }

    @Override
    public OptionalLong cpuMillis() {
        return processes().stream()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .mapToLong(Duration::toMillis)
                .reduce(Long::sum);
    }

    @Override
    public Finished run(String command) {
        return Shell.run(command);
    }

    @Override
    public Link connectOperations(int connection, Function<JsonNode, ExternalCall> meaning) {
        return new OperationLink(new Tap(recorder, connection), meaning, Shell::run);
    }

    @Override
    public String fill(String template) {
        return placeholders.apply(template);
    }

    @Override
    public boolean alive() {
        return child == null || !child.exitCode().isDone();
    }

    @Override
    public void awaitExit(long millis) {
        if (child != null) {
            Threads.finishes(exitRecorded, millis);
        }
    }

    @Override
    public Link connect(Transport transport, int connection, int user, long patienceMillis) {
        Tap tap = new Tap(recorder, connection);
        return switch (transport) {
            case STDIO -> new StdioLink(requireNonNull(child).stdin(), child.stdout(), tap);
            case HTTP -> new StreamableLink(requireNonNull(http).as(user), tap);
            case SSE -> new LegacySseLink(requireNonNull(http).as(user), tap, patienceMillis);
        };
    }

    /** For a process that speaks something other than MCP. */
    public Child child() {
        return requireNonNull(child);
    }

    @Override
    public void awaitListening(Duration patience) {
        if (child == null || url == null) {
            return;
        }
        Deadline deadline = SystemClock.INSTANCE.in(patience);
        while (!listening && !(proxied ? Ports.speaks(url) : Ports.accepts(url))) {
            if (!alive()) {
                throw failure("the server ended before it listened on " + url);
            }
            if (deadline.passed()) {
                throw failure("nothing listens on " + url + " after " + Text.seconds(patience.toMillis())
                        + ". Check the port" + (proxied ? " and that the server binds 0.0.0.0" : "")
                        + ", or raise --start-timeout.");
            }
            Threads.sleep(10);
        }
        listening = true;
    }

    @Override
    public SetupException failure(String what) {
        if (child == null || stderr == null) {
            return new SetupException(what);
        }
        String exit = alive() ? "" : "\nIt exited with code " + child.exitCode().join() + ".";
        String said = alive() ? stderr.tail() : stderr.lastWords();
        return new SetupException(what
                + exit
                + (said.isEmpty()
                        ? "\nIts stderr is empty."
                        : "\nThe end of its stderr:\n" + said.indent(2).stripTrailing())
                + (sandboxed
                        ? "\nUnder --sandbox it has no network and can write only to {dir}. Install it beforehand, and try --env 'HOME={dir}'."
                        : "")
                + (runtimeHook != null && runtimeHook.isNamedIn(said)
                        ? "\nThat names our hook, so try --no-hooks."
                        : ""));
    }

    @Override
    public void beginScenario() {
        recorder.renewAllowance();
        if (stderr != null) {
            stderr.renewAllowance();
        }
    }

    @Override
    public void expectExit() {
        closing = true;
    }

    @Override
    public synchronized void stop() {
        expectExit();
        if (child != null && stderr != null) {
            stderr.valve.open();
            child.stop();
        }
    }

    CompletableFuture<Boolean> closeInBackground() {
        return Threads.supply(() -> {
            close();
            return true;
        });
    }

    @Override
    public synchronized void close() {
        expectExit();
        if (child != null && stderr != null) {
            stderr.valve.open();
            child.discard();
        }
        if (runtimeHook != null) {
            hook.end();
            if (ownsHook) {
                runtimeHook.delete();
            }
        }
        if (ownsDir) {
            attachments.close();
            Folders.delete(dir);
        }
        Cleanup.forget(this);
    }
}
