package dev.mcprace.recording;

import dev.mcprace.base.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Copies a stream, and shows each piece to a parser first. */
final class Pump {
    interface Parser {
        void feed(byte[] bytes, int length) throws IOException;
    }

    private Pump() {}

    static void copy(InputStream from, OutputStream to, Parser parser, Tape tape) throws IOException {
        byte[] bytes = new byte[1 << 16];
        boolean parsing = true;
        for (int length = from.read(bytes); length >= 0; length = from.read(bytes)) {
            try {
                if (parsing) {
                    parser.feed(bytes, length);
                }
            } catch (IOException | RuntimeException e) {
                parsing = false;
                tape.stop(SetupException.reason(e));
            }
            to.write(bytes, 0, length);
            to.flush();
        }
    }
}
