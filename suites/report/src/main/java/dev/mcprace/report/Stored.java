package dev.mcprace.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import java.io.BufferedReader;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the files that mcprace writes. Each carries a version, and a newer one is refused by name. */
public final class Stored {
    /** Of every file that mcprace writes. A field that an earlier version lacks must be nullable. */
    public static final int FORMAT_VERSION = 3;

    /** Of {@code mcprace.yaml}, which people write. */
    public static final int CONFIGURATION_VERSION = 1;

    private Stored() {}

    /** The text of a file as people save it: with or without a byte order mark, in UTF-8 or UTF-16. */
    public static String text(Path file) {
        return read(file, reader -> {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString();
        });
    }

    /** Takes a file's text as it comes. */
    public interface Reading<T> {
        T from(BufferedReader reader) throws IOException;
    }

    /** As {@link #text}, for a file that need not fit into memory. */
    public static <T> T read(Path file, Reading<T> reading) {
        try (PushbackInputStream in = new PushbackInputStream(Files.newInputStream(file), 4)) {
            byte[] head = in.readNBytes(4);
            in.unread(head);
            BufferedReader reader = new BufferedReader(
                    new InputStreamReader(in, Json.encodingOf(head).newDecoder()));
            reader.mark(1);
            if (reader.read() != '\uFEFF') {
                reader.reset();
            }
            return reading.from(reader);
        } catch (IOException e) {
            throw unreadable(file, e);
        } catch (UncheckedIOException e) {
            throw unreadable(file, requireNonNull(e.getCause()));
        }
    }

    private static SetupException unreadable(Path file, IOException e) {
        return new SetupException(
                e instanceof CharacterCodingException || e instanceof CharConversionException
                        ? file + " is neither UTF-8 nor UTF-16 text. Save it as UTF-8."
                        : "cannot read " + file + ": " + SetupException.reason(e),
                e);
    }

    /** Parses text that starts at this line of its file. */
    public static JsonNode json(String text, Path file, int line) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            int within =
                    e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr());
            throw new SetupException(file + ":" + (line + within - 1) + ": not valid JSON: " + cause(e), e);
        }
    }

    static void requireKind(JsonNode root, String kind, Path file) {
        if (!root.path("kind").asText().equals(kind)
                || !root.path("formatVersion").isInt()) {
            throw new SetupException(file + " is not an mcprace " + kind + " file");
        }
        requireVersion(root.path("formatVersion").asInt(), FORMAT_VERSION, file);
    }

    /** A file that holds a scenario, in the newest format. */
    static JsonNode upgraded(JsonNode root, String kind, Path file) {
        requireKind(root, kind, file);
        return root.path("formatVersion").asInt() == 1 ? FormatOne.upgrade((ObjectNode) root, file.toString()) : root;
    }

    public static void requireVersion(int version, int newest, Path file) {
        if (version > newest) {
            throw new SetupException(file + " has format version " + version + ", and this mcprace reads up to "
                    + newest + ". Upgrade mcprace.");
        }
    }

    static <T> T value(JsonNode json, Class<T> type, String where) {
        try {
            T value = Json.MAPPER
                    .readerFor(type)
                    .with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                    .treeToValue(json, type);
            if (value == null) {
                throw new SetupException(
                        where + ": its " + type.getSimpleName().toLowerCase(Locale.ROOT) + " is missing");
            }
            requireComplete(value, where);
            return value;
        } catch (JsonProcessingException e) {
            throw new SetupException(where + ": " + cause(e), e);
        } catch (IllegalArgumentException e) {
            throw new SetupException(where + ": " + SetupException.reason(e), e);
        }
    }

    /** Jackson leaves an absent field null, which would fail much later and far from its cause. */
    private static void requireComplete(Object value, String where) {
        if (value instanceof Collection<?> || value instanceof Map<?, ?>) {
            for (Object item : value instanceof Map<?, ?> map ? map.values() : (Collection<?>) value) {
                if (item == null) {
                    throw new SetupException(where + ": a list holds a null");
                }
                requireComplete(item, where);
            }
        }
        if (!value.getClass().isRecord()) {
            return;
        }
        for (java.lang.reflect.RecordComponent component : value.getClass().getRecordComponents()) {
            try {
                Object part = component.getAccessor().invoke(value);
                if (part != null) {
                    requireComplete(part, where);
                } else if (component.getAnnotatedType().getAnnotation(Nullable.class) == null) {
                    throw new SetupException(where + ": '" + component.getName() + "' is missing");
                }
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static String cause(JsonProcessingException e) {
        return String.valueOf(e.getOriginalMessage())
                .replaceAll("`?dev\\.mcprace\\.\\w+\\.([\\w$]+)`?", "$1")
                .replaceAll("(?s) \\((start marker|for |bound as).*", "");
    }
}
