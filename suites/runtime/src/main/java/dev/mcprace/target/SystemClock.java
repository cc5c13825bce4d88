package dev.mcprace.target;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.Threads;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Deadline;
import java.util.function.BooleanSupplier;

/** The machine's own time. */
public enum SystemClock implements Clock {
    INSTANCE;

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public void sleep(long millis) {
        Threads.sleep(millis);
    }

    @Override
    public void await(Object monitor, BooleanSupplier condition, long millis) {
        try {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            Deadline deadline = in(millis);
            while (!condition.getAsBoolean() && !deadline.passed()) {
                monitor.wait(Math.max(1, deadline.millisLeft()));
            }
        } catch (InterruptedException e) {
            throw new Interrupted(e);
        }
    }
}
