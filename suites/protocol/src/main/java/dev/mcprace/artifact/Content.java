package dev.mcprace.artifact;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import dev.mcprace.wire.Frame;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * What a file means, apart from how it is laid out.
 *
 * @param format the format that it parses as; {@code text} or {@code opaque} if none
 * @param problem why it does not parse as the format that its name or first character promises; empty if it does
 */
public record Content(String format, JsonNode value, String problem) {
    public static final String TEXT = "text";
    public static final String SQLITE = "SQLite";
    public static final String OPAQUE = "opaque";

    // Holders, since most runs meet neither format.
    private static final class Yaml {
        static final ObjectMapper MAPPER = new YAMLMapper();
    }

    private static final class Toml {
        static final ObjectMapper MAPPER = new TomlMapper();
    }

    static Content opaque(String what) {
        return new Content(OPAQUE, TextNode.valueOf(what), "");
    }

    public boolean structured() {
        return !format.equals(TEXT) && !format.equals(OPAQUE);
    }

    static Content of(String name, byte[] bytes) {
        Frame decoded = Frame.decode(bytes, 0, bytes.length);
        String text = decoded.text().replaceFirst("^\uFEFF", "");
        String start = text.stripLeading();
        // Binary layouts differ byte by byte between equal runs, so only reads can speak for them.
        if ((!decoded.utf8() || text.contains("\0")) && !start.startsWith("{")) {
            return opaque("binary");
        }
        String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        try {
            if (extension.matches("ya?ml")) {
                return new Content("YAML", yaml(text), "");
            }
            if (extension.equals("toml")) {
                return new Content("TOML", Toml.MAPPER.readTree(text), "");
            }
            if (extension.matches("xml|svg") || start.startsWith("<?xml")) {
                return xml(bytes);
            }
            if (extension.matches("json|jsonl|ndjson") || start.startsWith("{") || start.startsWith("[")) {
                return json(text, extension);
            }
            return new Content(TEXT, TextNode.valueOf(text), "");
        } catch (IOException | SAXException | RuntimeException e) {
            return new Content(
                    TEXT,
                    TextNode.valueOf(text),
                    String.valueOf(e.getMessage())
                            .lines()
                            .findFirst()
                            .orElse("it does not parse")
                            .replaceFirst("^Trailing token.*", "More text follows its end."));
        }
    }

    private static Content json(String text, String extension) throws IOException {
        JsonNode whole = Json.parse(text);
        if (!whole.isMissingNode() && (extension.equals("json") || text.strip().contains("\n"))) {
            return new Content("JSON", whole, "");
        }
        if (text.isBlank() && extension.equals("json")) {
            throw new IOException("it is empty");
        }
        ArrayNode records = Json.array();
        for (String line : text.lines().filter(line -> !line.isBlank()).toList()) {
            JsonNode record = Json.parse(line);
            // Read whole, a document says best what is wrong with it.
            records.add(record.isMissingNode() ? Json.MAPPER.readTree(records.isEmpty() ? text : line) : record);
        }
        return new Content("JSON Lines", records, "");
    }

    private static JsonNode yaml(String text) throws IOException {
        try (MappingIterator<JsonNode> documents =
                Yaml.MAPPER.readerFor(JsonNode.class).readValues(Yaml.MAPPER.createParser(text))) {
            List<JsonNode> all = documents.readAll();
            return all.size() == 1 ? all.get(0) : Json.array(all.toArray());
        }
    }

    private static Content xml(byte[] bytes) throws IOException, SAXException {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature(javax.xml.XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
            factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
            factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
            factory.setAttribute("jdk.xml.maxElementDepth", Limit.NESTING.get());
            DocumentBuilder parser = factory.newDocumentBuilder();
            // The default one prints to stderr.
            parser.setErrorHandler(new DefaultHandler());
            return new Content(
                    "XML", element(parser.parse(new ByteArrayInputStream(bytes)).getDocumentElement()), "");
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Its attributes in any order, and its children in theirs, without the white space between them. */
    private static JsonNode element(Node node) {
        ObjectNode element = Json.object();
        NamedNodeMap attributes = node.getAttributes();
        for (int i = 0; i < attributes.getLength(); i++) {
            element.put(
                    "@" + attributes.item(i).getNodeName(), attributes.item(i).getNodeValue());
        }
        ArrayNode children = element.putArray(node.getNodeName());
        for (Node child = node.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child.getNodeType() == Node.ELEMENT_NODE) {
                children.add(element(child));
            } else if (child instanceof org.w3c.dom.Text text && !text.getData().isBlank()) {
                children.add(text.getData());
            }
        }
        return element;
    }
}
