package dev.mcprace.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Server-sent events, keeping what libraries drop: {@code retry}, and the id of an event that has no data. */
public final class SseParser {
    /** An event; {@code id} is its own and never inherited from an earlier one. */
    public record SseEvent(
            String name,
            Frame data,
            @Nullable String id,
            @Nullable Long retryMillis) {
        public boolean carriesMessage() {
            return name.equals("message") && !data.text().isBlank();
        }
    }

    private static final byte[] NEWLINE = {'\n'};

    private final Consumer<SseEvent> sink;
    private final FrameBuffer line = new FrameBuffer();
    private final FrameBuffer data = new FrameBuffer();
    private String name = "message";
    private @Nullable String id;
    private @Nullable Long retryMillis;
    private boolean hasData;
    private boolean afterCarriageReturn;
    private boolean firstLine = true;

    public SseParser(Consumer<SseEvent> sink) {
        this.sink = sink;
    }

    public void feed(byte[] bytes, int length) throws FrameBuffer.TooLarge {
        int start = 0;
        for (int i = 0; i < length; i++) {
            if (bytes[i] == '\n' && afterCarriageReturn) {
                start = i + 1;
            } else if (bytes[i] == '\n' || bytes[i] == '\r') {
                line.append(bytes, start, i - start);
                start = i + 1;
                endLine();
            }
            afterCarriageReturn = bytes[i] == '\r';
        }
        line.append(bytes, start, length - start);
    }

    private void endLine() throws FrameBuffer.TooLarge {
        byte[] bytes = line.takeBytes();
        int start = firstLine && new String(bytes, 0, Math.min(3, bytes.length), UTF_8).equals("\uFEFF") ? 3 : 0;
        firstLine = false;
        if (bytes.length == start) {
            dispatch();
            return;
        }
        int colon = start;
        while (colon < bytes.length && bytes[colon] != ':') {
            colon++;
        }
        int value = Math.min(bytes.length, colon + 1 < bytes.length && bytes[colon + 1] == ' ' ? colon + 2 : colon + 1);
        String field = new String(bytes, start, colon - start, UTF_8);
        if (field.equals("data")) {
            if (hasData) {
                data.append(NEWLINE, 0, 1);
            }
            data.append(bytes, value, bytes.length - value);
            hasData = true;
            return;
        }
        String text = new String(bytes, value, bytes.length - value, UTF_8);
        if (field.equals("event") && !text.isEmpty()) {
            name = text;
        } else if (field.equals("id") && !text.isEmpty()) {
            id = text;
        } else if (field.equals("retry") && text.matches("[0-9]{1,15}")) {
            retryMillis = Long.valueOf(text);
        }
    }

    private void dispatch() {
        if (hasData || id != null || retryMillis != null) {
            sink.accept(new SseEvent(name, data.take(), id, retryMillis));
        }
        name = "message";
        id = null;
        retryMillis = null;
        hasData = false;
    }
}
