package dev.mcprace.target;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Deadline;
import dev.mcprace.base.Folders;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Recorder;
import dev.mcprace.history.Transport;
import dev.mcprace.transport.Http;
import dev.mcprace.transport.LegacySseLink;
import dev.mcprace.transport.Link;
import dev.mcprace.transport.StdioLink;
import dev.mcprace.transport.StreamableLink;
import dev.mcprace.transport.Tap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One life of a target: a launched server with its scratch folder, or a server that was already running. */
public final class Instance implements AutoCloseable {
    private final Recorder recorder;
    private final Path dir;
    private final boolean ownsDir;
    private final boolean proxied;
    private final UnaryOperator<String> placeholders;
    private final @Nullable String url;
    private final @Nullable Http http;
    private final @Nullable Child child;
    private final @Nullable StderrWatch stderr;
    private final CompletableFuture<Boolean> exitRecorded = new CompletableFuture<>();
    private volatile boolean closing;
    private boolean listening;

    Instance(TargetSpec spec, Path dir, boolean ownsDir, Recorder recorder) {
        String port = spec.mentions(TargetSpec.PORT) || (spec.container() != null && spec.url() != null)
                ? Integer.toString(Ports.free())
                : TargetSpec.PORT;
        this.placeholders =
                value -> value.replace(TargetSpec.DIR, dir.toString()).replace(TargetSpec.PORT, port);
        TargetSpec resolved = spec.map(placeholders);
        this.recorder = recorder;
        this.dir = dir;
        this.ownsDir = ownsDir;
        this.url = resolved.url();
        this.child = spec.container() != null
                ? Launcher.installed()
                        .launch(spec, dir, ownsDir, port.equals(TargetSpec.PORT) ? 0 : Integer.parseInt(port))
                : resolved.launched() ? new LocalProcess(resolved) : null;
        this.proxied = spec.container() != null;
        this.stderr = child == null ? null : new StderrWatch(child.stderr(), recorder);
        this.http = url == null ? null : new Http(url, resolved.headers());
        if (child != null && stderr != null) {
            watch(child, stderr);
        }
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

    public Recorder recorder() {
        return recorder;
    }

    public Path dir() {
        return dir;
    }

    boolean ownsDir() {
        return ownsDir;
    }

    /** The scratch folder, holding the server's files as they are now. */
    public Path files() {
        if (child != null) {
            child.fetchFiles();
        }
        return dir;
    }

    /** The text with this instance's {dir} and {port}. */
    public String fill(String template) {
        return placeholders.apply(template);
    }

    public boolean alive() {
        return child == null || !child.exitCode().isDone();
    }

    /** Gives a server that seems to be going down the time to do so, and its exit the time to be recorded. */
    public void awaitExit(long millis) {
        if (child != null) {
            Threads.finishes(exitRecorded, millis);
        }
    }

    public Link connect(Transport transport, int connection, long patienceMillis) {
        Tap tap = new Tap(recorder, connection);
        return switch (transport) {
            case STDIO -> new StdioLink(requireNonNull(child).stdin(), child.stdout(), tap);
            case HTTP -> new StreamableLink(requireNonNull(http), tap);
            case SSE -> new LegacySseLink(requireNonNull(http), tap, patienceMillis);
        };
    }

    /** For a process that speaks something other than MCP. */
    public Child child() {
        return requireNonNull(child);
    }

    /** Waits until a launched HTTP server accepts connections. */
    public void awaitListening(Duration patience) {
        if (child == null || url == null) {
            return;
        }
        Deadline deadline = Deadline.in(patience);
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

    /** A failure to start, with what the server itself had to say. */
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
                        : "\nThe end of its stderr:\n" + said.indent(2).stripTrailing()));
    }

    public void beginScenario() {
        recorder.renewAllowance();
        if (stderr != null) {
            stderr.renewAllowance();
        }
    }

    /** Does nothing to a server that we did not launch. */
    public void perform(Action action) {
        if (child == null || stderr == null) {
            return;
        }
        switch (action) {
            case STALL_STDERR -> stderr.valve.shut();
            case RESUME -> stderr.valve.open();
            case FREEZE -> {
                if (child.freezable()) {
                    child.freeze();
                }
            }
            case THAW -> {
                if (child.freezable()) {
                    child.thaw();
                }
            }
            default -> {}
        }
    }

    /** From now on an exit is our own doing. */
    public void expectExit() {
        closing = true;
    }

    /** Ends the server and keeps its folder. */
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
        if (ownsDir) {
            Folders.delete(dir);
        }
        Cleanup.forget(this);
    }
}
