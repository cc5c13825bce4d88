package dev.mcprace.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.Json;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Follows the refresh tokens that pass one relay. Each new process starts from the token in its settings, which an
 * earlier one may have spent, so such a token is replaced by its newest successor.
 */
final class RefreshTokens {
    private static final Pattern FIELD = Pattern.compile(
            "(?i)(?:^|[&?{,]\\s*\"?)refresh_?token(?:\"\\s*:\\s*(\"(?:[^\"\\\\]|\\\\.)++\")|=((?:[^&\"%]|%\\p{XDigit}{2})++))");
    private static final Map<String, String> SUCCESSORS = new ConcurrentHashMap<>();

    private static final AtomicInteger NUMBERED = new AtomicInteger();

    private final Map<String, String> sent = new HashMap<>();
    private final Map<String, Integer> numbers = new HashMap<>();

    /** The one in a form, a query or JSON. */
    static Optional<String> in(String text) {
        return FIELD.matcher(text)
                .results()
                .map(match -> match.group(2) == null
                        ? Json.parse(match.group(1)).asText()
                        : URLDecoder.decode(match.group(2), UTF_8))
                .findFirst();
    }

    /** With that token in place of its own. */
    static String replaced(String body, String token) {
        return FIELD.matcher(body)
                .results()
                .findFirst()
                .map(match -> match.group(2) == null
                        ? body.substring(0, match.start(1)) + TextNode.valueOf(token) + body.substring(match.end(1))
                        : body.substring(0, match.start(2))
                                + URLEncoder.encode(token, UTF_8)
                                + body.substring(match.end(2)))
                .orElse(body);
    }

    /** What goes upstream in its place. That stays the same, so a token that this server spends twice is spent twice. */
    synchronized String forwarded(String token) {
        return sent.computeIfAbsent(token, RefreshTokens::newest);
    }

    static String newest(String token) {
        String newest = token;
        for (int steps = SUCCESSORS.size(); steps > 0; steps--) {
            newest = SUCCESSORS.getOrDefault(newest, newest);
        }
        return newest;
    }

    /** Unique among all relays, whose events share one history. */
    synchronized int number(String token) {
        return numbers.computeIfAbsent(token, key -> NUMBERED.getAndIncrement());
    }

    static void answered(String forwarded, String reply) {
        Json.parse(reply).forEachEntry((name, value) -> {
            if (name.matches("(?i)(access|refresh|id)_?token")) {
                IssuedSecrets.add(value.asText());
            }
        });
        in(reply).filter(next -> !next.equals(forwarded)).ifPresent(next -> SUCCESSORS.put(forwarded, next));
    }
}
