package dev.mcprace.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.backend.SqlStatement;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;

/** Reads what a client sends to MariaDB or MySQL, and tells of each statement as it is about to run. */
final class Packets {
    private static final int QUERY = 0x03;
    private static final int PREPARE = 0x16;
    private static final int EXECUTE = 0x17;
    /** The capabilities after which no packet can be read: compression, TLS, and compression by zstd. */
    private static final int OPAQUE = 0x20 | 0x800 | 0x400_0000;

    private static final int LONGEST_READ = 1 << 16;

    private final InputStream in;
    private final OutputStream out;
    private final SqlStatement.Listener statements;
    private final Map<Integer, String> prepared = new HashMap<>();
    private String lastPrepared = "";

    Packets(InputStream client, OutputStream server, SqlStatement.Listener statements) {
        this.in = new BufferedInputStream(client);
        this.out = server;
        this.statements = statements;
    }

    void relay() throws IOException {
        boolean greeted = false;
        for (byte[] head = in.readNBytes(4); head.length == 4; head = in.readNBytes(4), greeted = true) {
            byte[] body = in.readNBytes(number(head, 0) & 0xFF_FFFF);
            // Only the first packet of an exchange holds a command.
            if (head[3] == 0 && body.length > 4) {
                note(body);
            }
            out.write(ByteBuffer.allocate(4 + body.length).put(head).put(body).array());
            if (!greeted && body.length >= 4 && (number(body, 0) & OPAQUE) != 0) {
                in.transferTo(out);
            }
        }
    }

    private static int number(byte[] bytes, int at) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(at);
    }

    /** A statement gets its number in the server's reply, which is not read. A number that is new is that of the last, and -1 says so. */
    private void note(byte[] body) throws IOException {
        String text = new String(body, 1, Math.min(body.length - 1, LONGEST_READ), UTF_8);
        if (body[0] == QUERY) {
            statements.before(text);
        } else if (body[0] == PREPARE) {
            lastPrepared = text;
            prepared.remove(-1);
        } else if (body[0] == EXECUTE) {
            statements.before(prepared.computeIfAbsent(number(body, 1), id -> lastPrepared));
        }
    }
}
