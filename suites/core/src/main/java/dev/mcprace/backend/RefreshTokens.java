package dev.mcprace.backend;

import dev.mcprace.base.Json;
import dev.mcprace.world.IssuedSecrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Follows the refresh tokens that pass one relay. Each new process starts from the token in its settings, which an
 * earlier one may have spent, so such a token is replaced by its newest successor.
 */
final class RefreshTokens {
    private static final Pattern FIELD =
            Pattern.compile("(?i)(?:^|[&?{,]\\s*\"?)refresh_?token(?:=|\"\\s*:\\s*\")([^&\"]+)");
    private static final Map<String, String> SUCCESSORS = new ConcurrentHashMap<>();

    private final Map<String, String> sent = new LinkedHashMap<>();

    /** The one in a form, a query or JSON. */
    static Optional<String> in(String text) {
        return FIELD.matcher(text).results().map(match -> match.group(1)).findFirst();
    }

    /** What goes upstream in its place. That stays the same, so a token that this server spends twice is spent twice. */
    synchronized String forwarded(String token) {
        return sent.computeIfAbsent(token, given -> {
            String newest = given;
            for (int steps = SUCCESSORS.size(); steps > 0; steps--) {
                newest = SUCCESSORS.getOrDefault(newest, newest);
            }
            return newest;
        });
    }

    synchronized int number(String token) {
        return List.copyOf(sent.keySet()).indexOf(token);
    }

    void answered(String token, String reply) {
        Json.parse(reply).forEachEntry((name, value) -> {
            if (name.matches("(?i)(access|refresh|id)_?token")) {
                IssuedSecrets.add(value.asText());
            }
        });
        in(reply)
                .filter(next -> !next.equals(forwarded(token)))
                .ifPresent(next -> SUCCESSORS.put(forwarded(token), next));
    }
}
