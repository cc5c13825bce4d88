package dev.mcprace.target;

import dev.mcprace.base.Interrupted;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Undoes whatever is still up when the JVM ends, however it ends. */
public final class Cleanup {
    private static final Set<RealInstance> LIVE = new HashSet<>();
    private static final Set<Shell> COMMANDS = new HashSet<>();
    /** Read without the lock, which a start holds while it waits for its databases. */
    private static volatile boolean exiting;

    static {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(Cleanup::closeAll, "mcprace-cleanup"));
        } catch (IllegalStateException alreadyEnding) {
            exiting = true;
        }
    }

    private Cleanup() {}

    /** Starts and registers in one step, so that an exit cannot fall between the two. */
    static synchronized RealInstance register(Supplier<RealInstance> start) {
        if (exiting) {
            throw new Interrupted(new InterruptedException("exiting"));
        }
        RealInstance instance = start.get();
        LIVE.add(instance);
        return instance;
    }

    /** One of the user's own commands, which may still be running at the end. */
    static synchronized void watch(Shell command) {
        COMMANDS.add(command);
        if (exiting) {
            command.kill();
        }
    }

    static synchronized void forget(Shell command) {
        COMMANDS.remove(command);
    }

    static synchronized void forget(RealInstance instance) {
        LIVE.remove(instance);
    }

    /** Whether the JVM is ending, so that a server's exit is our own doing. */
    public static boolean exiting() {
        return exiting;
    }

    public static void closeAll() {
        List<RealInstance> live;
        synchronized (Cleanup.class) {
            exiting = true;
            live = List.copyOf(LIVE);
            COMMANDS.forEach(Shell::kill);
        }
        // A volume cannot be removed while a second container has it.
        closeTogether(live.stream().filter(instance -> !instance.ownsDir()));
        closeTogether(live.stream().filter(RealInstance::ownsDir));
        BackendHost.closeAll();
    }

    private static void closeTogether(Stream<RealInstance> instances) {
        awaitAll(instances.map(RealInstance::closeInBackground).toList());
    }

    /** Not interruptibly, and whatever fails: a Ctrl-C that lands here must not cost the run its report. */
    static void awaitAll(List<CompletableFuture<Boolean>> closing) {
        closing.forEach(future -> future.exceptionally(failure -> false).join());
    }
}
