package dev.mcprace.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mcprace.base.Json;
import dev.mcprace.target.SystemClock;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.OAuth;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One listener plays an MCP server and two authorization servers, "ours" and "other". */
class OAuthClientTest {
    private static final String METADATA = "/.well-known/oauth-authorization-server/";

    private final Map<String, Object> documents = new ConcurrentHashMap<>();
    private final Map<String, String> redirects = new ConcurrentHashMap<>();
    /** The path of each request for a token, and where it had the secret. */
    private final List<String> asked = new CopyOnWriteArrayList<>();

    private HttpServer server;
    private String origin;

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(Hosts.loopback(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        origin = "http://127.0.0.1:" + server.getAddress().getPort();
        for (String name : List.of("ours", "other")) {
            String issuer = origin + "/" + name;
            documents.put(
                    METADATA + name,
                    Map.of(
                            "issuer",
                            issuer,
                            "token_endpoint",
                            issuer + "/token",
                            "registration_endpoint",
                            issuer + "/register",
                            "token_endpoint_auth_methods_supported",
                            List.of("client_secret_basic", "client_secret_post")));
            documents.put("/" + name + "/token", Map.of("access_token", "token-of-" + name, "token_type", "Bearer"));
        }
        names("ours");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            if (path.endsWith("/token")) {
                asked.add(path
                        + (exchange.getRequestHeaders().containsKey("Authorization") ? " header" : "")
                        + (form.contains("client_secret=") ? " form" : ""));
            }
            if (redirects.containsKey(path)) {
                exchange.getResponseHeaders().set("Location", redirects.get(path));
                exchange.sendResponseHeaders(307, -1);
            } else if (documents.containsKey(path)
                    && "application/json".equals(exchange.getRequestHeaders().getFirst("Accept"))) {
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(path.endsWith("/register") ? 201 : 200, 0);
                exchange.getResponseBody()
                        .write(Json.write(Json.tree(documents.get(path))).getBytes(UTF_8));
            } else {
                exchange.sendResponseHeaders(404, -1);
            }
        }
    }

    private void names(String... issuers) {
        documents.put(
                "/.well-known/oauth-protected-resource/mcp",
                Map.of(
                        "authorization_servers",
                        List.of(issuers).stream()
                                .map(name -> origin + "/" + name)
                                .toList()));
    }

    private OAuthClient client(String issuer, boolean allowRemote) {
        OAuth login = new OAuth(
                OAuth.Flow.CLIENT_CREDENTIALS,
                "robot",
                "robot-word",
                null,
                issuer == null ? null : origin + "/" + issuer);
        return new OAuthClient("robot", login, origin + "/mcp", allowRemote, SystemClock.INSTANCE);
    }

    @Test
    void theSecretGoesToTheIssuerThatTheUserNames() {
        names("other", "ours");

        assertThat(client("ours/", false).next().value()).isEqualTo("token-of-ours");
        assertThat(asked).containsExactly("/ours/token header");
    }

    @Test
    void aServerThatNamesAnotherGetsNothing() {
        names("other");

        assertThatThrownBy(() -> client("ours", false).next()).hasMessageContainingAll("--oauth-issuer", "/other");
        assertThatThrownBy(() -> client(null, true).next()).hasMessageContaining("needs --oauth-issuer");
        assertThat(asked).isEmpty();
    }

    @Test
    void discoveryFollowsARedirectAndASecretDoesNot() {
        documents.put("/moved", documents.get(METADATA + "ours"));
        redirects.put(METADATA + "ours", "/moved");
        redirects.put("/ours/token", "/other/token");

        assertThatThrownBy(() -> client(null, false).next()).hasMessageContaining("refused");
        assertThat(asked).containsExactly("/ours/token header");
    }

    @Test
    void redirectsInACircleEnd() {
        redirects.put(METADATA + "ours", METADATA + "ours");

        assertThatThrownBy(() -> client(null, false).next()).hasMessageContaining("has no OAuth metadata");
    }

    @ParameterizedTest
    @CsvSource({"client_secret_post, /ours/token form", "client_secret_basic, /ours/token header", "none, /ours/token"})
    void aRegisteredClientLogsInAsItWasTold(String method, String expected) throws ParseException {
        documents.put(
                "/ours/register",
                Map.of("client_id", "new", "client_secret", "issued-word", "token_endpoint_auth_method", method));
        AuthorizationServer issuer = AuthorizationServer.discover(origin + "/mcp", null, false);
        OAuthClient client = new OAuthClient(
                "ada",
                new OAuth(OAuth.Flow.BROWSER, null, null, null, null),
                origin + "/mcp",
                false,
                SystemClock.INSTANCE);

        client.register(issuer, BrowserLogin.REGISTERED);
        client.request(issuer, new RefreshTokenGrant(new RefreshToken("r")), null);

        assertThat(asked).containsExactly(expected);
    }
}
