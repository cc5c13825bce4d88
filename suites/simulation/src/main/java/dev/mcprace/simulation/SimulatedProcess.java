package dev.mcprace.simulation;

import dev.mcprace.base.SetupException;
import dev.mcprace.fixtures.FixtureServer;
import dev.mcprace.fixtures.host.Disk;
import dev.mcprace.fixtures.host.Exchange;
import dev.mcprace.fixtures.host.Host;
import dev.mcprace.fixtures.host.Promise;
import dev.mcprace.simulation.SimulatedHook.Wait;
import dev.mcprace.world.TargetSpec;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One life of the fixture server, whose loop is the virtual clock. */
final class SimulatedProcess implements Host {
    static final String PROGRAM = "fixture";

    private static final long START_NANOS = 100_000_000;
    private static final long TURN_NANOS = 20_000;
    private static final long PAUSE_NANOS = 100_000_000;
    private static final int BLOCK_BYTES = 8192;
    private static final long BLOCK_NANOS = 200_000;
    private static final int TERMINATED = 143;
    private static final int KILLED = 137;

    /** Unwinds the server's stack, past its handlers of exceptions. */
    private static final class Exit extends Error {
        private static final long serialVersionUID = 1L;

        Exit() {
            super(null, null, false, false);
        }
    }

    final Pipe stdin;
    final Pipe stdout;
    final Pipe stderr;
    /** The connections that break if it dies. */
    final Set<HttpCall> connections = new LinkedHashSet<>();

    final SimulatedHook hook = new SimulatedHook(task -> later(0, task), () -> this.timers == 0);

    boolean diesAtChange;
    long descriptors;

    private final Machine machine;
    private final MemoryDisk disk;
    private final Random random;
    private final Queue<Runnable> postponed = new ArrayDeque<>();
    private final List<Runnable> exitTasks = new ArrayList<>();
    private @Nullable Integer exitCode;
    private @Nullable Integer port;
    private Runnable onExit = () -> {};
    private boolean frozen;
    private long frozenAt;
    private long pauses;
    private long busyUntil;
    private int timers;

    SimulatedProcess(Machine machine, TargetSpec spec, MemoryFolder folder) {
        String[] options = options(spec.command());
        this.machine = machine;
        machine.starts++;
        this.stdin = new Pipe(machine);
        this.stdout = new Pipe(machine);
        this.stderr = new Pipe(machine);
        this.disk = new MemoryDisk(this, folder, folder.location().equals(spec.cwd()) ? folder : machine.workingFolder);
        this.random = new Random(machine.nextSeed());
        after(machine.startNanos(START_NANOS) + 20 * machine.latency(), () -> {
            try {
                FixtureServer.start(this, options);
            } catch (IllegalArgumentException | UncheckedIOException e) {
                log("Exception in thread \"main\" " + e);
                exit(1);
            }
        });
    }

    private static String[] options(List<String> command) {
        int program = command.get(0).equals(PROGRAM) ? 0 : command.indexOf(FixtureServer.class.getName());
        if (program < 0) {
            throw new SetupException("cannot start '" + command.get(0) + "': command not found");
        }
        return command.subList(program + 1, command.size()).toArray(String[]::new);
    }

    /** Runs server code now, or once the process can. Any other exception is a bug, and reaches whoever waits. */
    void run(Runnable task) {
        if (exitCode == null && (frozen || nanoTime() < busyUntil || !postponed.isEmpty())) {
            postponed.add(task);
            if (postponed.size() == 1) {
                machine.clock.after(busyUntil - nanoTime(), this::catchUp);
            }
        } else {
            runNow(task);
        }
    }

    private void catchUp() {
        while (!frozen && !postponed.isEmpty()) {
            if (nanoTime() < busyUntil) {
                machine.clock.after(busyUntil - nanoTime(), this::catchUp);
                return;
            }
            runNow(postponed.remove());
        }
    }

    /**
     * Keeps the loop busy for the parsing or writing of these bytes, or a store that grows would never slow down. Only
     * whole blocks count, so that the length of a server's words does not move its timing.
     */
    void charge(int bytes) {
        busyUntil = Math.max(busyUntil, nanoTime()) + bytes / BLOCK_BYTES * BLOCK_NANOS;
    }

    private void runNow(Runnable task) {
        try {
            if (exitCode == null) {
                task.run();
            }
        } catch (Exit exit) {
            // The process is gone, which is all that this says.
        }
    }

    void freeze() {
        frozenAt = frozen ? frozenAt : nanoTime();
        frozen = true;
    }

    void thaw() {
        if (!frozen) {
            return;
        }
        frozen = false;
        pauses += nanoTime() - frozenAt > PAUSE_NANOS ? 1 : 0;
        machine.clock.after(TURN_NANOS, this::catchUp);
    }

    void kill() {
        runNow(() -> exit(KILLED));
    }

    void changedFile() {
        if (diesAtChange) {
            exit(KILLED);
        }
    }

    @Override
    public void leakDescriptor() {
        descriptors++;
    }

    /** As SIGTERM does. */
    void terminate() {
        runNow(() -> exit(exitTasks.isEmpty() ? TERMINATED : 0));
    }

    @Nullable
    Integer exitCode() {
        return exitCode;
    }

    void onExit(Runnable listener) {
        onExit = listener;
    }

    @Override
    public void exit(int code) {
        if (code == 0) {
            exitTasks.forEach(Runnable::run);
        }
        exitCode = code;
        postponed.clear();
        if (port != null) {
            machine.listeners.remove(port);
        }
        stdin.closeReader();
        stdout.closeWriter();
        stderr.closeWriter();
        List.copyOf(connections).forEach(HttpCall::serverDied);
        disk.releaseLocks();
        onExit.run();
        throw new Exit();
    }

    @Override
    public long nanoTime() {
        return machine.clock.nanos();
    }

    @Override
    public long wallMillis() {
        return machine.clock.wallMillis();
    }

    @Override
    public Random random() {
        return random;
    }

    @Override
    public void after(long nanos, Runnable task) {
        later(nanos, hook.gate(nanos == 0 ? Wait.TICK : Wait.TIMER, nanos, task));
    }

    @Override
    public Promise<Boolean> sleepNanos(long nanos) {
        return waitFor(Wait.TIMER, nanos);
    }

    @Override
    public Promise<Boolean> roundTrip(long nanos) {
        return waitFor(Wait.REPLY, nanos);
    }

    private Promise<Boolean> waitFor(Wait kind, long nanos) {
        Promise<Boolean> over = new Promise<>();
        later(nanos, hook.gate(kind, nanos, () -> over.resolve(true)));
        return over;
    }

    private void later(long nanos, Runnable task) {
        timers += nanos > 0 ? 1 : 0;
        machine.clock.after(nanos + TURN_NANOS, () -> {
            timers -= nanos > 0 ? 1 : 0;
            run(task);
        });
    }

    @Override
    public long pauses() {
        return pauses;
    }

    @Override
    public Disk disk() {
        return disk;
    }

    @Override
    public Promise<byte[]> read() {
        Promise<byte[]> read = new Promise<>();
        stdin.read(
                1 << 16,
                bytes -> run(() ->
                        hook.arrive(bytes.length > 0 && bytes[bytes.length - 1] == '\n', () -> read.resolve(bytes))));
        return read;
    }

    @Override
    public Promise<Boolean> writeOut(byte[] bytes) {
        charge(bytes.length);
        return write(stdout, bytes);
    }

    @Override
    public Promise<Boolean> writeErr(byte[] bytes) {
        return write(stderr, bytes);
    }

    private Promise<Boolean> write(Pipe pipe, byte[] bytes) {
        Promise<Boolean> written = new Promise<>();
        AtomicBoolean result = new AtomicBoolean();
        Runnable finish = hook.gate(Wait.PLUMBING, 0, () -> written.resolve(result.get()));
        pipe.write(bytes, taken -> {
            result.set(taken);
            later(0, finish);
        });
        return written;
    }

    @Override
    public void listen(int wanted, Consumer<Exchange> handler) {
        int chosen = wanted == 0 ? machine.freePort() : wanted;
        if (machine.listeners.putIfAbsent(chosen, new Machine.Listener(this, handler)) != null) {
            throw new UncheckedIOException(new BindException("Address already in use"));
        }
        port = chosen;
    }

    @Override
    public void beforeExit(Runnable task) {
        exitTasks.add(task);
    }
}
