package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Interrupted;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.base.Threads;
import dev.mcprace.transport.Valve;
import dev.mcprace.wire.LineFramer;
import dev.mcprace.world.Deadline;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** The socket over which an {@link Origin}'s processes get orders and report events, as lines of JSON. */
final class OriginSocket implements AutoCloseable {
    record Report(SocketChannel peer, JsonNode json) {
        String event() {
            return json.path("event").asText();
        }

        void answer(JsonNode order) throws IOException {
            ByteBuffer line = UTF_8.encode(Json.write(order) + "\n");
            while (line.hasRemaining()) {
                peer.write(line);
            }
        }
    }

    /** The message names what the server has that a reset would lose or keep. */
    static final class Unsafe extends IOException {
        private static final long serialVersionUID = 1L;

        /** The module before whose import the server did not have it yet, if there is one. */
        final String before;

        Unsafe(String what) {
            this(what, "");
        }

        Unsafe(String what, String before) {
            super(what);
            this.before = before;
        }
    }

    // How soon a wait notices that the socket has been closed.
    private static final long POLL_MILLIS = 50;

    private final Path file;
    private final ServerSocketChannel listener;
    private final List<SocketChannel> peers = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Report> reports = new LinkedBlockingQueue<>();
    private volatile boolean closed;

    /** A fork may exit at any time, so that event goes to the consumer and does not queue. */
    OriginSocket(Path file, IntConsumer exited) throws IOException {
        this.file = file;
        listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            listener.bind(UnixDomainSocketAddress.of(file));
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        Threads.start(() -> {
            try {
                while (true) {
                    SocketChannel peer = listener.accept();
                    peers.add(peer);
                    Threads.start(() -> read(peer, exited));
                }
            } catch (IOException noMore) {
                // The listener has been closed.
            }
        });
    }

    private void read(SocketChannel peer, IntConsumer exited) {
        LineFramer lines = new LineFramer(line -> {
            Report report = new Report(peer, Json.parse(line.text()));
            if (report.event().equals("exited")) {
                exited.accept(report.json.path("code").asInt());
            } else {
                reports.add(report);
            }
        });
        try {
            new Valve().pump(Channels.newInputStream(peer), lines::feed);
        } catch (IOException gone) {
            // Whoever waits for its next report gives up.
        }
    }

    /** The next report, which has to be one of these events. */
    Report await(Deadline deadline, String... events) throws IOException {
        try {
            Report report;
            do {
                report = reports.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } while (report == null && !closed && !deadline.passed());
            if (report == null || !List.of(events).contains(report.event())) {
                throw report != null && report.event().equals("unsafe")
                        ? new Unsafe(
                                Text.clip(report.json.path("why").asText(), 200),
                                report.json.path("before").asText())
                        : new IOException("no answer");
            }
            return report;
        } catch (InterruptedException e) {
            throw new Interrupted(e);
        }
    }

    /** Processes that start from now on, such as a tool's children, find no socket and run as usual. */
    void admitNoMore() {
        Folders.delete(file);
        close(listener);
    }

    @Override
    public void close() {
        closed = true;
        admitNoMore();
        peers.forEach(OriginSocket::close);
    }

    private static void close(Channel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            // It is of no more use either way.
        }
    }
}
