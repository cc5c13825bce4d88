package dev.mcprace.simulation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.history.Event;
import dev.mcprace.history.Resource;
import dev.mcprace.history.Transport;
import dev.mcprace.world.ExternalCall;
import dev.mcprace.world.Hook;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Link;
import dev.mcprace.world.Nemesis;
import dev.mcprace.world.Recorder;
import dev.mcprace.world.StateStore;
import dev.mcprace.world.TargetSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A simulated process with its folder, or the address of one that another target started. */
final class SimulatedInstance implements Instance {
    private static final long STOP_MILLIS = 10;
    private static final long LAST_WORDS_MILLIS = 300;

    final MemoryFolder folder;
    private final Machine machine;
    private final Recorder recorder;
    private final String port;
    private final @Nullable String url;
    private final @Nullable Http http;
    private final TargetSpec resolved;
    private final @Nullable SimulatedProcess process;
    private final @Nullable StderrWatch stderr;
    private boolean closing;
    private boolean exitRecorded;
    private boolean listening;

    SimulatedInstance(Machine machine, TargetSpec spec, MemoryFolder folder, Recorder recorder) {
        this.machine = machine;
        this.folder = folder;
        this.recorder = recorder;
        this.port = spec.mentions(TargetSpec.PORT) ? Integer.toString(machine.freePort()) : TargetSpec.PORT;
        this.resolved = spec.map(this::fill);
        this.url = resolved.url();
        this.http = url == null ? null : new Http(machine, url, resolved.headers());
        this.process = spec.launched() ? new SimulatedProcess(machine, resolved, folder) : null;
        this.stderr = process == null
                ? null
                : new StderrWatch(
                        process.stderr, recorder, () -> machine.clock.after(machine.latency(), this::recordExit));
        if (process != null && stderr != null) {
            process.onExit(stderr.valve::open);
        }
    }

    private void recordExit() {
        if (!closing) {
            int code = requireNonNull(requireNonNull(process).exitCode());
            recorder.record(
                    at -> new Event.Exited(at, code, requireNonNull(stderr).tail()));
        }
        exitRecorded = true;
    }

    @Override
    public Recorder recorder() {
        return recorder;
    }

    @Override
    public StateStore store() {
        return folder;
    }

    @Override
    public Nemesis nemesis() {
        return new ProcessNemesis(process, stderr == null ? new Valve() : stderr.valve, machine.clock);
    }

    @Override
    public Hook hook() {
        return process != null && resolved.hooked() ? process.hook : Hook.NONE;
    }

    @Override
    public List<String> running() {
        return alive() ? List.of(SimulatedProcess.PROGRAM) : List.of();
    }

    @Override
    public Map<Resource, Long> holdings() {
        return process == null
                ? Map.of()
                : Map.of(Resource.DESCRIPTORS, process.descriptors + process.connections.size());
    }

    @Override
    public String fill(String template) {
        return template.replace(TargetSpec.DIR, folder.location()).replace(TargetSpec.PORT, port);
    }

    @Override
    public void awaitListening(Duration patience) {
        Http address = http;
        if (process == null || address == null || listening) {
            return;
        }
        machine.clock.await(() -> address.accepts() || !alive(), patience.toMillis());
        if (!address.accepts()) {
            throw failure(
                    alive()
                            ? "nothing listens on " + url + " after " + Text.seconds(patience.toMillis())
                                    + ". Check the port, or raise --start-timeout."
                            : "the server ended before it listened on " + url);
        }
        listening = true;
    }

    @Override
    public Link connect(Transport transport, int connection, int user, long patienceMillis) {
        Tap tap = new Tap(recorder, connection);
        return switch (transport) {
            case STDIO -> new StdioLink(machine.clock, requireNonNull(process), tap);
            case HTTP -> new StreamableLink(as(user), tap);
            case SSE -> new LegacySseLink(as(user), tap, patienceMillis);
        };
    }

    private Http as(int user) {
        Http own = new Http(machine, requireNonNull(url), resolved.headers());
        own.users = resolved.users();
        own.user = user;
        return own;
    }

    @Override
    public Link connectOperations(int connection, Function<JsonNode, ExternalCall> meaning) {
        return new OperationLink(machine, new Tap(recorder, connection), meaning, folder);
    }

    @Override
    public Finished run(String command) {
        machine.clock.sleep(OperationLink.SHELL_MILLIS);
        return machine.shell.run(command, folder);
    }

    @Override
    public void beginScenario() {
        recorder.renewAllowance();
        if (stderr != null) {
            stderr.renewAllowance();
        }
    }

    @Override
    public boolean alive() {
        return process == null || process.exitCode() == null;
    }

    @Override
    public void awaitExit(long millis) {
        if (process != null) {
            machine.clock.await(() -> exitRecorded, millis);
        }
    }

    @Override
    public SetupException failure(String what) {
        if (process == null || stderr == null) {
            return new SetupException(what);
        }
        if (!alive()) {
            awaitExit(LAST_WORDS_MILLIS);
        }
        String said = stderr.tail();
        return new SetupException(what
                + (alive() ? "" : "\nIt exited with code " + process.exitCode() + ".")
                + (said.isEmpty()
                        ? "\nIts stderr is empty."
                        : "\nThe end of its stderr:\n" + said.indent(2).stripTrailing()));
    }

    @Override
    public void expectExit() {
        closing = true;
    }

    @Override
    public void stop() {
        boolean running = process != null && alive();
        stopInBackground();
        // Clean-up has to finish even while the run is being interrupted.
        if (running && !Thread.currentThread().isInterrupted()) {
            machine.clock.sleep(STOP_MILLIS);
        }
    }

    void stopInBackground() {
        expectExit();
        if (process != null) {
            process.terminate();
        }
    }

    @Override
    public void close() {
        stop();
    }
}
