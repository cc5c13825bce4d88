package dev.mcprace.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.transport.Valve;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The process that a stdio client launches. It joins its own stdin, stdout and stderr to mcprace over loopback, and
 * stops reading by itself, so that the client meets a real full pipe. It uses only the JDK, to start quickly.
 */
public final class Relay {
    static final int STDOUT = 'o';
    static final int STDERR = 'e';
    static final int PAUSE = 'p';
    static final int EXIT = 'x';
    static final int STALL = 's';
    static final int RESUME = 'r';
    static final int STDIN = 'i';
    static final int DONE = 'd';
    static final int HELD = 'h';

    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Packet(int kind, byte[] bytes) {
        static Packet of(int kind) {
            return new Packet(kind, new byte[0]);
        }

        static Packet read(DataInputStream in) throws IOException {
            return new Packet(in.readUnsignedByte(), in.readNBytes(in.readInt()));
        }

        void write(OutputStream out) throws IOException {
            out.write(ByteBuffer.allocate(5 + bytes.length)
                    .put((byte) kind)
                    .putInt(bytes.length)
                    .put(bytes)
                    .array());
        }
    }

    private final Socket socket;
    private final BlockingQueue<Packet> outputs = new LinkedBlockingQueue<>();
    private final Valve valve = new Valve();

    private Relay(Socket socket) {
        this.socket = socket;
    }

    /** Takes mcprace's port and the word that admits it. */
    public static void main(String[] args) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(loopback(), Integer.parseInt(args[0])));
            socket.setTcpNoDelay(true);
            socket.getOutputStream().write(args[1].getBytes(UTF_8));
            new Relay(socket).serve();
        } catch (IOException mcpraceHasGone) {
            System.exit(0);
        }
    }

    /** By number, since a client may not try both families of "localhost". */
    private static InetAddress loopback() throws IOException {
        return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    }

    private void serve() throws IOException {
        new Thread(this::readStdin).start();
        new Thread(this::writeOutputs).start();
        DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        while (true) {
            Packet packet = Packet.read(in);
            switch (packet.kind) {
                case STALL -> valve.shut();
                case RESUME -> valve.open();
                default -> outputs.add(packet);
            }
            if (packet.kind == STALL || packet.kind == RESUME) {
                report(Packet.of(DONE));
            }
        }
    }

    private void readStdin() {
        try {
            valve.pump(new FileInputStream(FileDescriptor.in), (bytes, length) -> {
                if (valve.isShut()) {
                    report(Packet.of(HELD));
                }
                valve.pass();
                report(new Packet(STDIN, Arrays.copyOf(bytes, length)));
            });
        } catch (IOException e) {
            // As at the end of input.
        }
        System.exit(0);
    }

    private void writeOutputs() {
        try (OutputStream stdout = new FileOutputStream(FileDescriptor.out);
                OutputStream stderr = new FileOutputStream(FileDescriptor.err)) {
            while (true) {
                Packet packet = outputs.take();
                switch (packet.kind) {
                    case EXIT -> Runtime.getRuntime().halt(1);
                    case PAUSE -> Thread.sleep(Pieces.PAUSE_MILLIS);
                    case STDERR -> log(stderr, packet.bytes);
                    default -> stdout.write(packet.bytes);
                }
                report(Packet.of(DONE));
            }
        } catch (IOException | InterruptedException e) {
            System.exit(0);
        }
    }

    private static void log(OutputStream stderr, byte[] bytes) {
        try {
            stderr.write(bytes);
        } catch (IOException e) {
            // A client may close a stderr that it does not want.
        }
    }

    private synchronized void report(Packet packet) throws IOException {
        packet.write(socket.getOutputStream());
    }
}
