package dev.mcprace.transport;

import dev.mcprace.base.Interrupted;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Releases prepared frames together, so that overlap is made and not hoped for. */
public final class Gate {
    private static final long LONGEST_ARMING_MILLIS = 1000;
    private static final long SPIN_NANOS = 100_000;

    private final Semaphore armed = new Semaphore(0);
    private final CountDownLatch opened = new CountDownLatch(1);
    private int expected;
    private volatile long openedAt;

    public static Gate alreadyOpen() {
        Gate gate = new Gate();
        gate.open();
        return gate;
    }

    /** Announces one sender that will call {@link #arm}. */
    void expect() {
        expected++;
    }

    void arm() {
        armed.release();
    }

    /** Opens once every sender is ready. One that cannot get ready in time does not hold up the rest. */
    public void open() {
        try {
            if (expected > 1) {
                armed.tryAcquire(expected, LONGEST_ARMING_MILLIS, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            throw new Interrupted(e);
        } finally {
            openedAt = System.nanoTime();
            opened.countDown();
        }
    }

    void pass(long delayMicros) throws IOException {
        try {
            opened.await();
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
        long due = openedAt + delayMicros * 1000;
        for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
            if (left > SPIN_NANOS) {
                LockSupport.parkNanos(left - SPIN_NANOS);
            } else {
                Thread.onSpinWait();
            }
        }
    }
}
