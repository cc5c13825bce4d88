package dev.mcprace.recording;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.transport.Http;
import dev.mcprace.wire.SseParser;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.SecretNames;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;

/** Listens on loopback, and passes each request on to one server. Only the headers of a single hop change. */
public final class HttpProxy implements AutoCloseable {
    private final HttpUrl target;
    private final Tape tape;
    private final HttpSessions sessions;
    private final OkHttpClient client;
    private final HttpServer server;

    public HttpProxy(String url, int port, Tape tape) {
        this.target = Hosts.parse(url);
        this.tape = tape;
        this.sessions = new HttpSessions(tape);
        this.client = Http.passing(target);
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = HttpServer.create(new InetSocketAddress(Hosts.loopback(), port), 256);
        } catch (IOException e) {
            throw new SetupException(
                    "cannot listen on port " + port + ": " + SetupException.reason(e)
                            + ". Choose another with --listen.",
                    e);
        }
        server.setExecutor(Threads::start);
        server.createContext("/", this::handle);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + target.encodedPath();
    }

    private void handle(HttpExchange exchange) throws IOException {
        // The server never sees this header, and so could not refuse a web page that has borrowed our address.
        HttpUrl named = HttpUrl.parse("http://" + exchange.getRequestHeaders().getFirst("Host"));
        if (named == null || !Hosts.isLoopback(named.host())) {
            exchange.sendResponseHeaders(403, -1);
            exchange.close();
            return;
        }
        byte[] body = exchange.getRequestBody().readAllBytes();
        okhttp3.Request request = request(exchange, body);
        HttpSessions.Stream stream = sessions.request(request, body);
        try (okhttp3.Response response = client.newCall(request).execute()) {
            reply(exchange, response, stream);
        } catch (IOException e) {
            if (exchange.getResponseCode() >= 0) {
                throw e;
            }
            exchange.sendResponseHeaders(502, -1);
        }
        exchange.close();
    }

    private okhttp3.Request request(HttpExchange exchange, byte[] body) {
        String method = exchange.getRequestMethod();
        String query = exchange.getRequestURI().getRawQuery();
        okhttp3.Request.Builder request = new okhttp3.Request.Builder()
                .url(target.newBuilder()
                        .encodedPath(exchange.getRequestURI().getRawPath())
                        .encodedQuery(query == null ? target.encodedQuery() : query)
                        .build())
                .header("Accept-Encoding", "identity")
                .method(
                        method,
                        body.length == 0 && !method.matches("POST|PUT|PATCH") ? null : RequestBody.create(body));
        exchange.getRequestHeaders()
                .forEach((name, values) -> values.stream()
                        .filter(value -> !Http.isHopByHop(name))
                        .forEach(value -> {
                            request.addHeader(name, SecretNames.matches(name) ? IssuedSecrets.add(value) : value);
                        }));
        return request.build();
    }

    private void reply(HttpExchange exchange, okhttp3.Response response, HttpSessions.Stream stream)
            throws IOException {
        response.headers().toMultimap().forEach((name, values) -> {
            if (!Http.isHopByHop(name)) {
                exchange.getResponseHeaders().put(name, values);
            }
        });
        stream.status(response.code());
        if (Objects.toString(response.header("Content-Type"), "").startsWith("text/event-stream")) {
            exchange.sendResponseHeaders(response.code(), 0);
            exchange.getResponseBody().flush();
            Pump.copy(
                    response.body().byteStream(), exchange.getResponseBody(), new SseParser(stream::event)::feed, tape);
            return;
        }
        byte[] body = response.body().bytes();
        if (response.code() == 200) {
            stream.body(body);
        }
        exchange.sendResponseHeaders(response.code(), body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
