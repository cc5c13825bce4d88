package dev.mcprace.backend;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Threads;
import dev.mcprace.transport.Acceptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** Stands between a server and its database, on loopback. */
final class DatabaseRelay {
    private final DatabaseEngine.Copy database;
    private final Accesses accesses;
    private final Acceptor acceptor;

    DatabaseRelay(DatabaseEngine.Copy database, Accesses accesses) throws IOException {
        this.database = database;
        this.accesses = accesses;
        this.acceptor = new Acceptor(0, this::serve);
    }

    int port() {
        return acceptor.port();
    }

    private void serve(Socket client) throws IOException {
        try (Socket server = new Socket(java.net.Proxy.NO_PROXY)) {
            server.connect(
                    new InetSocketAddress(
                            requireNonNull(database.parts().get("host")),
                            Integer.parseInt(requireNonNull(database.parts().get("port")))),
                    10_000);
            server.setTcpNoDelay(true);
            Threads.start(() -> passReplies(server, client));
            database.relay(client.getInputStream(), client.getOutputStream(), server.getOutputStream(), accesses);
        }
    }

    private static void passReplies(Socket server, Socket client) {
        try (client) {
            server.getInputStream().transferTo(client.getOutputStream());
        } catch (IOException gone) {
            // Either side has hung up.
        }
    }

    void close() {
        acceptor.close();
    }
}
