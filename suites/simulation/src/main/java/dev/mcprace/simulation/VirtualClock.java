package dev.mcprace.simulation;

import dev.mcprace.base.Interrupted;
import dev.mcprace.world.Clock;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** Time that passes only while somebody waits, and then jumps from one due task to the next. */
final class VirtualClock implements Clock {
    /** A Tuesday in 2026, at a moment that is not round. */
    private static final long EPOCH_MILLIS = 1_780_394_096_123L;
    /** What a wait costs the waiter, so that a loop of empty waits ends and a send comes after the reply before it. */
    private static final long WAKING_NANOS = 10_000;

    private record Task(long due, long order, Runnable work) implements Comparable<Task> {
        @Override
        public int compareTo(Task other) {
            return due == other.due ? Long.compare(order, other.order) : Long.compare(due, other.due);
        }
    }

    private final Queue<Task> tasks = new PriorityQueue<>();
    private long now;
    private long scheduled;

    @Override
    public long nanos() {
        return now;
    }

    long wallMillis() {
        return EPOCH_MILLIS + now / 1_000_000;
    }

    void after(long nanos, Runnable work) {
        tasks.add(new Task(now + Math.max(0, nanos), scheduled++, work));
    }

    @Override
    public void sleep(long millis) {
        await(() -> false, millis);
    }

    @Override
    public void await(Object monitor, BooleanSupplier condition, long millis) {
        await(condition, millis);
    }

    /** Whether the condition came to hold. */
    boolean await(BooleanSupplier condition, long millis) {
        if (Thread.interrupted()) {
            throw new Interrupted(new InterruptedException());
        }
        runUntil(condition, now + Math.min(millis, Integer.MAX_VALUE) * 1_000_000);
        runUntil(() -> false, now + WAKING_NANOS);
        return condition.getAsBoolean();
    }

    private void runUntil(BooleanSupplier condition, long deadline) {
        while (!condition.getAsBoolean()) {
            Task next = tasks.peek();
            if (next == null || next.due > deadline) {
                now = Math.max(now, deadline);
                return;
            }
            tasks.remove();
            now = Math.max(now, next.due);
            next.work.run();
        }
    }
}
