package dev.mcprace.backend;

import static java.util.Objects.requireNonNull;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.world.Hosts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Stands between a server and its database, on loopback. */
final class DatabaseRelay {
    private final DatabaseEngine engine;
    private final DatabaseEngine.Copy database;
    private final RelayHook hook;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    DatabaseRelay(DatabaseEngine engine, DatabaseEngine.Copy database, RelayHook hook) throws IOException {
        this.engine = engine;
        this.database = database;
        this.hook = hook;
        this.listener = new ServerSocket(0, 256, Hosts.loopback());
        Threads.start(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                Threads.start(() -> serve(client));
            }
        } catch (IOException closed) {
            close();
        }
    }

    private void serve(Socket client) {
        try (client;
                Socket server = new Socket(Proxy.NO_PROXY)) {
            server.connect(
                    new InetSocketAddress(
                            requireNonNull(database.parts().get("host")),
                            Integer.parseInt(requireNonNull(database.parts().get("port")))),
                    10_000);
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            Threads.start(() -> passReplies(server, client));
            engine.relay(client.getInputStream(), client.getOutputStream(), server.getOutputStream(), this::saw);
        } catch (IOException | UncheckedIOException | SetupException gone) {
            // The server sees the end of its connection, as it would with no relay.
        } finally {
            sockets.remove(client);
        }
    }

    private static void passReplies(Socket server, Socket client) {
        try (client) {
            server.getInputStream().transferTo(client.getOutputStream());
        } catch (IOException gone) {
            // Either side has hung up.
        }
    }

    private void saw(String sql) {
        if (!hook.tracing()) {
            return;
        }
        Statement statement = Statement.of(sql, database.tables());
        statement.read().forEach(table -> hook.read(Snapshot.tableFile(table)));
        try {
            for (String table : statement.written()) {
                hook.write(Snapshot.tableFile(table), statement.form());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void close() {
        Stream.<java.io.Closeable>concat(Stream.of(listener), sockets.stream()).forEach(socket -> {
            try {
                socket.close();
            } catch (IOException already) {
                // Nothing is left to end.
            }
        });
    }
}
