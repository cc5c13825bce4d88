package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mcprace.base.SetupException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The variables that a tool might load from a project's {@code .env} files. Loaders let the environment outrank those. */
final class EnvFiles {
    private static final Pattern FILE = Pattern.compile("\\.env([._-].*)?|.*\\.env|\\.flaskenv");
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?m)^[^\\w#\\r\\n]*+(?:export[ \\t]++)?([\\w.]++)[ \\t]*+[=:][ \\t]*+[\"'`]?([^\\r\\n]*+)");
    private static final int DEPTH = 3;
    private static final int MOST_BYTES = 1 << 20;

    private EnvFiles() {}

    /** From this folder, those below it and those above it. A name comes once for each value that it has. */
    static List<Map.Entry<String, String>> around(Path folder) {
        return Stream.concat(
                        below(folder.toFile(), DEPTH),
                        Stream.iterate(folder.getParent(), Objects::nonNull, Path::getParent)
                                .flatMap(above -> below(above.toFile(), 0)))
                .flatMap(file -> ASSIGNMENT.matcher(text(file)).results())
                .map(line -> Map.entry(line.group(1), line.group(2)))
                .toList();
    }

    private static Stream<File> below(File folder, int depth) {
        return Stream.of(Objects.requireNonNullElse(folder.listFiles(), new File[0]))
                .flatMap(file -> FILE.matcher(file.getName()).matches() && file.isFile() && file.canRead()
                        ? Stream.of(file)
                        : depth > 0 && isOwnFolder(file) ? below(file, depth - 1) : Stream.empty());
    }

    private static boolean isOwnFolder(File file) {
        return !file.getName().matches("\\..*|node_modules")
                && file.isDirectory()
                && !Files.isSymbolicLink(file.toPath());
    }

    private static String text(File file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readNBytes(MOST_BYTES), ISO_8859_1);
        } catch (IOException e) {
            throw new SetupException("cannot read " + file + ": " + SetupException.reason(e), e);
        }
    }
}
