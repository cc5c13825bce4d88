package dev.mcprace.auth;

import dev.mcprace.world.Hosts;
import okhttp3.HttpUrl;
import java.io.IOException;
import dev.mcprace.base.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import dev.mcprace.wire.Message;
import java.util.Objects;
import java.util.Optional;
import java.net.Proxy;
import dev.mcprace.wire.RequestId;
import dev.mcprace.base.SetupException;
import java.util.stream.Stream;
import java.net.URI;
import static java.util.stream.Collectors.joining;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.as.AuthorizationServerMetadata;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;

/**
 * The authorization server that an MCP server names.
 *
 * @param resource the MCP server, as its tokens are to name it
 * @param scope what it asks for; empty if nothing
 */
record AuthorizationServer(AuthorizationServerMetadata metadata, URI resource, String scope) {
    private static final int PATIENCE_MILLIS = 10_000;
    private static final String PROTECTED_RESOURCE = "/.well-known/oauth-protected-resource";

    static AuthorizationServer discover(String url, boolean allowRemote) {
        HttpUrl server = Hosts.parse(url).newBuilder().username("").password("").query(null).fragment(null).build();
        Map<String, String> challenge = challenge(Hosts.parse(url));
        JsonNode described = firstJson(
                        Stream.concat(
                                Stream.ofNullable(challenge.get("resource_metadata")),
                                Stream.of(at(server, PROTECTED_RESOURCE + path(server)), at(server, PROTECTED_RESOURCE))),
                        allowRemote)
                .orElse(Json.object());
        HttpUrl resource = Hosts.parse(described.path("resource").asText(server.toString()));
        // Or else a server could have us fetch, and send it, a token that is good for another.
        if (!sameServer(resource, server) || !(path(server) + "/").startsWith(path(resource) + "/")) {
            throw new SetupException("the server's metadata is for " + resource + ", and not for " + server);
        }
        // In 2025-03-26 a server is its own authorization server.
        HttpUrl issuer = Hosts.parse(described.at("/authorization_servers/0").asText(at(server, "/")));
        JsonNode json = firstJson(
                        Stream.of(
                                at(issuer, "/.well-known/oauth-authorization-server" + path(issuer)),
                                at(issuer, "/.well-known/openid-configuration" + path(issuer)),
                                at(issuer, path(issuer) + "/.well-known/openid-configuration")),
                        allowRemote)
                .orElseThrow(() -> new SetupException(issuer + " has no OAuth metadata. Use --token-command, or --header-env."));
        if (!at(Hosts.parse(json.path("issuer").asText()), path(Hosts.parse(json.path("issuer").asText()))).equals(at(issuer, path(issuer)))) {
            throw new SetupException("the metadata of " + issuer + " names another issuer, " + json.path("issuer").asText());
        }
        try {
            return new AuthorizationServer(
                    AuthorizationServerMetadata.parse(json.toString()),
                    URI.create(described.path("resource").asText(at(server, path(server)).replaceFirst("/$", ""))),
                    challenge.getOrDefault("scope", Json.elements(described.path("scopes_supported")).map(JsonNode::asText).collect(joining(" "))));
        } catch (ParseException | IllegalArgumentException e) {
            throw new SetupException("the metadata of " + issuer + " is not valid: " + e.getMessage(), e);
        }
    }

    private static boolean sameServer(HttpUrl one, HttpUrl other) {
        return one.port() == other.port() && (one.host().equals(other.host()) || (Hosts.isLoopback(one.host()) && Hosts.isLoopback(other.host())));
    }

    private static String path(HttpUrl url) {
        return url.encodedPath().replaceFirst("/$", "");
    }

    private static String at(HttpUrl origin, String path) {
        return origin.newBuilder().encodedPath(path.isEmpty() ? "/" : path).query(null).build().toString();
    }

    /** The parameters of the Bearer challenge that a request with no token gets. */
    private static Map<String, String> challenge(HttpUrl server) {
        HTTPRequest request = new HTTPRequest(HTTPRequest.Method.POST, server.uri());
        request.setHeader("Content-Type", "application/json");
        request.setAccept("application/json, text/event-stream");
        request.setBody(Json.write(Message.request(RequestId.of(1), "ping", Json.object()).json()));
        List<String> values = Objects.requireNonNullElse(send(request).getHeaderValues("WWW-Authenticate"), List.<String>of());
        okhttp3.Response.Builder response = new okhttp3.Response.Builder()
                .request(new okhttp3.Request.Builder().url(server).build())
                .protocol(okhttp3.Protocol.HTTP_1_1)
                .code(401)
                .message("");
        values.forEach(value -> response.addHeader("WWW-Authenticate", value));
        return response.build().challenges().stream()
                .filter(challenge -> challenge.scheme().equalsIgnoreCase("Bearer"))
                .map(okhttp3.Challenge::authParams)
                .findFirst()
                .orElse(Map.of());
    }

    private static Optional<JsonNode> firstJson(Stream<String> urls, boolean allowRemote) {
        return urls.distinct()
                .map(url -> send(new HTTPRequest(HTTPRequest.Method.GET, allowed(url, allowRemote))))
                .filter(HTTPResponse::indicatesSuccess)
                .map(response -> Json.parse(Objects.toString(response.getBody(), "")))
                .filter(JsonNode::isObject)
                .findFirst();
    }

    /** The server chooses these addresses, so they get the same guard as the user's own, and secrets never travel in the clear. */
    static URI allowed(String url, boolean allowRemote) {
        HttpUrl parsed = Hosts.parse(url);
        if (!Hosts.isLoopback(parsed.host()) && !(allowRemote && parsed.isHttps())) {
            throw new SetupException("OAuth leads to " + parsed.host() + ", which is not a loopback address. That needs HTTPS and --allow-remote.");
        }
        return parsed.uri();
    }

    static HTTPResponse send(HTTPRequest request) {
        request.setFollowRedirects(false);
        request.setConnectTimeout(PATIENCE_MILLIS);
        request.setReadTimeout(PATIENCE_MILLIS);
        request.setProxy(Proxy.NO_PROXY);
        try {
            return request.send();
        } catch (IOException e) {
            throw new SetupException("cannot reach " + request.getURI().getHost() + ": " + SetupException.reason(e), e);
        }
    }
}
