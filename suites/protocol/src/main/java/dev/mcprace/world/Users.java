package dev.mcprace.world;

import dev.mcprace.base.SetupException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Who calls. The first is the user of all that is not about identities.
 *
 * @param allowRemote whether an authorization server may be on another host than loopback
 */
public record Users(List<Identity> identities, boolean allowRemote) {
    public static final Users NONE = new Users(List.of(), false);

    private static final int MOST = 16;

    /** Empty if that user has no credentials of their own. */
    public Optional<Identity> find(int user) {
        return user >= 0 && user < identities.size() ? Optional.of(identities.get(user)) : Optional.empty();
    }

    public List<String> names() {
        return identities.stream().map(Identity::name).toList();
    }

    void validate(TargetSpec spec) {
        if (!identities.isEmpty() && spec.url() == null) {
            throw new SetupException(
                    "identities and tokens travel in HTTP headers, so they need --url. A stdio server takes its credentials from --env.");
        }
        if (identities.size() > MOST || Set.copyOf(names()).size() < identities.size()) {
            throw new SetupException("there may be up to " + MOST + " identities, each with a name of its own");
        }
        Map<Identity, String> byCredentials = new HashMap<>();
        for (Identity identity : identities) {
            Hosts.requireValid(identity.headers());
            Set<String> headers = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            headers.addAll(spec.headers().keySet());
            identity.headerNames()
                    .filter(name -> !headers.add(name))
                    .findFirst()
                    .ifPresent(name -> {
                        throw new SetupException("'" + identity.name() + "' would have two values for the header "
                                + name + ". Give only one.");
                    });
            if (identity.headerNames().findAny().isEmpty()) {
                throw new SetupException(
                        "the identity '" + identity.name() + "' has no token, header, token command or OAuth");
            }
            if (identity.oauth() != null) {
                identity.oauth().requireIssuer(allowRemote);
            }
            // Who logs in is chosen in the browser.
            boolean chosenLater = identity.oauth() != null && identity.oauth().flow() == OAuth.Flow.BROWSER;
            String same = byCredentials.put(
                    new Identity("", identity.headers(), identity.tokenCommand(), identity.oauth()), identity.name());
            if (same != null && !chosenLater) {
                throw new SetupException("'" + same + "' and '" + identity.name()
                        + "' have the same credentials, so nothing could cross between them");
            }
        }
    }
}
