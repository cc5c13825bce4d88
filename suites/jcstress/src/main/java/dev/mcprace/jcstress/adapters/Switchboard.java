package dev.mcprace.jcstress.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Json;
import dev.mcprace.base.Threads;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.LineFramer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The output of a transport that many adapters share. Each line goes to the wire of the adapter that sent its id. */
final class Switchboard extends OutputStream {
    private final Map<Long, OutputStream> wires = new ConcurrentHashMap<>();
    private final LineFramer lines = new LineFramer(this::route);

    void expect(String frame, OutputStream wire) {
        wires.put(Json.parse(frame).path("id").asLong(), wire);
    }

    private void route(Frame line) {
        OutputStream wire = wires.remove(line.json().path("id").asLong());
        try {
            if (wire != null) {
                wire.write((line.text() + "\n").getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void write(int octet) throws IOException {
        write(new byte[] {(byte) octet}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        lines.feed(Arrays.copyOfRange(bytes, offset, offset + length), length);
    }

    /** Input that never comes. */
    static InputStream silence() {
        return new InputStream() {
            @Override
            public int read() {
                Threads.sleep(Long.MAX_VALUE);
                return -1;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                return read();
            }
        };
    }
}
