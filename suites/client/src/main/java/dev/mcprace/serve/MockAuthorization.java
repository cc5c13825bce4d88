package dev.mcprace.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mcprace.base.Json;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Event;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.Identity;
import dev.mcprace.world.Recorder;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** An authorization server that approves everyone at once, and whose refresh tokens work once. It guards our own front. */
final class MockAuthorization {
    /** What a token says of itself until the expiry. It is honoured for longer, so that a slow start breaks nothing. */
    private static final int SHORT_SECONDS = 1;

    private static final int LONG_SECONDS = 3600;
    private static final long REFRESHING_MILLIS = 100;
    private static final String METADATA = "/.well-known/oauth-protected-resource";

    private final String origin;
    private final String resource;
    private final Recorder recorder;
    private final Set<String> accessTokens = ConcurrentHashMap.newKeySet();
    private final Set<String> unspent = ConcurrentHashMap.newKeySet();
    private final List<String> refreshTokens = new CopyOnWriteArrayList<>();
    private volatile boolean expired;

    MockAuthorization(HttpServer server, String path, Recorder recorder) {
        this.origin = "http://127.0.0.1:" + server.getAddress().getPort();
        this.resource = origin + path;
        this.recorder = recorder;
        server.createContext("/", this::handle);
    }

    void expire() {
        expired = true;
        accessTokens.clear();
    }

    /** If not, it has answered. */
    boolean admits(HttpExchange exchange) throws IOException {
        String header = Objects.toString(exchange.getRequestHeaders().getFirst(Identity.AUTHORIZATION), "");
        if (accessTokens.contains(header.replaceFirst("(?i)^bearer ", ""))) {
            return true;
        }
        exchange.getResponseHeaders()
                .set(
                        "WWW-Authenticate",
                        "Bearer error=\"invalid_token\", resource_metadata=\"" + origin + METADATA + "\"");
        respond(exchange, 401, Json.object("error", "invalid_token"));
        return false;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readNBytes(1 << 16), UTF_8);
            String path = exchange.getRequestURI().getPath();
            if (path.startsWith(METADATA)) {
                respond(exchange, 200, Json.object("resource", resource, "authorization_servers", List.of(origin)));
            } else if (path.startsWith("/.well-known/oauth-authorization-server")) {
                respond(exchange, 200, metadata());
            } else if (path.equals("/register") && Json.parse(body) instanceof ObjectNode client) {
                respond(exchange, 201, client.put("client_id", "driver").put("token_endpoint_auth_method", "none"));
            } else if (path.equals("/authorize")) {
                authorize(exchange, form(exchange.getRequestURI().getRawQuery()));
            } else if (path.equals("/token")) {
                token(exchange, form(body).queryParameter("refresh_token"));
            } else {
                respond(exchange, 404, Json.object());
            }
        }
    }

    private HttpUrl form(@Nullable String encoded) {
        return Hosts.parse(origin).newBuilder().encodedQuery(encoded).build();
    }

    private ObjectNode metadata() {
        return Json.object(
                "issuer",
                origin,
                "authorization_endpoint",
                origin + "/authorize",
                "token_endpoint",
                origin + "/token",
                "registration_endpoint",
                origin + "/register",
                "response_types_supported",
                List.of("code"),
                "grant_types_supported",
                List.of("authorization_code", "refresh_token"),
                "token_endpoint_auth_methods_supported",
                List.of("none"),
                "code_challenge_methods_supported",
                List.of("S256"));
    }

    private static void authorize(HttpExchange exchange, HttpUrl request) throws IOException {
        HttpUrl.Builder redirect = Hosts.parse(Objects.toString(request.queryParameter("redirect_uri"), ""))
                .newBuilder()
                .addQueryParameter("code", "approved");
        Optional.ofNullable(request.queryParameter("state"))
                .ifPresent(state -> redirect.addQueryParameter("state", state));
        exchange.getResponseHeaders().set("Location", redirect.toString());
        respond(exchange, 302, Json.object());
    }

    private void token(HttpExchange exchange, @Nullable String refreshToken) throws IOException {
        long since = recorder.now();
        int status = refreshToken == null || unspent.remove(refreshToken) ? 200 : 400;
        if (refreshToken != null && expired) {
            // Until the reply is in, the client has only the old token.
            Threads.sleep(REFRESHING_MILLIS);
            recorder.record(at -> new Event.Refreshed(at, since, refreshTokens.indexOf(refreshToken), status));
        }
        respond(exchange, status, status == 200 ? issue() : Json.object("error", "invalid_grant"));
    }

    private ObjectNode issue() {
        String access = UUID.randomUUID().toString();
        String refresh = UUID.randomUUID().toString();
        accessTokens.add(access);
        unspent.add(refresh);
        refreshTokens.add(refresh);
        return Json.object(
                "access_token",
                access,
                "token_type",
                "Bearer",
                "expires_in",
                expired ? LONG_SECONDS : SHORT_SECONDS,
                "refresh_token",
                refresh);
    }

    private static void respond(HttpExchange exchange, int status, JsonNode body) throws IOException {
        byte[] bytes = Json.write(body).getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }
}
