package dev.mcprace.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.generate.Field;
import dev.mcprace.report.Stored;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A YAML file whose every value knows its line, so that a complaint can name it. */
public final class YamlDocument {
    /** YAML 1.1 makes numbers and truth values of these, which nobody who types a code or a country means. */
    private static final Pattern TEXT_NOT_VALUE = Pattern.compile("(?i)yes|no|on|off|[-+]?0\\d+|\\d+(_\\d+)+");

    private final String file;
    private final Map<String, String> spellings = new HashMap<>();
    private final Map<String, Integer> lines = new HashMap<>();
    private final JsonNode root;

    public YamlDocument(Path file) {
        this(file.toString(), Stored.text(file));
    }

    /** The name is what complaints call it. */
    public YamlDocument(String file, String text) {
        this.file = file;
        YAMLMapper mapper = YAMLMapper.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .build();
        try (com.fasterxml.jackson.dataformat.yaml.YAMLParser parser =
                mapper.getFactory().createParser(text)) {
            while (parser.nextToken() != null) {
                lines.putIfAbsent(
                        parser.getParsingContext().pathAsPointer().toString(),
                        parser.currentTokenLocation().getLineNr());
                if (parser.currentToken().isScalarValue()) {
                    spellings.put(parser.getParsingContext().pathAsPointer().toString(), parser.getText());
                }
                // The parser would give an alias's name as if it were the value.
                if (parser.isCurrentAlias()) {
                    throw new SetupException(
                            file + ":" + parser.currentTokenLocation().getLineNr()
                                    + ": YAML aliases are not supported; write the value out");
                }
            }
            root = Json.mapLeaves(
                    mapper.readTree(text),
                    (pointer, leaf) -> TEXT_NOT_VALUE
                                    .matcher(spellings.getOrDefault(pointer, ""))
                                    .matches()
                            ? Json.tree(requireNonNull(spellings.get(pointer)))
                            : leaf);
        } catch (JsonProcessingException e) {
            throw new SetupException(file + ":" + syntaxProblem(e) + Text.noBreakSpace(text), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String syntaxProblem(JsonProcessingException e) {
        if (e.getCause() instanceof org.yaml.snakeyaml.error.MarkedYAMLException marked
                && marked.getProblemMark() != null) {
            return (marked.getProblemMark().getLine() + 1) + ": not valid YAML: " + marked.getProblem();
        }
        return (e.getLocation() == null ? 1 : e.getLocation().getLineNr()) + ": not valid YAML: "
                + String.valueOf(e.getOriginalMessage())
                        .replaceAll("(?s)Trailing token.*", "it holds a second document");
    }

    public Value root() {
        return new Value("", root);
    }

    /** A place in the file, and what stands there. */
    public final class Value {
        private final String pointer;
        public final JsonNode json;

        private Value(String pointer, JsonNode json) {
            this.pointer = pointer;
            this.json = json;
        }

        public Value get(String key) {
            return new Value(Json.child(pointer, key), json.path(key));
        }

        public boolean present() {
            return !json.isMissingNode() && !json.isNull();
        }

        public SetupException problem(String what) {
            return new SetupException(where() + ": " + what);
        }

        /** Its file and line. */
        public String where() {
            String at = pointer;
            while (!lines.containsKey(at) && !at.isEmpty()) {
                at = at.substring(0, at.lastIndexOf('/'));
            }
            return file + ":" + lines.getOrDefault(at, 1);
        }

        public Value at(String relative) {
            return new Value(pointer + relative, json.at(relative));
        }

        private String name() {
            return pointer.isEmpty() ? "the file" : "'" + Field.at(pointer).name() + "'";
        }

        /** The entries of a mapping. With no known keys given, any key is allowed. */
        public Map<String, Value> entries(Collection<String> known) {
            if (present() && !json.isObject()) {
                throw problem(name() + " must be a mapping of keys to values");
            }
            Map<String, Value> entries = new LinkedHashMap<>();
            json.fieldNames().forEachRemaining(key -> {
                if (!known.isEmpty() && !known.contains(key)) {
                    throw get(key).problem("unknown key '" + key + "'."
                            + (Text.suggestion(key, known).isEmpty() && known.size() <= 12
                                    ? " The keys are " + String.join(", ", known) + "."
                                    : Text.suggestion(key, known)));
                }
                entries.put(key, get(key));
            });
            return entries;
        }

        /** The items of a list; a single value counts as a list of one. */
        public List<Value> items() {
            return json.isArray()
                    ? IntStream.range(0, json.size())
                            .mapToObj(i -> new Value(pointer + "/" + i, json.path(i)))
                            .toList()
                    : present() ? List.of(this) : List.of();
        }

        public String text() {
            if (!present()) {
                throw problem(name() + " is missing");
            }
            if (!json.isValueNode()) {
                throw problem(name() + " must be a single value"
                        + (json.isObject() ? "; put it in quotes if it holds { or ': '" : ""));
            }
            // As typed, since YAML would make 3.10 the number 3.1, and no a truth value.
            return spellings.getOrDefault(pointer, json.asText());
        }

        public String textOr(String otherwise) {
            return present() ? text() : otherwise;
        }

        public @Nullable String textOrNull() {
            return present() ? text() : null;
        }

        public List<String> texts() {
            return items().stream().map(Value::text).toList();
        }

        public boolean flag() {
            if (!textOr("false").matches("(?i)true|false|yes|no|on|off")) {
                throw problem(name() + " must be true or false");
            }
            return textOr("false").matches("(?i)true|yes|on");
        }

        public ObjectNode object() {
            entries(List.of());
            return present() ? (ObjectNode) json : Json.object();
        }
    }
}
