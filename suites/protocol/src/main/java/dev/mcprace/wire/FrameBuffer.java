package dev.mcprace.wire;

import dev.mcprace.base.Limit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Collects the bytes of one frame, up to a limit. A large frame is held in blocks, since doubling would copy it twice over. */
public final class FrameBuffer {
    static final int BLOCK_BYTES = 1 << 18;

    /** A frame went past our limit. The protocol sets none, so this accuses nobody. */
    public static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1L;

        TooLarge() {
            super("a frame has " + Limit.FRAME_BYTES.passed());
        }
    }

    private final List<byte[]> full = new ArrayList<>();
    private byte[] last = new byte[32];
    private int used;

    public void append(byte[] bytes, int offset, int length) throws TooLarge {
        if ((long) size() + length > Limit.FRAME_BYTES.get()) {
            throw new TooLarge();
        }
        for (int done = 0; done < length; ) {
            if (used == BLOCK_BYTES) {
                full.add(last);
                last = new byte[BLOCK_BYTES];
                used = 0;
            }
            int part = Math.min(length - done, BLOCK_BYTES - used);
            if (used + part > last.length) {
                last = Arrays.copyOf(last, Math.min(BLOCK_BYTES, Math.max(used + part, 2 * last.length)));
            }
            System.arraycopy(bytes, offset + done, last, used, part);
            used += part;
            done += part;
        }
    }

    public Frame take() {
        int size = size();
        byte[] bytes = full.isEmpty() ? last : takeBytes();
        used = 0;
        return Frame.decode(bytes, 0, size);
    }

    byte[] takeBytes() {
        byte[] all = new byte[size()];
        for (int i = 0; i < full.size(); i++) {
            System.arraycopy(full.get(i), 0, all, i * BLOCK_BYTES, BLOCK_BYTES);
        }
        System.arraycopy(last, 0, all, all.length - used, used);
        full.clear();
        used = 0;
        return all;
    }

    private int size() {
        return full.size() * BLOCK_BYTES + used;
    }
}
