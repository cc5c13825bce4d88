package dev.mcprace.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Action;
import dev.mcprace.world.ExternalCall;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Outgoing;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import okhttp3.MediaType;
import okhttp3.RequestBody;

/** Carries the user's own operations, plain HTTP requests and commands, and records each as if it were a tool call. */
public final class OperationLink implements GatedLink {
    private record Reply(boolean succeeded, String text) {}

    private final Tap tap;
    private final Function<JsonNode, ExternalCall> meaning;
    private final Function<String, Instance.Finished> shell;

    public OperationLink(Tap tap, Function<JsonNode, ExternalCall> meaning, Function<String, Instance.Finished> shell) {
        this.tap = tap;
        this.meaning = meaning;
        this.shell = shell;
    }

    @Override
    public void send(List<Outgoing> frames, Gate gate) {
        for (Outgoing frame : frames) {
            tap.sent(0, frame);
            frame.frame()
                    .messages()
                    .forEach(request -> Threads.start(() -> {
                        Reply reply;
                        try {
                            gate.pass(frame.delayMicros());
                            reply = perform(meaning.apply(request.params()));
                        } catch (IOException | SetupException e) {
                            reply = new Reply(false, SetupException.reason(e));
                        }
                        tap.received(0, ExternalCall.reply(request, reply.succeeded, reply.text), null);
                    }));
        }
    }

    private Reply perform(ExternalCall call) {
        if (call instanceof ExternalCall.HttpRequest request) {
            return request(request.method(), request.url(), request.body(), request.headers());
        }
        Instance.Finished finished = shell.apply(((ExternalCall.Command) call).line());
        return new Reply(finished.code() == 0, finished.output());
    }

    private static Reply request(String method, String url, String body, Map<String, String> headers) {
        Http http = new Http(url, headers);
        RequestBody content = method.matches("GET|HEAD")
                ? null
                : RequestBody.create(
                        body.getBytes(UTF_8),
                        MediaType.get(Json.embedded(body).isMissingNode() ? "text/plain" : "application/json"));
        okhttp3.Call call = http.call(http.request(http.url()).method(method, content));
        call.timeout().timeout(60, TimeUnit.SECONDS);
        try (okhttp3.Response response = call.execute()) {
            return new Reply(
                    response.isSuccessful(),
                    (response.isSuccessful() ? "" : "HTTP " + response.code() + " " + response.message() + " ")
                            + response.peekBody(Limit.FRAME_BYTES.get()).string());
        } catch (IOException e) {
            return new Reply(false, SetupException.reason(e));
        }
    }

    @Override
    public void perform(Action action) {}

    @Override
    public boolean backedUp() {
        return false;
    }

    @Override
    public void close() {
        tap.mute();
    }
}
