package dev.mcprace.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Limit;
import dev.mcprace.base.SetupException;
import dev.mcprace.transport.Http;
import dev.mcprace.transport.HttpListener;
import dev.mcprace.world.Hosts;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.RequestBody;

/** A test double that the user runs. Requests go only to its own origin, whatever they name. */
final class RunningDouble implements Upstream {
    private final HttpUrl base;
    private final Http http;
    private final Retention retention;

    RunningDouble(String url, Retention retention) {
        this.base = Hosts.parse(url);
        this.http = new Http(url, Map.of());
        this.retention = retention;
    }

    @Override
    public String basePath() {
        return base.encodedPath().replaceFirst("/$", "");
    }

    @Override
    public Answer answer(HttpListener.Request request, byte[] body) {
        boolean bodiless = request.method.matches("GET|HEAD");
        if (bodiless && body.length > 0) {
            return Answer.of(501, "mcprace cannot pass on the body of a " + request.method + ". Send it by POST.");
        }
        okhttp3.Request.Builder passed = http.request(base.newBuilder()
                        .encodedPath(request.path)
                        .encodedQuery(request.query)
                        .build())
                .method(request.method, bodiless ? null : RequestBody.create(body));
        Headers.Builder headers = passed.build().headers().newBuilder();
        for (String name : request.headers.names()) {
            // A signature may cover the host. Only a double elsewhere needs its own.
            if (!Http.isHopByHop(name) || (name.equalsIgnoreCase("Host") && Hosts.isLoopback(base.host()))) {
                headers.removeAll(name);
                request.headers.values(name).forEach(value -> headers.addUnsafeNonAscii(name, value));
            }
        }
        okhttp3.Call call = http.call(passed.headers(headers.build()));
        call.timeout().timeout(60, TimeUnit.SECONDS);
        try (okhttp3.Response response = call.execute()) {
            Answer answer = new Answer(
                    response.code(),
                    response.headers(),
                    response.peekBody(Limit.FRAME_BYTES.get()).byteString());
            if (response.isSuccessful()) {
                retention.saw(
                        bodiless,
                        request.path + " " + request.query + " " + new String(body, UTF_8),
                        answer.body().utf8());
            }
            return answer;
        } catch (IOException e) {
            return Answer.of(502, "mcprace cannot reach the upstream: " + SetupException.reason(e));
        }
    }
}
