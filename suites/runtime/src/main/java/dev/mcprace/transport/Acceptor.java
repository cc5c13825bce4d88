package dev.mcprace.transport;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.world.Hosts;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Listens on loopback, and serves each connection on a thread of its own. */
public final class Acceptor {
    public interface Service {
        /** The socket is closed when it returns. */
        void serve(Socket socket) throws IOException;
    }

    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    /** Port 0 is any that is free. */
    public Acceptor(int port, Service service) throws IOException {
        listener = new ServerSocket(port, 1024, Hosts.loopback());
        Threads.start(() -> accept(service));
    }

    public int port() {
        return listener.getLocalPort();
    }

    private void accept(Service service) {
        try {
            while (true) {
                Socket socket = listener.accept();
                sockets.add(socket);
                Threads.start(() -> serve(socket, service));
            }
        } catch (IOException closed) {
            close();
        }
    }

    private void serve(Socket socket, Service service) {
        try (socket) {
            socket.setTcpNoDelay(true);
            service.serve(socket);
        } catch (IOException | UncheckedIOException | SetupException gone) {
            // The peer sees the end of its connection.
        } finally {
            sockets.remove(socket);
        }
    }

    public void close() {
        Stream.<Closeable>concat(Stream.of(listener), sockets.stream()).forEach(socket -> {
            try {
                socket.close();
            } catch (IOException already) {
                // Nothing is left to end.
            }
        });
    }
}
