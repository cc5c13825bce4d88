package dev.mcprace.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON that most frames are, several times as fast as a new Jackson parser for each: compact, with short
 * integers and no escapes. It gives up on anything else, valid or not, and leaves that to Jackson.
 */
final class PlainJson {
    private static final int LONGEST = 4096;
    private static final int DEEPEST = 12;
    private static final int MOST_DIGITS = 9;
    private static final JsonNode GIVE_UP = MissingNode.getInstance();

    private final String text;
    private int at;

    private PlainJson(String text) {
        this.text = text;
    }

    /** As {@link Json#parse}. */
    static JsonNode parse(String text) {
        if (!opensValue(text)) {
            return MissingNode.getInstance();
        }
        PlainJson reader = new PlainJson(text);
        JsonNode value = text.length() <= LONGEST ? reader.value(0) : GIVE_UP;
        return value.isMissingNode() || reader.at < text.length() ? Json.parse(text) : value;
    }

    /** Tells most stray output from JSON without the exception that Jackson would build for each line. */
    static boolean opensValue(String text) {
        int first = 0;
        while (first < text.length() && text.charAt(first) <= ' ') {
            first++;
        }
        return first < text.length() && "{[\"-0123456789tfn".indexOf(text.charAt(first)) >= 0;
    }

    private JsonNode value(int depth) {
        if (skip('"')) {
            String string = string();
            return string == null ? GIVE_UP : TextNode.valueOf(string);
        }
        if (skip('{')) {
            return depth < DEEPEST ? object(depth + 1) : GIVE_UP;
        }
        if (skip('[')) {
            return depth < DEEPEST ? array(depth + 1) : GIVE_UP;
        }
        return skip("true") ? BooleanNode.TRUE : skip("false") ? BooleanNode.FALSE : integer();
    }

    private JsonNode object(int depth) {
        ObjectNode object = Json.MAPPER.createObjectNode();
        do {
            String name = skip('"') ? string() : null;
            JsonNode value = name != null && skip(':') ? value(depth) : GIVE_UP;
            if (value.isMissingNode()) {
                return GIVE_UP;
            }
            object.set(name, value);
        } while (skip(','));
        return skip('}') ? object : GIVE_UP;
    }

    private JsonNode array(int depth) {
        ArrayNode array = Json.MAPPER.createArrayNode();
        do {
            JsonNode value = value(depth);
            if (value.isMissingNode()) {
                return GIVE_UP;
            }
            array.add(value);
        } while (skip(','));
        return skip(']') ? array : GIVE_UP;
    }

    private @Nullable String string() {
        for (int start = at; at < text.length() && text.charAt(at) >= ' ' && text.charAt(at) != '\\'; at++) {
            if (text.charAt(at) == '"') {
                return text.substring(start, at++);
            }
        }
        return null;
    }

    private JsonNode integer() {
        int start = at;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at == start || at - start > MOST_DIGITS || (text.charAt(start) == '0' && at - start > 1)
                ? GIVE_UP
                : IntNode.valueOf(Integer.parseInt(text, start, at, 10));
    }

    private boolean skip(char expected) {
        boolean there = at < text.length() && text.charAt(at) == expected;
        at += there ? 1 : 0;
        return there;
    }

    private boolean skip(String expected) {
        boolean there = text.startsWith(expected, at);
        at += there ? expected.length() : 0;
        return there;
    }
}
