package dev.mcprace.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.as.AuthorizationServerMetadata;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.Route;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import okhttp3.ConnectionPool;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/**
 * The authorization server that an MCP server names.
 *
 * @param resource the MCP server, as its tokens are to name it
 * @param scope what it asks for; empty if nothing
 */
record AuthorizationServer(AuthorizationServerMetadata metadata, URI resource, String scope) {
    private static final OkHttpClient CLIENT = new OkHttpClient.Builder()
            .followRedirects(false)
            .proxy(Proxy.NO_PROXY)
            .callTimeout(Duration.ofSeconds(20))
            .connectionPool(new ConnectionPool(0, 1, TimeUnit.MILLISECONDS))
            .build();
    private static final int LONGEST_BYTES = 1 << 20;
    private static final int MOST_REDIRECTS = 5;
    private static final String PROTECTED_RESOURCE = "/.well-known/oauth-protected-resource";

    static AuthorizationServer discover(String url, @Nullable String wantedIssuer, boolean allowRemote) {
        HttpUrl server = Hosts.parse(url)
                .newBuilder()
                .username("")
                .password("")
                .query(null)
                .fragment(null)
                .build();
        Map<String, String> challenge = challenge(Hosts.parse(url));
        JsonNode described = firstJson(
                        Stream.concat(
                                Stream.ofNullable(challenge.get("resource_metadata")),
                                Stream.of(
                                        at(server, PROTECTED_RESOURCE + path(server)), at(server, PROTECTED_RESOURCE))),
                        allowRemote)
                .orElse(Json.object());
        HttpUrl resource = Hosts.parse(described.path("resource").asText(server.toString()));
        // Or else a server could have us fetch, and send it, a token that is good for another.
        if (!sameServer(resource, server) || !(path(server) + "/").startsWith(path(resource) + "/")) {
            throw new SetupException("the server's metadata is for " + resource + ", and not for " + server);
        }
        HttpUrl issuer = issuer(described, wantedIssuer, server);
        JsonNode json = firstJson(
                        Stream.of(
                                at(issuer, "/.well-known/oauth-authorization-server" + path(issuer)),
                                at(issuer, "/.well-known/openid-configuration" + path(issuer)),
                                at(issuer, path(issuer) + "/.well-known/openid-configuration")),
                        allowRemote)
                .orElseThrow(() ->
                        new SetupException(issuer + " has no OAuth metadata. Use --token-command, or --header-env."));
        if (!sameIssuer(Hosts.parse(json.path("issuer").asText()), issuer)) {
            throw new SetupException("the metadata of " + issuer + " names another issuer, "
                    + json.path("issuer").asText());
        }
        try {
            return new AuthorizationServer(
                    AuthorizationServerMetadata.parse(json.toString()),
                    URI.create(described
                            .path("resource")
                            .asText(at(server, path(server)).replaceFirst("/$", ""))),
                    challenge.getOrDefault(
                            "scope",
                            Json.elements(described.path("scopes_supported"))
                                    .map(JsonNode::asText)
                                    .collect(joining(" "))));
        } catch (ParseException | IllegalArgumentException e) {
            throw new SetupException("the metadata of " + issuer + " is not valid: " + e.getMessage(), e);
        }
    }

    private static HttpUrl issuer(JsonNode described, @Nullable String wanted, HttpUrl server) {
        List<String> named = Json.elements(described.path("authorization_servers"))
                .map(JsonNode::asText)
                .toList();
        if (wanted == null) {
            // In 2025-03-26 a server is its own authorization server.
            return Hosts.parse(named.isEmpty() ? at(server, "/") : named.get(0));
        }
        HttpUrl issuer = Hosts.parse(wanted);
        if (!named.isEmpty()
                && named.stream().map(HttpUrl::parse).noneMatch(one -> one != null && sameIssuer(one, issuer))) {
            throw new SetupException("--oauth-issuer is " + wanted + ", but the server takes its tokens from "
                    + Text.clip(String.join(", ", named), 300));
        }
        return issuer;
    }

    private static boolean sameIssuer(HttpUrl one, HttpUrl other) {
        return at(one, path(one)).equals(at(other, path(other)));
    }

    private static boolean sameServer(HttpUrl one, HttpUrl other) {
        return one.port() == other.port()
                && (one.host().equals(other.host())
                        || (Hosts.isLoopback(one.host()) && Hosts.isLoopback(other.host())));
    }

    private static String path(HttpUrl url) {
        return url.encodedPath().replaceFirst("/$", "");
    }

    private static String at(HttpUrl origin, String path) {
        return origin.newBuilder()
                .encodedPath(path.isEmpty() ? "/" : path)
                .query(null)
                .build()
                .toString();
    }

    /** The parameters of the Bearer challenge that a request with no token gets. */
    private static Map<String, String> challenge(HttpUrl server) {
        HTTPRequest request = new HTTPRequest(HTTPRequest.Method.POST, server.uri());
        request.setHeader("Content-Type", "application/json");
        request.setAccept("application/json, text/event-stream");
        request.setBody(Json.write(
                Message.request(RequestId.of(1), "ping", Json.object()).json()));
        return exchange(request, okhttp3.Response::challenges).stream()
                .filter(challenge -> challenge.scheme().equalsIgnoreCase("Bearer"))
                .map(okhttp3.Challenge::authParams)
                .findFirst()
                .orElse(Map.of());
    }

    private static Optional<JsonNode> firstJson(Stream<String> urls, boolean allowRemote) {
        return urls.distinct()
                .map(url -> get(url, allowRemote))
                .filter(HTTPResponse::indicatesSuccess)
                .map(response -> Json.parse(Objects.toString(response.getBody(), "")))
                .filter(JsonNode::isObject)
                .findFirst();
    }

    /** Only these requests follow redirects, as they carry no secret. Each address is guarded like the first. */
    private static HTTPResponse get(String first, boolean allowRemote) {
        String url = first;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            HTTPResponse response = send(new HTTPRequest(HTTPRequest.Method.GET, allowed(url, allowRemote)));
            String location = response.getStatusCode() / 100 == 3 ? response.getHeaderValue("Location") : null;
            HttpUrl next = location == null ? null : Hosts.parse(url).resolve(location);
            if (next == null) {
                return response;
            }
            url = next.toString();
        }
        return new HTTPResponse(HTTPResponse.SC_NOT_FOUND);
    }

    /** The server chooses these addresses, so they get the same guard as the user's own, and secrets never travel in the clear. */
    static URI allowed(String url, boolean allowRemote) {
        HttpUrl parsed = Hosts.parse(url);
        if (!Hosts.isLoopback(parsed.host()) && !(allowRemote && parsed.isHttps())) {
            throw new SetupException("OAuth leads to " + parsed.host()
                    + ", which is not a loopback address. That needs HTTPS and --allow-remote.");
        }
        return parsed.uri();
    }

    static HTTPResponse send(HTTPRequest request) {
        request.setAccept("application/json");
        return exchange(request, reply -> {
            HTTPResponse response = new HTTPResponse(reply.code());
            response.setHeader("Content-Type", reply.header("Content-Type"));
            response.setHeader("Location", reply.header("Location"));
            response.setBody(reply.peekBody(LONGEST_BYTES).string());
            return response;
        });
    }

    private interface Reading<T> {
        T of(okhttp3.Response reply) throws IOException;
    }

    /** The SDK's own sender loses the body of a 401. */
    private static <T> T exchange(HTTPRequest request, Reading<T> reading) {
        okhttp3.Request.Builder builder = new okhttp3.Request.Builder()
                .url(request.getURL())
                .method(
                        request.getMethod().name(),
                        request.getBody() == null
                                ? null
                                : RequestBody.create(request.getBody().getBytes(UTF_8)));
        request.getHeaderMap().forEach((name, values) -> values.forEach(value -> builder.addHeader(name, value)));
        try (okhttp3.Response reply =
                Route.to(builder.build().url(), CLIENT).newCall(builder.build()).execute()) {
            return reading.of(reply);
        } catch (IOException e) {
            throw new SetupException("cannot reach " + request.getURI().getHost() + ": " + SetupException.reason(e), e);
        }
    }
}
