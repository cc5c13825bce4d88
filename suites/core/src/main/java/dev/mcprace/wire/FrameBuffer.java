package dev.mcprace.wire;

import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Collects the bytes of one frame, up to a limit. */
public final class FrameBuffer extends ByteArrayOutputStream {
    public static final int MAX_FRAME_BYTES = 32 << 20;

    /** A frame went past our limit. The protocol sets none, so this accuses nobody. */
    public static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1L;

        TooLarge() {
            super("the server sent a frame of more than " + (MAX_FRAME_BYTES >> 20) + " MiB");
        }
    }

    public void append(byte[] bytes, int offset, int length) throws TooLarge {
        if (count + length > MAX_FRAME_BYTES) {
            throw new TooLarge();
        }
        write(bytes, offset, length);
    }

    public Frame take() {
        Frame frame = Frame.decode(buf, 0, count);
        reset();
        return frame;
    }
}
