package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;

/** Reads a file that another process adds lines to. */
final class Tail {
    private static final int MOST_BYTES = 1 << 20;

    final Path file;
    private long position;
    private String unfinished = "";

    Tail(Path file) {
        this.file = file;
    }

    /** Those that have been finished since the last call. */
    List<String> lines() {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            byte[] bytes = new byte[(int) Math.max(0, Math.min(MOST_BYTES, in.length() - position))];
            in.seek(position);
            in.readFully(bytes);
            int end = bytes.length;
            while (end > 0 && bytes[end - 1] != '\n') {
                end--;
            }
            position += end;
            unfinished = new String(bytes, end, bytes.length - end, UTF_8);
            return new String(bytes, 0, end, UTF_8).lines().toList();
        } catch (IOException gone) {
            return List.of();
        }
    }

    /** What stood behind them. */
    String unfinished() {
        return unfinished;
    }
}
