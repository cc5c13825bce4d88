package dev.mcprace.auth;

import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ClientCredentialsGrant;
import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.client.ClientInformation;
import com.nimbusds.oauth2.sdk.client.ClientMetadata;
import com.nimbusds.oauth2.sdk.client.ClientRegistrationRequest;
import com.nimbusds.oauth2.sdk.client.ClientRegistrationResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.Tokens;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.SetupException;
import dev.mcprace.world.Clock;
import dev.mcprace.world.OAuth;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gets one user's tokens for one server: by its refresh token where that still works, and else by the whole flow. */
final class OAuthClient {
    private final String user;
    private final OAuth settings;
    private final String url;
    private final boolean allowRemote;
    private final Clock clock;
    private @Nullable AuthorizationServer discovered;
    private @Nullable String clientId;
    private @Nullable String clientSecret;
    private @Nullable ClientAuthenticationMethod registeredMethod;
    private @Nullable RefreshToken refreshToken;

    OAuthClient(String user, OAuth settings, String url, boolean allowRemote, Clock clock) {
        settings.requireIssuer(allowRemote);
        this.user = user;
        this.settings = settings;
        this.url = url;
        this.allowRemote = allowRemote;
        this.clock = clock;
        this.clientId = settings.clientId();
        this.clientSecret = settings.clientSecret();
    }

    Token next() {
        AuthorizationServer server =
                discovered == null ? AuthorizationServer.discover(url, settings.issuer(), allowRemote) : discovered;
        discovered = server;
        try {
            TokenResponse response =
                    refreshToken == null ? null : request(server, new RefreshTokenGrant(refreshToken), null);
            if (response == null || !response.indicatesSuccess()) {
                refreshToken = null;
                response = wholeFlow(server);
            }
            if (!response.indicatesSuccess()) {
                throw new SetupException("the authorization server refused '" + user + "': "
                        + response.toErrorResponse().toJSONObject());
            }
            Tokens tokens = response.toSuccessResponse().getTokens();
            if (tokens.getRefreshToken() != null) {
                refreshToken = tokens.getRefreshToken();
                IssuedSecrets.add(refreshToken.getValue());
            }
            return Token.of(
                    tokens.getAccessToken().getValue(), tokens.getAccessToken().getLifetime(), clock);
        } catch (ParseException e) {
            throw new SetupException("the authorization server's reply is not valid: " + e.getMessage(), e);
        }
    }

    private TokenResponse wholeFlow(AuthorizationServer server) throws ParseException {
        String wanted = Objects.toString(settings.scope(), server.scope());
        Scope scope = wanted.isBlank() ? null : Scope.parse(wanted);
        if (settings.flow() == OAuth.Flow.CLIENT_CREDENTIALS) {
            return request(server, new ClientCredentialsGrant(), scope);
        }
        try (BrowserLogin login = new BrowserLogin(settings.clientId() != null)) {
            if (settings.clientId() == null) {
                register(server, login.redirect());
            }
            return request(
                    server,
                    login.authorize(
                            user,
                            server,
                            endpoint(server.metadata().getAuthorizationEndpointURI(), "authorization"),
                            new ClientID(clientId),
                            scope),
                    null);
        }
    }

    void register(AuthorizationServer server, URI redirect) throws ParseException {
        if (server.metadata().getRegistrationEndpointURI() == null) {
            throw new SetupException(
                    "the authorization server registers no clients. Register one with the redirect URI "
                            + BrowserLogin.REGISTERED + ", and give its id.");
        }
        ClientMetadata client = new ClientMetadata();
        client.setName("mcprace");
        client.setRedirectionURI(redirect);
        client.setGrantTypes(Set.of(GrantType.AUTHORIZATION_CODE, GrantType.REFRESH_TOKEN));
        client.setResponseTypes(Set.of(ResponseType.CODE));
        client.setTokenEndpointAuthMethod(ClientAuthenticationMethod.NONE);
        client.setCustomField("application_type", "native");
        ClientRegistrationResponse response =
                ClientRegistrationResponse.parse(AuthorizationServer.send(new ClientRegistrationRequest(
                                endpoint(server.metadata().getRegistrationEndpointURI(), "registration"), client, null)
                        .toHTTPRequest()));
        if (!response.indicatesSuccess()) {
            throw new SetupException("the authorization server would not register a client: "
                    + response.toErrorResponse().getErrorObject().toJSONObject());
        }
        ClientInformation registered = response.toSuccessResponse().getClientInformation();
        clientId = registered.getID().getValue();
        registeredMethod = registered.getMetadata().getTokenEndpointAuthMethod();
        clientSecret = registered.getSecret() == null
                ? null
                : IssuedSecrets.add(registered.getSecret().getValue());
    }

    TokenResponse request(AuthorizationServer server, AuthorizationGrant grant, @Nullable Scope scope)
            throws ParseException {
        URI endpoint = endpoint(server.metadata().getTokenEndpointURI(), "token");
        ClientID id = new ClientID(clientId);
        List<ClientAuthenticationMethod> methods =
                registeredMethod == null ? server.metadata().getTokenEndpointAuthMethods() : List.of(registeredMethod);
        TokenRequest.Builder request = clientSecret == null || ClientAuthenticationMethod.NONE.equals(registeredMethod)
                ? new TokenRequest.Builder(endpoint, id, grant)
                : new TokenRequest.Builder(
                        endpoint,
                        methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
                                ? new ClientSecretBasic(id, new Secret(clientSecret))
                                : new ClientSecretPost(id, new Secret(clientSecret)),
                        grant);
        return TokenResponse.parse(AuthorizationServer.send(
                request.scope(scope).resource(server.resource()).build().toHTTPRequest()));
    }

    private URI endpoint(@Nullable URI listed, String kind) {
        if (listed == null) {
            throw new SetupException("the authorization server lists no " + kind + " endpoint");
        }
        return AuthorizationServer.allowed(listed.toString(), allowRemote);
    }
}
