package dev.mcprace.container;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;

/** A real pipe between the engine's stream and ours, so that not reading holds the writer up. */
final class Conduit {
    private final java.nio.channels.Pipe pipe;
    private final InputStream in;
    private final OutputStream out;

    Conduit() {
        try {
            pipe = java.nio.channels.Pipe.open();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        in = Channels.newInputStream(pipe.source());
        out = Channels.newOutputStream(pipe.sink());
    }

    InputStream in() {
        return in;
    }

    OutputStream out() {
        return out;
    }

    void offer(byte[] bytes) {
        try {
            out.write(bytes);
        } catch (IOException e) {
            // Nobody reads any more.
        }
    }

    void end() {
        close(out);
    }

    void abandon() {
        close(out);
        close(in);
    }

    private static void close(Closeable end) {
        try {
            end.close();
        } catch (IOException e) {
            // It is closed either way.
        }
    }
}
