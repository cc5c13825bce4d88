package dev.mcprace.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What travels as one unit: a stdio line, an HTTP body or the data of an event. Parsed at most once. */
public final class Frame {
    private final String text;
    private final boolean utf8;
    private volatile @Nullable JsonNode parsed;
    private volatile @Nullable List<Message> messages;

    private Frame(String text, boolean utf8, @Nullable JsonNode parsed) {
        this.text = text;
        this.utf8 = utf8;
        this.parsed = parsed;
    }

    public static Frame of(String text) {
        return new Frame(text, true, null);
    }

    public static Frame of(Message message) {
        Frame frame = new Frame(Json.write(message.json()), true, message.json());
        frame.messages = List.of(message);
        return frame;
    }

    public static Frame batch(List<Message> messages) {
        ArrayNode array = Json.array(messages.stream().map(Message::json).toArray());
        return new Frame(array.toString(), true, array);
    }

    public static Frame decode(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, UTF_8);
        return new Frame(text, text.indexOf('\uFFFD') < 0 || isUtf8(ByteBuffer.wrap(bytes, offset, length)), null);
    }

    private static boolean isUtf8(ByteBuffer bytes) {
        try {
            UTF_8.newDecoder().decode(bytes);
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    /** Stored as its text, or as an object if the bytes were not UTF-8. */
    @JsonValue
    JsonNode stored() {
        return utf8 ? TextNode.valueOf(text) : Json.object("notUtf8", text);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Frame restore(JsonNode stored) {
        return stored.isTextual()
                ? of(stored.asText())
                : new Frame(stored.path("notUtf8").asText(), false, null);
    }

    public String text() {
        return text;
    }

    public boolean utf8() {
        return utf8;
    }

    public void parse() {
        messages();
    }

    /** A missing node unless the text is exactly one JSON value. */
    public JsonNode json() {
        JsonNode json = parsed;
        return json != null ? json : firstJson();
    }

    private synchronized JsonNode firstJson() {
        JsonNode json = parsed;
        if (json == null) {
            json = opensValue() ? Json.parse(text) : MissingNode.getInstance();
            parsed = json;
        }
        return json;
    }

    /** Tells most stray output from JSON without the exception that Jackson would build for each line. */
    private boolean opensValue() {
        String start = text.stripLeading();
        return !start.isEmpty() && "{[\"-0123456789tfn".indexOf(start.charAt(0)) >= 0;
    }

    /** Whether the text failed to parse only because of our own limits, which is not the peer's fault. */
    public boolean beyondLimits() {
        if (!opensValue()) {
            return false;
        }
        try {
            Json.MAPPER.readTree(text);
            return false;
        } catch (JsonProcessingException e) {
            return e instanceof com.fasterxml.jackson.core.exc.StreamConstraintsException;
        } catch (NumberFormatException e) {
            return true;
        }
    }

    public List<Message> messages() {
        List<Message> known = messages;
        return known != null ? known : firstMessages();
    }

    /** The reader's thread and the runner's may both come for them. */
    private synchronized List<Message> firstMessages() {
        List<Message> known = messages;
        if (known == null) {
            JsonNode json = json();
            known = json.isArray()
                    ? Json.elements(json).map(Message::new).toList()
                    : json.isMissingNode() ? List.of() : List.of(new Message(json));
            messages = known;
        }
        return known;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Frame frame && text.equals(frame.text) && utf8 == frame.utf8;
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
