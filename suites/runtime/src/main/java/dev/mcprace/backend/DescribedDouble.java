package dev.mcprace.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.history.Event;
import dev.mcprace.transport.HttpListener;
import dev.mcprace.world.Recorder;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okio.ByteString;

/** A double of our own making. The history says where it could only give an example. */
record DescribedDouble(ApiDescription.StatefulDouble made, Recorder recorder) implements Upstream {
    private static final HttpUrl ORIGIN = HttpUrl.get("http://127.0.0.1");

    @Override
    public String basePath() {
        return "";
    }

    @Override
    public Answer answer(HttpListener.Request request, byte[] body) {
        HttpUrl url = ORIGIN.newBuilder()
                .encodedPath(request.path)
                .encodedQuery(request.query)
                .build();
        ApiDescription.Reply reply = made.answer(new ApiDescription.Request(
                request.method,
                url.pathSegments().stream()
                        .filter(segment -> !segment.isEmpty())
                        .toList(),
                url.queryParameterNames().stream()
                        .collect(Collectors.toMap(
                                name -> name,
                                name -> url.queryParameterValues(name).stream()
                                        .filter(Objects::nonNull)
                                        .toList())),
                request.headers.names().stream()
                        .collect(Collectors.toMap(name -> name.toLowerCase(Locale.ROOT), request::header)),
                new String(body, UTF_8)));
        reply.unmodelled()
                .ifPresent(operation ->
                        recorder.record(at -> new Event.Checked(at, Event.Checked.UNMODELLED + operation, true, "")));
        return new Answer(reply.status(), Headers.of(reply.headers()), ByteString.encodeUtf8(reply.body()));
    }
}
