package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mcprace.base.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * One life's use of the stdin and stdout of a process that is reloaded. When it ends, each side writes a boundary and the
 * other drops all up to it, so that the next life starts on empty pipes.
 */
final class SharedPipes {
    final String boundary = UUID.randomUUID() + "\n";
    private final Child process;
    private final Object writing = new Object();
    private final Object reading = new Object();
    private volatile boolean over;
    private String dropped = "";

    SharedPipes(Child process) {
        this.process = process;
    }

    /** Closing it leaves the pipe open. */
    OutputStream stdin() {
        return new OutputStream() {
            @Override
            public void write(int oneByte) throws IOException {
                write(new byte[] {(byte) oneByte}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                synchronized (writing) {
                    if (!over) {
                        process.stdin().write(bytes, offset, length);
                        process.stdin().flush();
                    }
                }
            }
        };
    }

    InputStream stdout() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                synchronized (reading) {
                    int count = over ? -1 : process.stdout().read(bytes, offset, length);
                    if (over && count > 0) {
                        drop(bytes, offset, count);
                        return -1;
                    }
                    return count;
                }
            }

            @Override
            public int available() throws IOException {
                return over ? 0 : process.stdout().available();
            }
        };
    }

    private void drop(byte[] bytes, int offset, int count) {
        dropped = dropped.substring(Math.max(0, dropped.length() - boundary.length()))
                + new String(bytes, offset, count, ISO_8859_1);
    }

    /** The life's own streams carry nothing more. */
    void end() {
        over = true;
    }

    /**
     * Tells whether both pipes have been cleared. Each has a thread, since either may block.
     *
     * @param readsStdout false if another reader drains it, as a log
     */
    CompletableFuture<Boolean> clear(boolean readsStdout) {
        return Threads.supply(this::writeBoundary)
                .thenCombine(Threads.supply(() -> !readsStdout || readToBoundary()), Boolean::logicalAnd);
    }

    private boolean writeBoundary() {
        synchronized (writing) {
            try {
                process.stdin().write(boundary.getBytes(ISO_8859_1));
                process.stdin().flush();
                return true;
            } catch (IOException gone) {
                return false;
            }
        }
    }

    private boolean readToBoundary() {
        synchronized (reading) {
            try {
                byte[] bytes = new byte[16 * 1024];
                while (!dropped.contains(boundary)) {
                    int count = process.stdout().read(bytes);
                    if (count < 0) {
                        return false;
                    }
                    drop(bytes, 0, count);
                }
                return true;
            } catch (IOException gone) {
                return false;
            }
        }
    }
}
