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
 */
public record OAuth(
        Flow flow,
        @Nullable String clientId,
        @Nullable String clientSecret,
        @Nullable String scope) {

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

    public OAuth {
        if (clientId == null && (clientSecret != null || flow == Flow.CLIENT_CREDENTIALS)) {
            throw new SetupException("OAuth with a client's secret needs that client's id too");
        }
        if (flow == Flow.CLIENT_CREDENTIALS && clientSecret == null) {
            throw new SetupException("the client-credentials flow needs the variable that holds the client's secret");
        }
    }
}
