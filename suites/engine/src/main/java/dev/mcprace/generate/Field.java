package dev.mcprace.generate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Memo;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a field's name and description suggest about the value that it wants. */
public record Field(String name, String description) {
    private static final Pattern POSITIONS = Pattern.compile("(/\\d+)+$");
    private static final Memo<Field> BY_POINTER = new Memo<>(pointer -> {
        String path = POSITIONS.matcher(pointer).replaceFirst("");
        return new Field(path.substring(path.lastIndexOf('/') + 1), "");
    });

    private static final Set<String> PATH = Set.of(
            "path",
            "paths",
            "filepath",
            "filepaths",
            "filename",
            "filenames",
            "file",
            "files",
            "dir",
            "directory",
            "folder");
    private static final Set<String> KEY = Set.of(
            "id",
            "ids",
            "uuid",
            "key",
            "keys",
            "name",
            "names",
            "title",
            "slug",
            "source",
            "destination",
            "dest",
            "target",
            "from",
            "to",
            "identifier",
            "label",
            "ref",
            "handle",
            "number",
            "index");
    private static final Set<String> WAIT = Set.of(
            "ms",
            "millis",
            "milliseconds",
            "sec",
            "secs",
            "seconds",
            "delay",
            "wait",
            "sleep",
            "duration",
            "pause",
            "latency");
    private static final Set<String> LIFETIME =
            Set.of("timeout", "ttl", "expires", "expiry", "expire", "expiration", "lifetime", "deadline");

    private static final List<Map.Entry<String, String>> FORMS = List.of(
            Map.entry("DDTHH", "2031-03-11T10:00:00"),
            Map.entry("DD HH:MM:SS", "2031-03-11 10:00:00"),
            Map.entry("YYYY-MM-DD", "2031-03-11"),
            Map.entry("HH:MM:SS", "10:00:00"),
            Map.entry("HH:MM", "10:00"),
            Map.entry("8601", "2031-03-11T10:00:00Z"),
            Map.entry("PascalCase", "Zqbbbbbb"),
            Map.entry("UPPER", "ZQBBBBBB"),
            Map.entry("SCREAMING", "ZQBBBBBB"),
            Map.entry("uppercase", "ZQBBBBBB"),
            Map.entry("#RRGGBB", "#336699"),
            Map.entry("RRGGBB", "336699"),
            Map.entry("semver", "1.2.3"));

    /** With the description that the schema gives a field of that name. */
    public static Field in(JsonNode schema, String pointer) {
        String name = at(pointer).name();
        return new Field(
                name,
                schema.findValues("properties").stream()
                        .flatMap(
                                fields -> Stream.concat(Stream.of(fields.path(name)), fields.findValues(name).stream()))
                        .map(field -> field.path("description").asText(""))
                        .filter(text -> !text.isEmpty())
                        .findFirst()
                        .orElse(""));
    }

    /** The field that a JSON pointer ends in, passing over array positions. */
    public static Field at(String pointer) {
        return BY_POINTER.of(pointer);
    }

    private boolean named(Set<String> words) {
        return !Collections.disjoint(Text.words(name), words);
    }

    public boolean isPath() {
        List<String> words = Text.words(name);
        return (!words.isEmpty() && PATH.contains(words.get(words.size() - 1)))
                || words.equals(List.of("file", "name"))
                || Text.words(description).stream().limit(4).anyMatch("path"::equals);
    }

    public boolean takesFiles() {
        return named(Set.of("file", "files", "filename", "filepath", "paths"));
    }

    /** Whether it picks files by a pattern. */
    public boolean isGlob() {
        return Text.words(name + " " + description).stream()
                .anyMatch(Set.of("glob", "globs", "wildcard", "wildcards")::contains);
    }

    public boolean isAddress() {
        return named(Set.of("url", "uri"));
    }

    /** Whether it may name something to read from. */
    public boolean isSource() {
        return named(Set.of("source", "src", "input", "image", "document"));
    }

    /** Whether it names something that the call makes. */
    public boolean isOutput() {
        return named(Set.of("output", "out", "destination", "dest", "dst", "target", "to", "new"));
    }

    /** The same, or it may. */
    public boolean isDestination() {
        return isOutput() || named(Set.of("archive", "backup"));
    }

    /** Whether it says which thing is meant, and not what to store. */
    public boolean isKey() {
        return isPath() || named(KEY);
    }

    /** A number that makes the tool take that long. */
    public boolean isWait() {
        return !isLifetime()
                && (named(WAIT) || !Collections.disjoint(Text.words(description), Set.of("sleep", "wait", "delay")));
    }

    /** A number that must be large, or data would expire and calls time out while we look. */
    public boolean isLifetime() {
        return named(LIFETIME);
    }

    /** A token of the version that the caller last saw, which is empty for something new. */
    public boolean isPrecondition() {
        return named(Set.of("hash", "etag", "checksum", "sha"));
    }

    public boolean isDate() {
        return named(Set.of("date", "time", "timestamp", "datetime", "start", "end", "due", "at"));
    }

    /** A place in a list, which most servers count from 0. */
    public boolean isPosition() {
        List<String> words = Text.words(name);
        return !words.contains("end")
                && (named(Set.of("index", "idx", "offset", "pos"))
                        || (words.contains("start") && named(Set.of("row", "col", "column"))));
    }

    /** A size that leaves room for positions within it. */
    public boolean isExtent() {
        return Set.of("rows", "cols", "columns").contains(name);
    }

    /** A value of the form that the description names. */
    public Optional<String> form() {
        return FORMS.stream()
                .filter(form -> description.contains(form.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Values that the description quotes, lists or gives the form of, where the schema does not spell them out. */
    public List<String> suggestions() {

        return Stream.concat(form().stream(), Text.examples(description).stream())
                // Our lists have one item, so a range of cells has to have one too.
                .flatMap(value -> Stream.of(value.replaceFirst("^([A-Z]+\\d+):[A-Z]+\\d+$", "$1:$1"), value))
                .distinct()
                .filter(Policy::mayReuse)
                .limit(8)
                .toList();
    }
}
