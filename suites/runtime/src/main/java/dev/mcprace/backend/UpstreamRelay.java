package dev.mcprace.backend;

import dev.mcprace.base.Threads;
import dev.mcprace.history.Event;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.transport.HttpListener;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Identity;
import dev.mcprace.world.Recorder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import okhttp3.Headers;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** Stands between a server and the double of an API that it calls, on loopback. */
final class UpstreamRelay {
    private static final long GATHERING_MILLIS = 100;
    private static final Upstream.Answer EXPIRED = new Upstream.Answer(
            401,
            Headers.of("WWW-Authenticate", "Bearer error=\"invalid_token\"", "Content-Type", "application/json"),
            ByteString.encodeUtf8("{\"error\":\"invalid_token\"}"));

    private final Upstream upstream;
    private final boolean replicas;
    private final RelayHook hook;
    private final Recorder recorder;
    private final RefreshTokens refreshTokens = new RefreshTokens();
    private final HttpListener listener;
    private boolean expiring;
    private @Nullable Deadline refusingUntil;

    UpstreamRelay(Upstream upstream, boolean replicas, RelayHook hook, Recorder recorder) throws IOException {
        this.upstream = upstream;
        this.replicas = replicas;
        this.hook = hook;
        this.recorder = recorder;
        this.listener = new HttpListener(0, request -> {
            Upstream.Answer answer = answer(request);
            request.answer(answer.status(), answer.headers(), answer.body().toByteArray());
        });
    }

    String url() {
        return listener.origin() + upstream.basePath();
    }

    synchronized void expireToken(boolean wanted) {
        expiring = wanted;
        refusingUntil = null;
    }

    /** The first call starts the wait, and all that come during it are refused together at its end. */
    private synchronized long millisUntilRefusal() {
        if (expiring && refusingUntil == null) {
            refusingUntil = recorder.clock().in(GATHERING_MILLIS);
        }
        return refusingUntil == null ? 0 : refusingUntil.millisLeft();
    }

    private synchronized boolean expiring() {
        return expiring;
    }

    private Upstream.Answer answer(HttpListener.Request request) throws IOException {
        // Latin-1 gives every byte back.
        String body = new String(request.body, StandardCharsets.ISO_8859_1);
        Optional<String> refreshToken = RefreshTokens.in(body).filter(token -> request.method.equals("POST"));
        if (refreshToken.isPresent()) {
            return refresh(request, body, refreshToken.get());
        }
        long refusal = request.header(Identity.AUTHORIZATION).isEmpty() ? 0 : millisUntilRefusal();
        if (refusal > 0) {
            Threads.sleep(refusal);
            return EXPIRED;
        }
        if (request.method.matches("GET|HEAD|OPTIONS")) {
            hook.read(request.path);
        } else {
            hook.write(request.path, request.method + " " + ToolFacts.pattern(request.path));
        }
        return upstream.answer(request, request.body);
    }

    private Upstream.Answer refresh(HttpListener.Request request, String body, String token) {
        if (replicas) {
            // It was we who started several processes from one token, so each gets the newest, and none is judged.
            synchronized (refreshTokens) {
                return spend(request, body, RefreshTokens.newest(token));
            }
        }
        long since = recorder.now();
        Upstream.Answer answer = spend(request, body, refreshTokens.forwarded(token));
        // Until its reply is in, the server has only the old token.
        Threads.sleep(expiring() ? GATHERING_MILLIS / 2 : 0);
        recorder.record(at -> new Event.Refreshed(at, since, refreshTokens.number(token), answer.status()));
        return answer;
    }

    private Upstream.Answer spend(HttpListener.Request request, String body, String token) {
        Upstream.Answer answer =
                upstream.answer(request, RefreshTokens.replaced(body, token).getBytes(StandardCharsets.ISO_8859_1));
        RefreshTokens.answered(token, answer.body().utf8());
        return answer;
    }

    void close() {
        listener.close();
    }
}
