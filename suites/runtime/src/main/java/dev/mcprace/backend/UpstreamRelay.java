package dev.mcprace.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mcprace.base.Limit;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Event;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.transport.Http;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.Identity;
import dev.mcprace.world.Recorder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** Stands between a server and the test double of an API that it calls, on loopback. */
final class UpstreamRelay {
    private static final long GATHERING_MILLIS = 100;

    private final HttpUrl base;
    private final Http http;
    private final boolean replicas;
    private final RelayHook hook;
    private final Recorder recorder;
    private final RefreshTokens refreshTokens = new RefreshTokens();
    private final HttpServer server;
    private boolean expiring;
    private @Nullable Deadline refusingUntil;

    UpstreamRelay(String url, boolean replicas, RelayHook hook, Recorder recorder) throws IOException {
        this.replicas = replicas;
        this.base = Hosts.parse(url);
        this.http = new Http(url, Map.of());
        this.hook = hook;
        this.recorder = recorder;
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(Hosts.loopback(), 0), 1024);
        server.setExecutor(Threads::start);
        server.createContext("/", this::handle);
        server.start();
    }

    /** With the double's own path. */
    String url() {
        return "http://" + Attachments.LOOPBACK + ":" + server.getAddress().getPort()
                + base.encodedPath().replaceFirst("/$", "");
    }

    synchronized void expireToken(boolean wanted) {
        expiring = wanted;
        refusingUntil = null;
    }

    /** The first call starts the wait, and all that come during it are refused together at its end. */
    private synchronized long millisUntilRefusal() {
        if (expiring && refusingUntil == null) {
            refusingUntil = recorder.clock().in(GATHERING_MILLIS);
        }
        return refusingUntil == null ? 0 : refusingUntil.millisLeft();
    }

    private synchronized boolean expiring() {
        return expiring;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            // Latin-1 gives every byte back.
            String body = new String(
                    exchange.getRequestBody().readNBytes(Limit.FRAME_BYTES.get()), StandardCharsets.ISO_8859_1);
            String method = exchange.getRequestMethod();
            String path = exchange.getRequestURI().getRawPath();
            Optional<String> refreshToken = RefreshTokens.in(body).filter(token -> method.equals("POST"));
            long refusal =
                    refreshToken.isEmpty() && exchange.getRequestHeaders().containsKey(Identity.AUTHORIZATION)
                            ? millisUntilRefusal()
                            : 0;
            if (refusal > 0) {
                Threads.sleep(refusal);
                exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer error=\"invalid_token\"");
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                respond(exchange, 401, "{\"error\":\"invalid_token\"}".getBytes(UTF_8));
            } else if (refreshToken.isPresent() && replicas) {
                /* It was we who started several processes from one token, so each gets the newest, and none is judged. */
                synchronized (refreshTokens) {
                    Answer answer = spend(exchange, body, RefreshTokens.newest(refreshToken.get()));
                    respond(exchange, answer.status, answer.body);
                }
            } else if (refreshToken.isPresent()) {
                refresh(exchange, body, refreshToken.get());
            } else {
                if (method.matches("GET|HEAD|OPTIONS")) {
                    hook.read(path);
                } else {
                    hook.write(path, method + " " + ToolFacts.pattern(path));
                }
                Answer answer = forward(exchange, body);
                respond(exchange, answer.status, answer.body);
            }
        }
    }

    private void refresh(HttpExchange exchange, String body, String token) throws IOException {
        long since = recorder.now();
        Answer answer = spend(exchange, body, refreshTokens.forwarded(token));
        // Until its reply is in, the server has only the old token.
        Threads.sleep(expiring() ? GATHERING_MILLIS / 2 : 0);
        recorder.record(at -> new Event.Refreshed(at, since, refreshTokens.number(token), answer.status));
        respond(exchange, answer.status, answer.body);
    }

    private Answer spend(HttpExchange exchange, String body, String token) {
        Answer answer = forward(exchange, RefreshTokens.replaced(body, token));
        RefreshTokens.answered(token, new String(answer.body, UTF_8));
        return answer;
    }

    private static final class Answer {
        final int status;
        final byte[] body;

        Answer(int status, byte[] body) {
            this.status = status;
            this.body = body;
        }
    }

    /** Only ever to the double's own origin, whatever the request names. */
    private Answer forward(HttpExchange exchange, String body) {
        String method = exchange.getRequestMethod();
        okhttp3.Request.Builder request = http.request(base.newBuilder()
                        .encodedPath(exchange.getRequestURI().getRawPath())
                        .encodedQuery(exchange.getRequestURI().getRawQuery())
                        .build())
                .method(
                        method,
                        method.matches("GET|HEAD")
                                ? null
                                : RequestBody.create(body.getBytes(StandardCharsets.ISO_8859_1)));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (!Http.isHopByHop(name)) {
                request.removeHeader(name);
                values.forEach(value -> request.addHeader(name, value));
            }
        });
        okhttp3.Call call = http.call(request);
        call.timeout().timeout(60, TimeUnit.SECONDS);
        try (okhttp3.Response response = call.execute()) {
            response.headers().toMultimap().forEach((name, values) -> {
                if (!Http.isHopByHop(name)) {
                    exchange.getResponseHeaders().put(name, values);
                }
            });
            return new Answer(
                    response.code(), response.peekBody(Limit.FRAME_BYTES.get()).bytes());
        } catch (IOException e) {
            return new Answer(502, ("mcprace cannot reach the upstream: " + SetupException.reason(e)).getBytes(UTF_8));
        }
    }

    private static void respond(HttpExchange exchange, int status, byte[] body) throws IOException {
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    void close() {
        server.stop(0);
    }
}
