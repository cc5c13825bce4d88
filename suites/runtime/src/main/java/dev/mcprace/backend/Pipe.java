package dev.mcprace.backend;

import dev.mcprace.base.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** What {backend:command} runs: it joins its stdin and stdout to a port of the mcprace that holds the backend. */
public final class Pipe {
    private Pipe() {}

    public static void main(String[] args) throws IOException {
        try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(
                    InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), Integer.parseInt(args[0])));
            socket.setTcpNoDelay(true);
            Threads.start(() -> {
                try {
                    System.in.transferTo(socket.getOutputStream());
                    socket.shutdownOutput();
                } catch (IOException ended) {
                    // mcprace has closed the socket, which ends the other direction too.
                }
            });
            socket.getInputStream().transferTo(System.out);
        }
    }
}
