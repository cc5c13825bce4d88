package dev.mcprace.simulation;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pipe of 64 KiB between one writer and one reader. */
final class Pipe {
    private static final int CAPACITY = 64 * 1024;
    private static final long NEXT_CHUNK_NANOS = 20_000;
    private static final byte[] END = {};

    /** {@code end} counts all bytes that were written up to and with this write. */
    private record Blocked(long end, Consumer<Boolean> done) {}

    private final Machine machine;
    private final Queue<byte[]> chunks = new ArrayDeque<>();
    private final Queue<Blocked> blocked = new ArrayDeque<>();
    private int offset;
    private long written;
    private long taken;
    private boolean writerClosed;
    private boolean readerClosed;
    private @Nullable Runnable sleepingReader;

    Pipe(Machine machine) {
        this.machine = machine;
    }

    /** {@code done} learns, perhaps at once, that the pipe has taken all the bytes, or by false that it is broken. */
    void write(byte[] bytes, Consumer<Boolean> done) {
        if (readerClosed || writerClosed) {
            done.accept(false);
            return;
        }
        if (bytes.length > 0) {
            chunks.add(bytes);
            written += bytes.length;
            wakeReader();
        }
        blocked.add(new Blocked(written, done));
        releaseWriters();
    }

    /** What does not fit into the pipe by now is lost, as when the writer dies. */
    void closeWriter() {
        writerClosed = true;
        written = taken + available();
        blocked.clear();
        wakeReader();
    }

    void closeReader() {
        readerClosed = true;
        sleepingReader = null;
        chunks.clear();
        while (!blocked.isEmpty()) {
            blocked.remove().done.accept(false);
        }
    }

    int available() {
        return readerClosed ? 0 : (int) Math.min(CAPACITY, written - taken);
    }

    /** Gives the reader the next bytes, later, or none at the end. */
    void read(int most, Consumer<byte[]> reader) {
        Runnable deliver = () -> {
            if (!readerClosed) {
                byte[] bytes = take(Math.min(most, available()));
                releaseWriters();
                reader.accept(bytes);
            }
        };
        if (available() > 0 || writerClosed) {
            machine.clock.after(NEXT_CHUNK_NANOS, deliver);
        } else {
            sleepingReader = deliver;
        }
    }

    private void wakeReader() {
        if (sleepingReader != null) {
            machine.clock.after(machine.latency(), sleepingReader);
            sleepingReader = null;
        }
    }

    private void releaseWriters() {
        while (!blocked.isEmpty() && blocked.element().end - taken <= CAPACITY) {
            blocked.remove().done.accept(true);
        }
    }

    private byte[] take(int length) {
        if (length == 0) {
            return END;
        }
        taken += length;
        if (offset == 0 && chunks.element().length == length) {
            return chunks.remove();
        }
        byte[] bytes = new byte[length];
        for (int filled = 0; filled < length; ) {
            byte[] chunk = chunks.element();
            int part = Math.min(length - filled, chunk.length - offset);
            System.arraycopy(chunk, offset, bytes, filled, part);
            filled += part;
            offset += part;
            if (offset == chunk.length) {
                chunks.remove();
                offset = 0;
            }
        }
        return bytes;
    }
}
