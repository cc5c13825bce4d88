package dev.mcprace.auth;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Identity;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Users;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Adds one user's headers and token to the requests for one server. A request that gets a 401 has had no effect, so it is sent again with a new token. */
public final class Credentials implements okhttp3.Interceptor {
    public static final Credentials NONE = new Credentials(Map.of(), null);

    // Jobs and restarts share them, or each would ask the user to log in.
    private static final Map<List<Object>, SharedToken> TOKENS = new ConcurrentHashMap<>();

    private final Map<String, String> headers;
    private final @Nullable SharedToken token;

    private Credentials(Map<String, String> headers, @Nullable SharedToken token) {
        this.headers = headers;
        this.token = token;
    }

    /** By the user's number. */
    public static IntFunction<Credentials> of(
            Users users, String url, Clock clock, Function<String, Instance.Finished> shell) {
        return user -> users.find(user)
                .map(identity -> new Credentials(
                        identity.headers(),
                        identity.tokenCommand() == null && identity.oauth() == null
                                ? null
                                : TOKENS.computeIfAbsent(
                                        List.of(identity, url),
                                        key -> new SharedToken(
                                                identity.oauth() != null
                                                        ? new OAuthClient(
                                                                identity.name(),
                                                                identity.oauth(),
                                                                url,
                                                                users.allowRemote(),
                                                                clock)::next
                                                        : () -> printed(
                                                                shell.apply(requireNonNull(identity.tokenCommand())),
                                                                clock)))))
                .orElse(NONE);
    }

    private static Token printed(Instance.Finished finished, Clock clock) {
        if (finished.code() != 0) {
            throw new SetupException(
                    "the token command exited with code " + finished.code() + ": " + Text.clip(finished.output(), 300));
        }
        JsonNode reply = Json.embedded(finished.output());
        return Token.of(
                reply.path("access_token").asText(finished.output().replaceFirst("(?i)^bearer +", "")),
                reply.path("expires_in").asLong(),
                clock);
    }

    /** Whatever takes long, such as a login, is done now, while no call is being timed. */
    public void prepare() {
        if (token != null) {
            token.prepare();
        }
    }

    @Override
    public okhttp3.Response intercept(Chain chain) throws IOException {
        okhttp3.Request.Builder request = chain.request().newBuilder();
        headers.forEach(request::header);
        if (token == null) {
            return chain.proceed(request.build());
        }
        String first = token.value();
        okhttp3.Response response = send(chain, request, token, first);
        String second = response.code() == 401 ? token.after401(first) : first;
        if (second.equals(first)) {
            return response;
        }
        response.close();
        return send(chain, request, token, second);
    }

    private static okhttp3.Response send(Chain chain, okhttp3.Request.Builder request, SharedToken token, String value)
            throws IOException {
        okhttp3.Response response = chain.proceed(
                request.header(Identity.AUTHORIZATION, "Bearer " + value).build());
        if (response.code() != 401) {
            token.accepted(value);
        }
        return response;
    }
}
