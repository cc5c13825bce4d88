package dev.mcprace.world;

import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user of an HTTP server.
 *
 * @param tokenCommand a shell command that prints a bearer token
 */
public record Identity(
        String name,
        Map<String, String> headers,
        @Nullable String tokenCommand,
        @Nullable OAuth oauth) {
    public static final String AUTHORIZATION = "Authorization";

    public static Identity bearing(String name, String token) {
        return new Identity(
                name, Map.of(AUTHORIZATION, "Bearer " + token.strip().replaceFirst("(?i)^bearer +", "")), null, null);
    }

    /** The names of the headers that it sets, one for each source. */
    Stream<String> headerNames() {
        return Stream.concat(
                headers.keySet().stream(),
                Stream.of(tokenCommand, oauth).filter(Objects::nonNull).map(source -> AUTHORIZATION));
    }

    public Stream<String> secrets() {
        return Stream.concat(headers.values().stream(), Stream.ofNullable(oauth == null ? null : oauth.clientSecret()));
    }
}
