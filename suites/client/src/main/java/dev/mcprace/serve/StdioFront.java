package dev.mcprace.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Action;
import dev.mcprace.transport.Valve;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.LineFramer;
import dev.mcprace.world.Hosts;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves stdio through a {@link Relay}. Each relay is a stream, since a client may start one just to probe the era. */
public final class StdioFront implements Front {
    /** What a flood of stderr consists of. */
    public static final String LOG_LINE = "mcprace: this line only fills the pipe";

    private static final byte[] FLOOD =
            (LOG_LINE + ".".repeat(985) + "\n").repeat(1024).getBytes(UTF_8);

    private final ServerSocket server = new ServerSocket(0, 8, Hosts.loopback());
    private final String password = UUID.randomUUID().toString();
    private final Map<Integer, Socket> relays = new ConcurrentHashMap<>();
    private final AtomicInteger unfinished = new AtomicInteger();
    private final Listener listener;
    private volatile int current;
    private volatile boolean holding;

    StdioFront(Listener listener) throws IOException {
        this.listener = listener;
        Threads.start(this::accept);
    }

    @Override
    public ObjectNode address() {
        return Json.object(
                "command",
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-Xmx32m",
                        "-Xlog:disable",
                        "-cp",
                        Stream.of(Relay.class, Valve.class)
                                .map(StdioFront::location)
                                .distinct()
                                .collect(Collectors.joining(File.pathSeparator)),
                        Relay.class.getName(),
                        Integer.toString(server.getLocalPort()),
                        password));
    }

    private static String location(Class<?> type) {
        try {
            return Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private void accept() {
        try {
            for (int stream = 1; ; stream++) {
                Socket socket = server.accept();
                int number = stream;
                relays.put(number, socket);
                Threads.start(() -> read(number, socket));
            }
        } catch (IOException closed) {
            relays.values().forEach(StdioFront::close);
        }
    }

    private void read(int stream, Socket socket) {
        LineFramer framer = new LineFramer(frame -> {
            current = stream;
            listener.received(stream, frame);
        });
        try (socket) {
            socket.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            boolean ours = new String(in.readNBytes(password.length()), UTF_8).equals(password);
            while (ours) {
                Relay.Packet packet = Relay.Packet.read(in);
                if (packet.kind() == Relay.DONE) {
                    unfinished.decrementAndGet();
                } else if (packet.kind() == Relay.HELD) {
                    holding = true;
                } else {
                    holding = false;
                    framer.feed(packet.bytes(), packet.bytes().length);
                }
            }
        } catch (IOException e) {
            unfinished.set(0);
        } finally {
            relays.remove(stream);
        }
    }

    @Override
    public void write(int stream, List<Frame> frames, boolean split) {
        List<byte[]> pieces =
                Pieces.of(frames.stream().map(frame -> frame.text() + "\n").collect(joining()), split);
        for (int i = 0; i < pieces.size(); i++) {
            if (i > 0) {
                send(stream, Relay.Packet.of(Relay.PAUSE));
            }
            send(stream, new Relay.Packet(Relay.STDOUT, pieces.get(i)));
        }
    }

    /** The relay always reads its socket, so this does not wait for the client. */
    private void send(int stream, Relay.Packet packet) {
        Socket socket = relays.get(stream);
        try {
            if (socket != null) {
                unfinished.incrementAndGet();
                packet.write(socket.getOutputStream());
            }
        } catch (IOException e) {
            close(socket);
        }
    }

    @Override
    public void finish(int stream) {}

    @Override
    public OptionalInt standalone() {
        return OptionalInt.of(current);
    }

    @Override
    public void perform(Action action) {
        switch (action) {
            case STALL -> send(current, Relay.Packet.of(Relay.STALL));
            case RESUME -> send(current, Relay.Packet.of(Relay.RESUME));
            case EXIT -> send(current, Relay.Packet.of(Relay.EXIT));
            case FLOOD_STDERR -> send(current, new Relay.Packet(Relay.STDERR, FLOOD));
            default -> {}
        }
    }

    @Override
    public boolean holdsUpClient() {
        return holding;
    }

    @Override
    public boolean drained() {
        return unfinished.get() <= 0;
    }

    @Override
    public void close() {
        close(server);
    }

    private static void close(@Nullable Closeable socket) {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException e) {
            // It is closed either way.
        }
    }
}
