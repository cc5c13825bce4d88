package dev.mcprace.recording;

import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.SetupException;
import dev.mcprace.transport.Http;
import dev.mcprace.transport.HttpListener;
import dev.mcprace.wire.SseParser;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.SecretNames;
import java.io.IOException;
import java.util.Objects;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;

/** Listens on loopback, and passes each request on to one server. Only the headers of a single hop change. */
public final class HttpProxy implements AutoCloseable {
    private final HttpUrl target;
    private final Tape tape;
    private final HttpSessions sessions;
    private final OkHttpClient client;
    private final HttpListener listener;

    public HttpProxy(String url, int port, Tape tape) {
        this.target = Hosts.parse(url);
        this.tape = tape;
        this.sessions = new HttpSessions(tape);
        this.client = Http.passing(target);

        try {
            listener = new HttpListener(port, this::handle);
        } catch (IOException e) {
            throw new SetupException(
                    "cannot listen on port " + port + ": " + SetupException.reason(e)
                            + ". Choose another with --listen.",
                    e);
        }
    }

    public String url() {
        return listener.origin() + target.encodedPath();
    }

    private void handle(HttpListener.Request received) throws IOException {
        // The server never sees this header, and so could not refuse a web page that has borrowed our address.
        HttpUrl named = HttpUrl.parse("http://" + received.header("Host"));
        if (named == null || !Hosts.isLoopback(named.host())) {
            received.answer(403, Headers.of(), new byte[0]);
            return;
        }
        okhttp3.Request request = request(received);
        HttpSessions.Stream stream = sessions.request(request, received.body);
        okhttp3.Call call = client.newCall(request);
        // A hang-up is how a client cancels a call or gives up its stream.
        received.onHangUp(call::cancel);
        try (okhttp3.Response response = call.execute()) {
            reply(received, response, stream);
        } catch (IOException e) {
            if (received.answering()) {
                throw e;
            }
            received.answer(502, Headers.of(), new byte[0]);
        }
    }

    private okhttp3.Request request(HttpListener.Request received) {
        Headers.Builder headers = new Headers.Builder().add("Accept-Encoding", "identity");
        received.headers.names().stream()
                .filter(name -> !Http.isHopByHop(name))
                .forEach(name -> received.headers
                        .values(name)
                        .forEach(value -> headers.addUnsafeNonAscii(
                                name, SecretNames.matches(name) ? IssuedSecrets.add(value) : value)));
        return new okhttp3.Request.Builder()
                .url(target.newBuilder()
                        .encodedPath(received.path)
                        .encodedQuery(received.query == null ? target.encodedQuery() : received.query)
                        .build())
                .headers(headers.build())
                .method(
                        received.method,
                        received.body.length == 0 && !received.method.matches("POST|PUT|PATCH")
                                ? null
                                : RequestBody.create(received.body))
                .build();
    }

    private void reply(HttpListener.Request received, okhttp3.Response response, HttpSessions.Stream stream)
            throws IOException {
        stream.status(response.code());
        if (Objects.toString(response.header("Content-Type"), "").startsWith("text/event-stream")) {
            received.stream(
                    response.code(),
                    response.headers(),
                    out -> Pump.copy(response.body().byteStream(), out, new SseParser(stream::event)::feed, tape));
            return;
        }
        byte[] body = response.body().bytes();
        if (response.code() == 200) {
            stream.body(body);
        }
        received.answer(response.code(), response.headers(), body);
    }

    @Override
    public void close() {
        listener.close();
    }
}
