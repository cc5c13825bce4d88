package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Identity;
import dev.mcprace.world.OAuth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say who calls. */
final class IdentityOptions {
    private static final String ONLY_USER = "the user";

    @Option(
            names = "--identity",
            paramLabel = "NAME=VARIABLE",
            description = "A user whose bearer token is in that variable. With two, nothing may cross between them.")
    List<String> named = new ArrayList<>();

    @Option(
            names = "--token-command",
            paramLabel = "COMMAND",
            description = "Prints a bearer token. It runs again when the token is refused.")
    @Nullable
    String tokenCommand;

    @Option(
            names = "--oauth",
            paramLabel = "FLOW",
            description = "Get and renew tokens by OAuth: browser or client-credentials.")
    @Nullable
    String flow;

    @Option(names = "--oauth-client-id", paramLabel = "ID", description = "A client that is registered already.")
    @Nullable
    String clientId;

    @Option(
            names = "--oauth-secret-env",
            paramLabel = "VARIABLE",
            description = "The variable that holds that client's secret.")
    @Nullable
    String secretVariable;

    @Option(
            names = "--oauth-scope",
            paramLabel = "SCOPES",
            description = "The scopes to ask for (default: those that the server names).")
    @Nullable
    String scope;

    @Option(
            names = "--oauth-issuer",
            paramLabel = "URL",
            description = "The one authorization server that may get the client's secret.")
    @Nullable
    String issuer;

    /** The keys of a file that a user on the command line makes void. */
    Set<String> displaced() {
        return named.isEmpty() && tokenCommand == null && flow == null
                ? Set.of()
                : flow != null
                        ? Set.of("identities", "identity", "token-command")
                        : Set.of(
                                "identities",
                                "identity",
                                "token-command",
                                "oauth",
                                "oauth-client-id",
                                "oauth-secret-env",
                                "oauth-scope",
                                "oauth-issuer");
    }

    List<Identity> identities() {
        OAuth oauth = oauth(flow, clientId, secretVariable, scope, issuer);
        return Stream.concat(
                        Stream.of(new Identity(ONLY_USER, Map.of(), tokenCommand, oauth))
                                .filter(user -> tokenCommand != null || oauth != null),
                        named.stream()
                                .map(entry -> Assignments.split(entry, "=", "--identity needs NAME=VARIABLE"))
                                .map(parts -> Identity.bearing(
                                        parts.getKey(), Assignments.variable(parts.getValue(), "--identity"))))
                .toList();
    }

    static @Nullable OAuth oauth(
            @Nullable String flow,
            @Nullable String clientId,
            @Nullable String secretVariable,
            @Nullable String scope,
            @Nullable String issuer) {
        if (flow == null) {
            if (clientId != null || secretVariable != null || scope != null || issuer != null) {
                throw new SetupException(
                        "an OAuth client, scope or issuer needs a flow too: oauth is browser or client-credentials");
            }
            return null;
        }
        return new OAuth(
                OAuth.Flow.named(flow),
                clientId,
                secretVariable == null ? null : Assignments.variable(secretVariable, "oauth-secret-env"),
                scope,
                issuer);
    }
}
