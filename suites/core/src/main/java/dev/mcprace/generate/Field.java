package dev.mcprace.generate;

import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What a field's name and description suggest about the value that it wants. */
public record Field(String name, String description) {
    private static final Set<String> PATH =
            Set.of("path", "paths", "filepath", "filename", "file", "files", "dir", "directory", "folder");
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

    /** The field that a JSON pointer ends in, passing over array positions. */
    public static Field at(String pointer) {
        return new Field(pointer.replaceAll("(/\\d+)+$", "").replaceAll(".*/", ""), "");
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

    /** Values that the description quotes, for enums that the schema does not spell out. */
    public List<String> quoted() {
        return Pattern.compile("['\"`]([\\w][\\w./:+-]{0,39})['\"`]")
                .matcher(description)
                .results()
                .map(match -> match.group(1))
                .filter(Policy::mayReuse)
                .limit(8)
                .toList();
    }
}
