package dev.mcprace.cli;

import dev.mcprace.base.Threads;
import dev.mcprace.target.Cleanup;
import dev.mcprace.target.SystemClock;
import dev.mcprace.world.Deadline;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** What follows SIGINT or SIGTERM. CI kills a job a few seconds later, so a report is on disk within five. */
final class Shutdown {
    /** How long the run has to unwind and write its own report. */
    private static final long UNWINDING_MILLIS = 2000;

    /** After this, histories and folders stay abridged. */
    private static final long WRITING_MILLIS = 2500;

    /** A container engine can take this long to remove its servers. */
    private static final long EXITING_MILLIS = 18_000;

    private static volatile @Nullable Deadline writingEnds;
    private static volatile Runnable lastResort = () -> {};

    private Shutdown() {}

    /** Interrupts this thread when the JVM is told to end, and holds the JVM until it has finished. */
    static void interrupts(Thread main, Future<?> finished) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (finished.isDone()) {
                Cleanup.closeAll();
                return;
            }
            writingEnds = SystemClock.INSTANCE.in(WRITING_MILLIS);
            main.interrupt();
            Future<Boolean> watched = Threads.supply(() -> {
                Threads.finishes(finished, UNWINDING_MILLIS);
                lastResort.run();
                return true;
            });
            Cleanup.closeAll();
            Threads.finishes(finished, EXITING_MILLIS);
            Threads.finishes(watched, WRITING_MILLIS);
        }));
    }

    /** For a run that has no report by then: it had barely begun, is deep in a check, or its servers are slow to end. */
    static void lastResort(Runnable report) {
        lastResort = report;
    }

    static boolean outOfTime() {
        Deadline deadline = writingEnds;
        return deadline != null && deadline.passed();
    }
}
