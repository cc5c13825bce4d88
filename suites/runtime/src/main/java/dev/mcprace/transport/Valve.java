package dev.mcprace.transport;

import java.io.IOException;
import java.io.InputStream;

/** Lets a reader be told to stop reading, which is how back-pressure is made. */
public final class Valve {
    private boolean shut;

    public synchronized void shut() {
        shut = true;
    }

    public synchronized void open() {
        shut = false;
        notifyAll();
    }

    public synchronized boolean isShut() {
        return shut;
    }

    public synchronized void pass() throws IOException {
        try {
            while (shut) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    /** Takes chunks of a stream. */
    public interface Sink {
        void feed(byte[] bytes, int length) throws IOException;
    }

    /** Copies the stream to its end, pausing while the valve is shut. */
    public void pump(InputStream in, Sink sink) throws IOException {
        byte[] buffer = new byte[16 * 1024];
        while (true) {
            pass();
            int length = in.read(buffer);
            if (length < 0) {
                return;
            }
            sink.feed(buffer, length);
        }
    }
}
