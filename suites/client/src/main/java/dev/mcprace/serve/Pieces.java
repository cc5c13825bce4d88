package dev.mcprace.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** Cuts bytes where a reader that decodes each chunk by itself goes wrong. */
final class Pieces {
    static final long PAUSE_MILLIS = 15;

    private Pieces() {}

    static List<byte[]> of(String text, boolean split) {
        byte[] bytes = text.getBytes(UTF_8);
        if (!split) {
            return List.of(bytes);
        }
        int cut = bytes.length - 1;
        while (cut > 0 && bytes[cut] >= 0) {
            cut--;
        }
        cut = cut > 0 ? cut : bytes.length / 2;
        return List.of(Arrays.copyOf(bytes, cut), Arrays.copyOfRange(bytes, cut, bytes.length));
    }
}
