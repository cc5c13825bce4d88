package dev.mcprace.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Limit;
import dev.mcprace.base.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.Headers;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.config.CharCodingConfig;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnectionFactory;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.io.IOCallback;
import org.jspecify.annotations.Nullable;

/** Serves HTTP/1.1 on loopback. Unlike the JDK's server, it takes any request target, and notices a client that hangs up. */
public final class HttpListener {
    private static final long WATCHING_MILLIS = 20;
    private static final DefaultBHttpServerConnectionFactory CONNECTIONS = new DefaultBHttpServerConnectionFactory(
            "http",
            Http1Config.DEFAULT,
            CharCodingConfig.custom().setCharset(UTF_8).build());

    public interface Handler {
        /** It answers before it returns. If it throws, the connection is closed. */
        void handle(Request request) throws IOException;
    }

    /** One request, and the way to answer it. */
    public static final class Request {
        public final String method;
        /** As it was sent. */
        public final String path;

        public final @Nullable String query;
        public final Headers headers;
        public final byte[] body;
        private final DefaultBHttpServerConnection connection;
        private boolean answering;
        private boolean ended;

        private Request(ClassicHttpRequest head, byte[] body, DefaultBHttpServerConnection connection) {
            String[] target = head.getPath().split("\\?", 2);
            Headers.Builder all = new Headers.Builder();
            Stream.of(head.getHeaders()).forEach(header -> all.addUnsafeNonAscii(header.getName(), header.getValue()));
            this.method = head.getMethod();
            this.path = target[0];
            this.query = target.length > 1 ? target[1] : null;
            this.headers = all.build();
            this.body = body;
            this.connection = connection;
        }

        /** Empty if it has none. */
        public String header(String name) {
            return Objects.toString(headers.get(name), "");
        }

        public boolean answering() {
            return answering;
        }

        /** Runs the action if the client leaves before the handler has returned. */
        public void onHangUp(Runnable action) {
            Threads.start(() -> {
                do {
                    Threads.sleep(WATCHING_MILLIS);
                } while (stillThere(action));
            });
        }

        private synchronized boolean stillThere(Runnable otherwise) {
            try {
                if (ended || !connection.isStale()) {
                    return !ended;
                }
            } catch (IOException gone) {
                // That is a hang-up too.
            }
            otherwise.run();
            return false;
        }

        private synchronized void end() {
            ended = true;
        }

        public void answer(int status, Headers given, byte[] content) throws IOException {
            String length = method.equals("HEAD") ? given.get("Content-Length") : Integer.toString(content.length);
            send(status, given, length, out -> out.write(content));
        }

        /** The head goes at once, and each piece of the body when it is flushed. */
        public void stream(int status, Headers given, IOCallback<OutputStream> content) throws IOException {
            send(status, given, null, content);
        }

        private void send(int status, Headers given, @Nullable String length, IOCallback<OutputStream> content)
                throws IOException {
            answering = true;
            boolean empty = status == 204 || status == 304;
            ClassicHttpResponse response = new BasicClassicHttpResponse(status);
            IntStream.range(0, given.size())
                    .filter(i -> !Http.isHopByHop(given.name(i)))
                    .forEach(i -> response.addHeader(given.name(i), given.value(i)));
            if (!empty) {
                response.addHeader(
                        length == null ? "Transfer-Encoding" : "Content-Length", Objects.toString(length, "chunked"));
            }
            try {
                connection.sendResponseHeader(response);
                if (length == null) {
                    connection.flush();
                }
                if (!empty && !method.equals("HEAD")) {
                    response.setEntity(new EntityTemplate(-1, null, null, content));
                    connection.sendResponseEntity(response);
                }
                connection.flush();
            } catch (HttpException e) {
                throw new IOException(e);
            }
        }
    }

    private final Acceptor acceptor;

    /** Port 0 is any that is free. */
    public HttpListener(int port, Handler handler) throws IOException {
        acceptor = new Acceptor(port, socket -> serve(socket, handler));
    }

    public String origin() {
        return "http://127.0.0.1:" + acceptor.port();
    }

    private static void serve(Socket socket, Handler handler) throws IOException {
        DefaultBHttpServerConnection connection = CONNECTIONS.createConnection(socket);
        try {
            for (ClassicHttpRequest head = connection.receiveRequestHeader();
                    head != null;
                    head = connection.receiveRequestHeader()) {
                if (head.containsHeader("Expect")) {
                    connection.sendResponseHeader(new BasicClassicHttpResponse(100));
                    connection.flush();
                }
                connection.receiveRequestEntity(head);
                byte[] body = head.getEntity() == null
                        ? new byte[0]
                        : head.getEntity().getContent().readNBytes(Limit.FRAME_BYTES.get() + 1);
                Request request = new Request(head, body, connection);
                if (body.length > Limit.FRAME_BYTES.get()) {
                    request.answer(
                            413,
                            Headers.of(),
                            ("mcprace takes no body of " + Limit.FRAME_BYTES.passed()).getBytes(UTF_8));
                    return;
                }
                try {
                    handler.handle(request);
                } finally {
                    request.end();
                }
                if (request.header("Connection").equalsIgnoreCase("close")
                        || HttpVersion.HTTP_1_0.equals(head.getVersion())) {
                    return;
                }
            }
        } catch (HttpException | IllegalArgumentException notHttp) {
            throw new IOException(notHttp);
        }
    }

    public void close() {
        acceptor.close();
    }
}
