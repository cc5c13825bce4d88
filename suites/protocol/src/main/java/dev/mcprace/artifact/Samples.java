package dev.mcprace.artifact;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Resources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Small valid files of common types, for tools that need one to exist. A scenario gets those that its calls name. */
public final class Samples {
    /** Each of them that holds text holds this word. */
    public static final String WORD = "sample";

    public static final String TEXT = "txt";
    public static final String FOLDER = "folder";
    public static final String REPOSITORY = "repository";
    /** The endings of their names. */
    public static final List<String> TYPES = List.of(
            TEXT, "md", "json", "csv", "pdf", "png", "docx", "xlsx", "pptx", "ipynb", "zip", "tar", REPOSITORY, FOLDER);

    private static final String PREFIX = "mcprace-sample.";
    private static final Pattern OWN_FILE = Pattern.compile(
            Pattern.quote(PREFIX) + "(" + FOLDER + "|" + REPOSITORY + ")/[a-z0-9]+" + Pattern.quote(ownFile("")));
    private static final Map<String, Map<String, byte[]>> MADE = new ConcurrentHashMap<>();

    private Samples() {}

    public static String name(String extension) {
        return PREFIX + extension;
    }

    /** The files that these arguments name, with or without their folder. */
    public static List<String> namedIn(JsonNode arguments) {
        return !Json.anyText(arguments, text -> text.contains(PREFIX))
                ? List.of()
                : TYPES.stream()
                        .map(Samples::name)
                        .filter(name -> Json.anyText(arguments, text -> text.endsWith(name)))
                        .toList();
    }

    /** The name of a text file that belongs to one call, for a sample folder or repository. */
    public static String ownFile(String marker) {
        return marker + "-" + name(TEXT);
    }

    /** Those that these arguments name, by their paths within the scratch folder. */
    public static List<String> ownFilesIn(JsonNode arguments) {
        return namedIn(arguments).isEmpty()
                ? List.of()
                : OWN_FILE.matcher(arguments.toString())
                        .results()
                        .map(MatchResult::group)
                        .toList();
    }

    /** Whether this is the whole name of one, and so no path that leads elsewhere. */
    public static boolean exists(String name) {
        return OWN_FILE.matcher(name).matches()
                || TYPES.stream().map(Samples::name).anyMatch(name::equals);
    }

    public static boolean isOffice(String extension) {
        return extension.endsWith("x");
    }

    /** By their paths. A folder has several. */
    public static Map<String, byte[]> files(String name) {
        if (OWN_FILE.matcher(name).matches()) {
            return Map.of(name, resource(TEXT));
        }
        return MADE.computeIfAbsent(name, unused -> {
            String type = name.substring(PREFIX.length());
            Map<String, byte[]> inside = new TreeMap<>();
            switch (type) {
                case FOLDER -> inside.put(name + "/" + name(TEXT), resource(TEXT));
                case REPOSITORY ->
                    SampleRepository.files(name(TEXT), WORD)
                            .forEach((file, bytes) -> inside.put(name + "/" + file, bytes));
                default ->
                    inside.put(
                            name,
                            isOffice(type) || type.equals("zip")
                                    ? zipped("sample." + type + ".parts")
                                    : resource(type));
            }
            return Collections.unmodifiableMap(inside);
        });
    }

    private static byte[] resource(String type) {
        return Resources.bytes(Samples.class, "sample." + type);
    }

    /** Each line of the resource is the name of a member, a space and its text. */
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
