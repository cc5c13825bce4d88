package dev.mcprace.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class ParserPropertiesTest {
    private static final List<String> PIECES = List.of(
            "\n",
            "\r",
            "\r\n",
            "data:",
            "data: ",
            "id: 1",
            "event: x",
            "retry: 5",
            ":",
            "{\"a\":",
            "}",
            "\"\u00e9\ud83d\ude00\"",
            "\uFEFF",
            " ");

    @Provide
    Arbitrary<byte[]> streams() {
        return Arbitraries.oneOf(
                Arbitraries.of(PIECES)
                        .list()
                        .ofMaxSize(40)
                        .map(pieces -> String.join("", pieces).getBytes(UTF_8)),
                Arbitraries.bytes().array(byte[].class).ofMaxSize(200));
    }

    private static void feed(byte[] bytes, long seed, FramingTest.Sink sink) throws IOException {
        Random random = new Random(seed);
        for (int at = 0, length; at < bytes.length; at += length) {
            length = Math.min(bytes.length - at, 1 + random.nextInt(9));
            sink.feed(Arrays.copyOfRange(bytes, at, at + length), length);
        }
    }

    @Property(seed = "1")
    void anyChunkingGivesTheSameLines(@ForAll("streams") byte[] bytes, @ForAll long seed) throws IOException {
        List<Frame> whole = new ArrayList<>();
        List<Frame> chunked = new ArrayList<>();
        new LineFramer(whole::add).feed(bytes, bytes.length);
        feed(bytes, seed, new LineFramer(chunked::add)::feed);

        assertThat(chunked).isEqualTo(whole);
        assertThat(whole)
                .allMatch(frame -> frame.messages().stream()
                        .allMatch(message -> message.defect().isPresent()));
    }

    @Property(seed = "2")
    void anyChunkingGivesTheSameEvents(@ForAll("streams") byte[] bytes, @ForAll long seed) throws IOException {
        List<SseParser.SseEvent> whole = new ArrayList<>();
        List<SseParser.SseEvent> chunked = new ArrayList<>();
        new SseParser(whole::add).feed(bytes, bytes.length);
        feed(bytes, seed, new SseParser(chunked::add)::feed);

        assertThat(chunked).isEqualTo(whole);
    }

    @Property(seed = "7", tries = 40)
    void framesOfSeveralBlocksComeOutWhole(
            @ForAll @IntRange(min = 1, max = 3) int blocks,
            @ForAll @IntRange(min = -2, max = 2) int beyond,
            @ForAll @IntRange(min = 1000, max = 1_000_000) int chunk)
            throws IOException {
        String text = "0123456".repeat(FrameBuffer.BLOCK_BYTES).substring(0, blocks * FrameBuffer.BLOCK_BYTES + beyond);
        List<Frame> frames = new ArrayList<>();
        FramingTest.feed(text + "\n{}\n" + text + "\n", chunk, new LineFramer(frames::add)::feed);
        FramingTest.feed("data:" + text + "\n\n", chunk, new SseParser(event -> frames.add(event.data()))::feed);

        assertThat(frames).containsExactly(Frame.of(text), Frame.of("{}"), Frame.of(text), Frame.of(text));
    }

    @Property(seed = "3")
    void aFrameOfAnyBytesIsStoredWhole(@ForAll("streams") byte[] bytes) throws IOException {
        Frame frame = Frame.decode(bytes, 0, bytes.length);

        assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsBytes(frame), Frame.class))
                .isEqualTo(frame);
    }

    @Property(seed = "4")
    void idsKeepTheirValueAndTheirType(@ForAll long high, @ForAll long low, @ForAll boolean huge) throws IOException {
        BigInteger number = BigInteger.valueOf(huge ? high : 0).shiftLeft(64).add(BigInteger.valueOf(low));
        RequestId id = RequestId.of(Json.parse(number.toString()));

        assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(id), RequestId.class))
                .isEqualTo(id)
                .hasToString(number.toString());
        assertThat(RequestId.of(Json.parse(number + ".0"))).isEqualTo(id).hasSameHashCodeAs(id);
        assertThat(id)
                .isNotEqualTo(RequestId.of(number.toString()))
                .isNotEqualTo(RequestId.of(Json.parse(number.add(BigInteger.ONE).toString())));
    }
}
