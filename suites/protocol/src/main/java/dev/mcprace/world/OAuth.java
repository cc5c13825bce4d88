package dev.mcprace.world;

import dev.mcprace.base.SetupException;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to get tokens from the authorization server that an MCP server names.
 *
 * @param clientId null to have a client registered
 * @param scope null for what the server asks for
 * @param issuer the one authorization server to use; null for the first that the server names
 */
public record OAuth(
        Flow flow,
        @Nullable String clientId,
        @Nullable String clientSecret,
        @Nullable String scope,
        @Nullable String issuer) {

    public enum Flow {
        BROWSER,
        CLIENT_CREDENTIALS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public static Flow named(String name) {
            return Stream.of(values())
                    .filter(flow -> flow.toString().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new SetupException(
                            "the OAuth flows are browser and client-credentials, not '" + name + "'"));
        }
    }

    /** A secret that may be good at a hosted provider must not go wherever the server under test says. */
    public void requireIssuer(boolean allowRemote) {
        if (allowRemote && clientSecret != null && issuer == null) {
            throw new SetupException(
                    "with --allow-remote, a client's secret needs --oauth-issuer: the URL of the authorization server that may get it");
        }
    }

    public OAuth {
        if (issuer != null && !Hosts.parse(issuer).toString().matches("https?://[^/@?#]+/[^?#]*")) {
            throw new SetupException("--oauth-issuer takes a URL with no user, query or fragment");
        }
        if (clientId == null && (clientSecret != null || flow == Flow.CLIENT_CREDENTIALS)) {
            throw new SetupException("OAuth with a client's secret needs that client's id too");
        }
        if (flow == Flow.CLIENT_CREDENTIALS && clientSecret == null) {
            throw new SetupException("the client-credentials flow needs the variable that holds the client's secret");
        }
    }
}
