package dev.mcprace.base;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One strict mapper: by default Jackson drops trailing junk, which would hide interleaved writes. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(new Constraints())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            // Or else a method such as isolated() is stored as the key "olated".
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    // Each looks up its serializer once, where the mapper would for every frame.
    private static final ObjectReader TREE_READER = MAPPER.readerFor(JsonNode.class);
    private static final ObjectWriter OBJECT_WRITER = MAPPER.writerFor(ObjectNode.class);

    /** Frames are bounded before they are parsed, so only the nesting is left to bound. */
    private static final class Constraints extends StreamReadConstraints {
        private static final long serialVersionUID = 1L;
        // Our own files hold a server's values a few levels down.
        private static final int WRAPPING = 20;

        Constraints() {
            super(Integer.MAX_VALUE, -1, DEFAULT_MAX_NUM_LEN, Integer.MAX_VALUE, Integer.MAX_VALUE, -1);
        }

        @Override
        public void validateNestingDepth(int depth) throws com.fasterxml.jackson.core.exc.StreamConstraintsException {
            if (depth > Limit.NESTING.get() + WRAPPING) {
                throw new com.fasterxml.jackson.core.exc.StreamConstraintsException(
                        "it is nested " + Limit.NESTING.passed() + " deep");
            }
        }
    }

    private Json() {}

    /** An object from alternating names and values. */
    public static ObjectNode object(Object... namesAndValues) {
        ObjectNode object = MAPPER.createObjectNode();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.set((String) namesAndValues[i], tree(namesAndValues[i + 1]));
        }
        return object;
    }

    public static ArrayNode array(Object... values) {
        ArrayNode array = MAPPER.createArrayNode();
        for (Object value : values) {
            array.add(tree(value));
        }
        return array;
    }

    public static JsonNode tree(Object value) {
        if (value instanceof JsonNode node) {
            return node;
        }
        return value instanceof String text ? TextNode.valueOf(text) : MAPPER.valueToTree(value);
    }

    /** The value of the text, or a missing node if it is not exactly one JSON value. */
    public static JsonNode parse(String text) {
        try {
            return TREE_READER.readTree(text);
        } catch (JsonProcessingException | NumberFormatException e) {
            return MissingNode.getInstance();
        }
    }

    /** The object or array that a text holds, or a missing node. Tools often return JSON inside text. */
    public static JsonNode embedded(String text) {
        String stripped = text.strip();
        return stripped.startsWith("{") || stripped.startsWith("[") ? parse(stripped) : MissingNode.getInstance();
    }

    /** As {@code toString}, but quicker. */
    public static String write(JsonNode node) {
        try {
            return node.isObject() ? OBJECT_WRITER.writeValueAsString(node) : MAPPER.writeValueAsString(node);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static boolean anyText(JsonNode node, Predicate<String> wanted) {
        for (JsonNode child : node) {
            if (anyText(child, wanted)) {
                return true;
            }
        }
        return node.isTextual() && wanted.test(node.asText());
    }

    public static String pretty(JsonNode node) {
        return node.toPrettyString() + "\n";
    }

    public static Stream<JsonNode> elements(JsonNode node) {
        return node.isArray() ? node.valueStream() : Stream.empty();
    }

    public static String child(String pointer, String name) {
        return pointer + "/" + name.replace("~", "~0").replace("/", "~1");
    }

    /** Every scalar by its JSON pointer, in document order. */
    public static Map<String, JsonNode> leaves(JsonNode root) {
        Map<String, JsonNode> leaves = new LinkedHashMap<>();
        mapLeaves(root, (pointer, leaf) -> {
            leaves.put(pointer, leaf);
            return leaf;
        });
        return leaves;
    }

    /** A copy with each scalar replaced, given its JSON pointer. */
    public static JsonNode mapLeaves(JsonNode root, BiFunction<String, JsonNode, JsonNode> replace) {
        return mapLeaves(root, "", replace);
    }

    private static JsonNode mapLeaves(JsonNode node, String pointer, BiFunction<String, JsonNode, JsonNode> replace) {
        if (node.isObject()) {
            ObjectNode copy = MAPPER.createObjectNode();
            node.forEachEntry((name, value) -> copy.set(name, mapLeaves(value, child(pointer, name), replace)));
            return copy;
        }
        if (node.isArray()) {
            ArrayNode copy = MAPPER.createArrayNode();
            for (int i = 0; i < node.size(); i++) {
                copy.add(mapLeaves(node.get(i), pointer + "/" + i, replace));
            }
            return copy;
        }
        return replace.apply(pointer, node);
    }

    /** A copy with each string value rewritten. */
    public static JsonNode mapText(JsonNode root, UnaryOperator<String> rewrite) {
        return mapLeaves(
                root, (pointer, leaf) -> leaf.isTextual() ? TextNode.valueOf(rewrite.apply(leaf.asText())) : leaf);
    }

    /** Of a text that starts with these four bytes. */
    public static Charset encodingOf(byte[] head) throws IOException {
        IOContext context = new IOContext(
                StreamReadConstraints.defaults(),
                StreamWriteConstraints.defaults(),
                ErrorReportConfiguration.defaults(),
                new BufferRecycler(),
                ContentReference.unknown(),
                false);
        return Charset.forName(new ByteSourceJsonBootstrapper(context, head, 0, head.length)
                .detectEncoding()
                .getJavaName());
    }
}
