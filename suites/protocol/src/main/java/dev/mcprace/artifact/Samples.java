package dev.mcprace.artifact;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Resources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Small valid files of common types, for tools that need one to exist. A scenario gets those that its calls name. */
public final class Samples {
    /** Each of them that holds text holds this word. */
    public static final String WORD = "sample";

    public static final List<String> EXTENSIONS =
            List.of("txt", "md", "json", "csv", "pdf", "png", "docx", "xlsx", "pptx");

    private static final String PREFIX = "mcprace-sample.";
    private static final Map<String, byte[]> MADE = new ConcurrentHashMap<>();

    private Samples() {}

    public static String name(String extension) {
        return PREFIX + extension;
    }

    /** The files that these arguments name, with or without their folder. */
    public static List<String> namedIn(JsonNode arguments) {
        return !Json.anyText(arguments, text -> text.contains(PREFIX))
                ? List.of()
                : EXTENSIONS.stream()
                        .map(Samples::name)
                        .filter(name -> Json.anyText(arguments, text -> text.endsWith(name)))
                        .toList();
    }

    public static boolean isOffice(String extension) {
        return extension.endsWith("x");
    }

    public static byte[] content(String name) {
        String resource = "sample." + name.substring(PREFIX.length());
        return MADE.computeIfAbsent(
                        name,
                        unused ->
                                isOffice(name) ? zipped(resource + ".parts") : Resources.bytes(Samples.class, resource))
                .clone();
    }

    /** Each line of the resource is the name of a member, a space and its XML. */
    private static byte[] zipped(String resource) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (String line : Resources.text(Samples.class, resource).lines().toList()) {
                ZipEntry entry = new ZipEntry(line.substring(0, line.indexOf(' ')));
                entry.setTimeLocal(LocalDateTime.of(2020, 1, 1, 0, 0));
                zip.putNextEntry(entry);
                zip.write(line.substring(line.indexOf(' ') + 1).getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
