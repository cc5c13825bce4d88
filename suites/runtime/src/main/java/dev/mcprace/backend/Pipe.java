package dev.mcprace.backend;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** What {backend:command} runs: it joins its stdin and stdout to a port of the mcprace that holds the backend. */
public final class Pipe implements Runnable {
    private final Socket socket;

    private Pipe(Socket socket) {
        this.socket = socket;
    }

    /** A gateway may start it for each session. Lambdas and other classes of ours would double the time that this takes. */
    public static void main(String[] args) throws IOException {
        try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(
                    InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), Integer.parseInt(args[0])));
            socket.setTcpNoDelay(true);
            Thread requests = new Thread(new Pipe(socket));
            requests.setDaemon(true);
            requests.start();
            socket.getInputStream().transferTo(System.out);
        }
    }

    @Override
    public void run() {
        try {
            System.in.transferTo(socket.getOutputStream());
            socket.shutdownOutput();
        } catch (IOException ended) {
            // mcprace has closed the socket, which ends the other direction too.
        }
    }
}
