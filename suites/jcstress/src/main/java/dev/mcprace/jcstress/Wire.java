package dev.mcprace.jcstress;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Interrupted;
import dev.mcprace.target.SystemClock;
import dev.mcprace.world.Deadline;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Stands for a pipe: each single write is whole, and nothing more is promised. */
final class Wire extends ByteArrayOutputStream {
    private static final long PATIENCE_MILLIS = 10_000;
    /** One wait in vain proves the loss; each further one would only stall the test. */
    private static final AtomicBoolean WAITED_IN_VAIN = new AtomicBoolean();

    private volatile boolean used;

    @Override
    public synchronized void write(int octet) {
        write(new byte[] {(byte) octet}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        super.write(bytes, offset, length);
        used = true;
        notifyAll();
    }

    boolean used() {
        return used;
    }

    /** The lines, once there are this many or the patience has run out. */
    synchronized List<String> lines(long expected) {
        Deadline deadline = SystemClock.INSTANCE.in(WAITED_IN_VAIN.get() ? 5 : PATIENCE_MILLIS);
        try {
            while (toString(UTF_8).chars().filter(letter -> letter == '\n').count() < expected) {
                if (deadline.passed()) {
                    WAITED_IN_VAIN.set(true);
                    break;
                }
                wait(Math.max(1, deadline.millisLeft()));
            }
        } catch (InterruptedException e) {
            throw new Interrupted(e);
        }
        return toString(UTF_8).lines().toList();
    }
}
