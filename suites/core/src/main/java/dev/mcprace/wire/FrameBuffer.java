package dev.mcprace.wire;

import dev.mcprace.base.Limit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Collects the bytes of one frame, up to a limit. */
public final class FrameBuffer extends ByteArrayOutputStream {
    private static final int KEPT_BYTES = 1 << 20;

    /** A frame went past our limit. The protocol sets none, so this accuses nobody. */
    public static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1L;

        TooLarge() {
            super("a frame has " + Limit.FRAME_BYTES.passed());
        }
    }

    public void append(byte[] bytes, int offset, int length) throws TooLarge {
        if (count + length > Limit.FRAME_BYTES.get()) {
            throw new TooLarge();
        }
        write(bytes, offset, length);
    }

    public Frame take() {
        Frame frame = Frame.decode(buf, 0, count);
        reset();
        buf = buf.length > KEPT_BYTES ? new byte[32] : buf;
        return frame;
    }
}
