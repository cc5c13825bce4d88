package dev.mcprace.wire;

import java.util.function.Consumer;

/** Cuts a stdio stream into frames, however it is chunked. The spec leaves CRLF and blank lines open, so both pass. */
public final class LineFramer {
    private final FrameBuffer line = new FrameBuffer();
    private final Consumer<Frame> sink;

    public LineFramer(Consumer<Frame> sink) {
        this.sink = sink;
    }

    public void feed(byte[] bytes, int length) throws FrameBuffer.TooLarge {
        int start = 0;
        for (int i = 0; i < length; i++) {
            if (bytes[i] == '\n') {
                line.append(bytes, start, i - start);
                start = i + 1;
                Frame frame = line.take();
                if (!frame.text().isBlank()) {
                    sink.accept(frame);
                }
            }
        }
        line.append(bytes, start, length - start);
    }
}
