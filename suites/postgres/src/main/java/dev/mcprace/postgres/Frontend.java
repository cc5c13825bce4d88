package dev.mcprace.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.backend.SqlStatement;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Reads what a client sends to PostgreSQL, and tells of each statement as it is about to run. */
final class Frontend {
    private static final Set<Integer> ASKS_FOR_ENCRYPTION = Set.of(80_877_103, 80_877_104);
    private static final int LONGEST_READ = 1 << 16;

    private final DataInputStream in;
    private final OutputStream back;
    private final java.io.DataOutputStream out;
    private final SqlStatement.Listener statements;
    private final Map<String, String> prepared = new HashMap<>();

    Frontend(InputStream client, OutputStream back, OutputStream server, SqlStatement.Listener statements) {
        this.in = new DataInputStream(new BufferedInputStream(client));
        this.back = back;
        this.out = new java.io.DataOutputStream(new java.io.BufferedOutputStream(server));
        this.statements = statements;
    }

    void relay() throws IOException {
        byte[] startup = body();
        // A client that only prefers encryption then goes on without.
        while (startup.length == 4
                && ASKS_FOR_ENCRYPTION.contains(ByteBuffer.wrap(startup).getInt())) {
            back.write('N');
            startup = body();
        }
        pass(startup);
        for (int type = in.read(); type >= 0; type = in.read()) {
            byte[] body = body();
            note(type, body);
            out.write(type);
            pass(body);
        }
    }

    private byte[] body() throws IOException {
        int length = in.readInt();
        if (length < 4) {
            throw new IOException("not PostgreSQL's protocol");
        }
        return in.readNBytes(length - 4);
    }

    private void pass(byte[] body) throws IOException {
        out.writeInt(body.length + 4);
        out.write(body);
        if (in.available() == 0) {
            out.flush();
        }
    }

    /** A Query holds its text. A Parse holds a name and the text, and a Bind a portal and that name. */
    private void note(int type, byte[] body) throws IOException {
        String[] texts = (new String(body, 0, Math.min(body.length, LONGEST_READ), UTF_8) + "\0").split("\0", 3);
        if (type == 'P') {
            prepared.put(texts[0], texts[1]);
        } else if (type == 'Q' || type == 'B') {
            // What came before is not to be held with it.
            out.flush();
            statements.before(type == 'Q' ? texts[0] : prepared.getOrDefault(texts[1], ""));
        }
    }
}
