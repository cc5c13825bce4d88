package dev.mcprace.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcprace.base.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramingTest {
    interface Sink {
        void feed(byte[] bytes, int length) throws IOException;
    }

    static void feed(String text, int chunk, Sink sink) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        for (int i = 0; i < bytes.length; i += chunk) {
            sink.feed(Arrays.copyOfRange(bytes, i, i + chunk), Math.min(chunk, bytes.length - i));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 1000})
    void linesSurviveAnyChunking(int chunk) throws IOException {
        List<JsonNode> frames = new ArrayList<>();
        feed("{\"a\":\"é😀\"}\r\n\n{}{}\n{\"cut\"", chunk, new LineFramer(frame -> frames.add(frame.json()))::feed);

        assertThat(frames).containsExactly(Json.object("a", "é😀"), MissingNode.getInstance());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 1000})
    void eventsSurviveAnyChunking(int chunk) throws IOException {
        List<SseParser.SseEvent> events = new ArrayList<>();
        feed(
                "\uFEFFid: 1\r\n\r\n: comment\n\nretry: 50\revent: endpoint\rdata:a\rdata:  b\r\rdata: cut",
                chunk,
                new SseParser(events::add)::feed);

        assertThat(events)
                .containsExactly(
                        new SseParser.SseEvent("message", Frame.of(""), "1", null),
                        new SseParser.SseEvent("endpoint", Frame.of("a\n b"), null, 50L));
    }

    @Test
    void invalidUtf8IsToldFromAReplacementCharacter() {
        assertThat(Frame.decode(new byte[] {'"', -1, '"'}, 0, 3).utf8()).isFalse();
        assertThat(Frame.decode("\uFFFD".getBytes(UTF_8), 0, 3).utf8()).isTrue();
    }

    @Test
    void idsCompareByTypeAndExactValue() {
        assertThat(RequestId.of(1))
                .isEqualTo(RequestId.of(Json.parse("1.0")))
                .isNotEqualTo(RequestId.of("1"))
                .isNotEqualTo(RequestId.of(Json.parse("18446744073709551617")));
    }

    @Test
    void mirroredHeadersAreEncodedWhereTheyAreNotPlain() {
        JsonNode schema = Json.parse("{\"properties\":{\"shelf\":{\"type\":\"string\",\"x-mcp-header\":\"Shelf\"}}}");
        Message request = Message.request(
                RequestId.of(1), "tools/call", Json.object("name", "add", "arguments", Json.object("shelf", "café")));

        assertThat(MirroredHeaders.of(request, schema))
                .isEqualTo(Map.of(
                        "Mcp-Method", "tools/call", "Mcp-Name", "add", "Mcp-Param-Shelf", "=?base64?Y2Fmw6k=?="));
        assertThat(MirroredHeaders.marksAreValid(Json.parse(schema.toString().replace("string", "number"))))
                .isFalse();
    }
}
