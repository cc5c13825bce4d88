package dev.mcprace.transport;

import dev.mcprace.history.Action;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Sends a request again where HTTP says that it has had no effect: after a redirect within the origin, and after a 429 that says when. */
final class Resends {
    private static final int MOST_REDIRECTS = 5;
    private static final int MOST_WAITS = 100;
    private static final long LONGEST_WAIT_MILLIS = 120_000;
    private static final long SHORTEST_WAIT_MILLIS = 50;

    // Remembered, so that only the first request pays for a redirect, and later ones leave together.
    private final Map<HttpUrl, HttpUrl> moved = new ConcurrentHashMap<>();

    okhttp3.Response send(okhttp3.Interceptor.Chain chain, Tap tap) throws IOException {
        okhttp3.Request first = chain.request();
        HttpUrl to = moved.getOrDefault(first.url(), first.url());
        int redirects = 0;
        int waits = 0;
        while (true) {
            okhttp3.Response response = chain.proceed(first.newBuilder().url(to).build());
            HttpUrl next = redirect(response);
            long millis = retryAfter(response);
            if (next != null && redirects++ < MOST_REDIRECTS) {
                response.close();
                to = next;
                moved.put(first.url(), to);
            } else if (millis >= 0 && millis <= LONGEST_WAIT_MILLIS && waits++ < MOST_WAITS) {
                response.close();
                tap.acted(Action.RESEND);
                tap.waitAsTold(Math.max(SHORTEST_WAIT_MILLIS, millis), chain.call()::isCanceled);
            } else {
                return response;
            }
        }
    }

    /** The other codes turn a POST into a GET. The user's headers go along, so the origin must stay. */
    private static @Nullable HttpUrl redirect(okhttp3.Response response) {
        HttpUrl from = response.request().url();
        String location = response.header("Location");
        HttpUrl to = location == null ? null : from.resolve(location);
        boolean keepsMethod = response.code() == 307
                || response.code() == 308
                || (response.isRedirect() && response.request().method().equals("GET"));
        return keepsMethod
                        && to != null
                        && to.scheme().equals(from.scheme())
                        && to.host().equals(from.host())
                        && to.port() == from.port()
                ? to
                : null;
    }

    /** Negative if it names no time. */
    private static long retryAfter(okhttp3.Response response) {
        String seconds = response.header("Retry-After");
        if (response.code() != 429 || seconds == null) {
            return -1;
        }
        Instant date = response.headers().getInstant("Retry-After");
        return seconds.matches("\\d{1,9}(\\.\\d+)?")
                ? Math.round(1000 * Double.parseDouble(seconds))
                : date == null ? -1 : Math.max(0, date.toEpochMilli() - response.receivedResponseAtMillis());
    }
}
