package dev.mcprace.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.base.Threads;
import dev.mcprace.world.Hosts;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One login in the user's browser, with PKCE, which ends in a redirect to loopback. */
final class BrowserLogin implements AutoCloseable {
    /** For a client that was registered beforehand, and so needs an address that is known beforehand. */
    static final URI REGISTERED = URI.create("http://127.0.0.1:33418/callback");

    private static final long PATIENCE_MILLIS = 180_000;

    private final State state = new State();
    private final CompletableFuture<URI> redirected = new CompletableFuture<>();
    private final HttpServer server;

    BrowserLogin(boolean registered) {
        try {
            server = HttpServer.create(
                    new InetSocketAddress(Hosts.loopback(), registered ? REGISTERED.getPort() : 0), 0);
        } catch (IOException e) {
            throw new SetupException("cannot listen for the login's redirect: " + SetupException.reason(e), e);
        }
        server.createContext(REGISTERED.getPath(), this::handle);
        server.start();
    }

    URI redirect() {
        return URI.create(
                "http://" + REGISTERED.getHost() + ":" + server.getAddress().getPort() + REGISTERED.getPath());
    }

    private void handle(HttpExchange exchange) throws IOException {
        URI whole = redirect().resolve(exchange.getRequestURI());
        boolean ours = state.getValue().equals(Hosts.parse(whole.toString()).queryParameter("state"));
        try (exchange) {
            byte[] page = (ours ? "You can close this tab.\n" : "This is not the login that mcprace is waiting for.\n")
                    .getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain");
            exchange.sendResponseHeaders(ours ? 200 : 400, page.length);
            exchange.getResponseBody().write(page);
        }
        if (ours) {
            redirected.complete(whole);
        }
    }

    AuthorizationCodeGrant authorize(
            String user, AuthorizationServer issuer, URI endpoint, ClientID client, @Nullable Scope scope)
            throws ParseException {
        List<CodeChallengeMethod> methods = issuer.metadata().getCodeChallengeMethods();
        if (methods == null || !methods.contains(CodeChallengeMethod.S256)) {
            throw new SetupException(
                    "the authorization server does not list PKCE with S256, so a client must not go on");
        }
        CodeVerifier verifier = new CodeVerifier();
        open(
                user,
                new AuthorizationRequest.Builder(ResponseType.CODE, client)
                        .endpointURI(endpoint)
                        .redirectionURI(redirect())
                        .scope(scope)
                        .state(state)
                        .resource(issuer.resource())
                        .codeChallenge(verifier, CodeChallengeMethod.S256)
                        .build()
                        .toURI());
        if (!Threads.finishes(redirected, PATIENCE_MILLIS)) {
            throw new SetupException("nobody logged in as '" + user + "' in " + Text.seconds(PATIENCE_MILLIS));
        }
        AuthorizationResponse response = AuthorizationResponse.parse(redirected.join());
        if (response.getIssuer() == null
                ? issuer.metadata().supportsAuthorizationResponseIssuerParam()
                : !response.getIssuer().equals(issuer.metadata().getIssuer())) {
            throw new SetupException("the login's answer does not name the issuer "
                    + issuer.metadata().getIssuer());
        }
        if (!response.indicatesSuccess()) {
            throw new SetupException("the login of '" + user + "' failed: "
                    + response.toErrorResponse().getErrorObject().toJSONObject());
        }
        return new AuthorizationCodeGrant(response.toSuccessResponse().getAuthorizationCode(), redirect(), verifier);
    }

    /** No browser is started unless BROWSER names one, since a second user mostly needs another window than the first. */
    private static void open(String user, URI page) {
        System.err.println("mcprace: to log in as '" + user + "', open\n" + page);
        String browser = System.getenv("BROWSER");
        try {
            if (browser != null && !browser.isBlank()) {
                new ProcessBuilder(Stream.concat(Stream.of(browser.strip().split(" +")), Stream.of(page.toString()))
                                .toList())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start();
            }
        } catch (IOException e) {
            throw new SetupException("cannot start BROWSER: " + SetupException.reason(e), e);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
