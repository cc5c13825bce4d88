package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.world.Deadline;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The socket that hooks connect to, with one JSON object a line. It is {@code socket} in the channel's folder. Where that
 * cannot be, it is a loopback port, which the file {@code address} names with a token. No thread serves it: it is read when
 * it is asked.
 *
 * <p>A hook begins with {@code hello} (its runtime), {@code pid} and {@code token}. An order has {@code do}, which is
 * begin, admit, release, end or measure, and a {@code turn} that counts up. A hook sends entries of the trace ({@code kind}
 * and {@code call}), an {@code activity} with the turn that it follows, and {@code standsDown} with a reason. If its hello
 * says that it {@code acknowledges}, it returns each turn; the others look for orders before they take up a request,
 * and give each entry the turn at which its {@code plan} began.
 */
final class HookChannel {
    /** The first order has to wait for the hook's test of itself, and a measurement for a collection. */
    private static final long ANSWERING_MILLIS = 2000;
    /** Each Python child of a tool connects, and waits here until we next look. */
    private static final int BACKLOG = 4096;

    private static final int LONGEST_LINE = 1 << 16;
    private static final int MOST_READS_AT_ONCE = 64;

    /** A message, which is {@code current} if it follows the latest order. */
    record Heard(long pid, JsonNode json, boolean current) {}

    private static final class Peer {
        final SocketChannel socket;
        final ByteArrayOutputStream line = new ByteArrayOutputStream();
        long pid;
        boolean greeted;
        boolean acknowledges;
        long turn;
        /** It has let an order go unanswered, and has not spoken since. */
        boolean deaf;

        Peer(SocketChannel socket) {
            this.socket = socket;
        }
    }

    final Path folder;
    private final Consumer<Heard> listener;
    private final ServerSocketChannel server;
    private final Selector selector;
    private final List<Peer> peers = new ArrayList<>();
    private final Map<Long, String> runtimes = new HashMap<>();
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 14);
    private String token = "";
    private long turn;
    private long plan;

    HookChannel(Path folder, Consumer<Heard> listener) throws IOException {
        this.folder = folder;
        this.listener = listener;
        this.server = bind();
        this.selector = Selector.open();
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    /** The path of a Unix socket has about 100 bytes at most, and neither runtime has such sockets on Windows. */
    private ServerSocketChannel bind() throws IOException {
        if (File.separatorChar == '/') {
            ServerSocketChannel unix = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
            try {
                return unix.bind(UnixDomainSocketAddress.of(folder.resolve("socket")), BACKLOG);
            } catch (IOException unfit) {
                unix.close();
            }
        }
        ServerSocketChannel loopback = ServerSocketChannel.open(StandardProtocolFamily.INET)
                .bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), BACKLOG);
        token = UUID.randomUUID().toString();
        Files.writeString(folder.resolve("address"), loopback.socket().getLocalPort() + " " + token);
        return loopback;
    }

    /** Opens the folder and its socket to every user. */
    Path shared() {
        folder.toFile().setExecutable(true, false);
        folder.resolve("socket").toFile().setWritable(true, false);
        return folder;
    }

    /** The runtime of each process that has ever said hello. */
    Map<Long, String> runtimes() {
        awaitAnswers();
        return Map.copyOf(runtimes);
    }

    Set<Long> connected() {
        return peers.stream().map(peer -> peer.pid).collect(Collectors.toSet());
    }

    /** Returns once the order is in force. */
    void order(ObjectNode order) {
        announce(order);
        awaitAnswers();
    }

    /** Does not wait for the hooks. What they say from now on is current only if it follows this order. */
    void announce(ObjectNode order) {
        listen();
        byte[] line = (Json.write(order.put("turn", ++turn)) + "\n").getBytes(UTF_8);
        plan = order.path("do").asText().equals("begin") ? turn : plan;
        for (Peer peer : List.copyOf(peers)) {
            try {
                // One that never reads, such as a wrapper, fills its buffer in the end.
                if (peer.greeted && peer.socket.write(ByteBuffer.wrap(line)) < line.length) {
                    drop(peer);
                }
            } catch (IOException gone) {
                drop(peer);
            }
            if (!peer.acknowledges || order.path("do").asText().equals("end")) {
                peer.turn = turn;
            }
        }
    }

    /** Returns once the latest order is in force. */
    void awaitAnswers() {
        Deadline enough = SystemClock.INSTANCE.in(ANSWERING_MILLIS);
        for (listen(); peers.stream().anyMatch(this::owes); listen(Math.max(1, enough.millisLeft()))) {
            if (enough.passed() || Thread.currentThread().isInterrupted()) {
                peers.stream().filter(this::owes).forEach(peer -> peer.deaf = true);
                return;
            }
        }
    }

    private boolean owes(Peer peer) {
        return !peer.deaf && (!peer.greeted || peer.turn < turn);
    }

    /** Hands on all that has come. */
    void listen() {
        listen(0);
    }

    private void listen(long millis) {
        try {
            if (!selector.isOpen() || (millis == 0 ? selector.selectNow() : selector.select(millis)) == 0) {
                return;
            }
            selector.selectedKeys().clear();
            for (SocketChannel socket = server.accept(); socket != null; socket = server.accept()) {
                peers.add(new Peer(socket));
                socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
                if (!token.isEmpty()) {
                    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
                }
            }
        } catch (IOException e) {
            // Out of descriptors. Those that are connected are still heard.
        }
        List.copyOf(peers).forEach(this::read);
    }

    private void read(Peer peer) {
        try {
            for (int reads = 0, count = 1; count > 0 && reads < MOST_READS_AT_ONCE; reads++) {
                count = peer.socket.read(buffer.clear());
                for (int i = 0; i < count; i++) {
                    if (buffer.get(i) == '\n') {
                        hear(peer, Json.parse(peer.line.toString(UTF_8)));
                        peer.line.reset();
                    } else if (peer.line.size() < LONGEST_LINE) {
                        peer.line.write(buffer.get(i));
                    }
                }
                if (count < 0) {
                    drop(peer);
                }
            }
        } catch (IOException gone) {
            drop(peer);
        }
    }

    private void hear(Peer peer, JsonNode json) throws IOException {
        peer.deaf = false;
        if (peer.greeted) {
            peer.turn = Math.max(peer.turn, json.path("turn").asLong());
            if (json.path("plan").asLong(plan) == plan) {
                listener.accept(new Heard(peer.pid, json, json.path("turn").asLong() == turn));
            }
        } else if (json.has("hello") && json.path("token").asText().equals(token)) {
            peer.greeted = true;
            peer.pid = json.path("pid").asLong();
            peer.acknowledges = json.path("acknowledges").asBoolean();
            peer.turn = turn;
            runtimes.put(peer.pid, json.path("hello").asText());
        } else {
            throw new IOException("not a hook of ours");
        }
    }

    private void drop(Peer peer) {
        peers.remove(peer);
        quietly(peer.socket);
    }

    void close() {
        List.copyOf(peers).forEach(this::drop);
        quietly(selector);
        quietly(server);
    }

    private static void quietly(Closeable open) {
        try {
            open.close();
        } catch (IOException e) {
            // Nothing is lost with it.
        }
    }
}
