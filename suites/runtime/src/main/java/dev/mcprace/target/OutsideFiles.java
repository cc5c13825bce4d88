package dev.mcprace.target;

import dev.mcprace.base.Platform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.regex.Pattern;

/** What a file's path says about it. The hooks are given the same patterns, so they must also suit JavaScript and Python. */
final class OutsideFiles {
    /** Logs, caches and the like. A package that was installed into a cache is not among them: it may keep data beside its code. */
    static final Pattern DISPOSABLE = Pattern.compile(
            "^/(dev|proc|sys)/|/(__pycache__|hsperfdata_[^/]*)/"
                    + "|/(\\.cache|Caches|[^/]*_cache|\\.npm)/(?!(.*/)?(node_modules|site-packages)/)"
                    + "|/(cache|logs?)/([^/]*/)?[^/]*$"
                    + "|\\.(log|pid|lock|tmp|pyc)$|\\.log[.-][^/]*$|[/._-]cache(\\.[^/]*)?$",
            Pattern.CASE_INSENSITIVE);

    /** Programs, and the settings of their tools. Records in there are samples. */
    static final Pattern CODE = Pattern.compile(
            "\\.([cm]?[jt]sx?|map|node|wasm|py[ciw]?|pth|go|rs|rb|php|java|kt|class|jar|jsa|cs|dll|dylib|so(\\.\\d+)*|sh)$"
                    + "|/(package(-lock)?\\.json|[jt]sconfig[^/]*\\.json|deno\\.jsonc?|[^/]*\\.(deps|runtimeconfig)\\.json)$"
                    + "|/(pyproject\\.toml|pyvenv\\.cfg|Cargo\\.toml|go\\.(mod|sum|env)|pom\\.xml|\\.env(\\.[^/]*)?)$"
                    + "|/\\.(gitconfig|[a-z]*rc|[a-z]*-versions?)$|/\\.config/git/|\\.(dist|egg)-info/",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern SYSTEM = Pattern.compile("^/(etc|lib\\w*|s?bin|usr/(lib\\w*|s?bin|share|include))/");
    private static final Pattern STORE = Pattern.compile(
            "\\.(json|jsonl|ndjson|db|sqlite3?|csv|tsv|ya?ml|txt|md|pkl|pickle|gob|dat|gz)$", Pattern.CASE_INSENSITIVE);
    private static final int MOST_BYTES = 16 << 20;

    private OutsideFiles() {}

    static boolean isDisposable(Path file) {
        return matches(DISPOSABLE, file);
    }

    static boolean isCode(Path file) {
        return matches(CODE, file);
    }

    /** Whether it could hold a user's records. To take its write permission away is to say that it is only read. */
    static boolean mayHoldRecords(Path file) {
        return !isDisposable(file)
                && !isCode(file)
                && !matches(SYSTEM, file)
                && isWritable(file)
                && !(Files.isRegularFile(file) && text(file, 4).matches("(?s)#!.*|\\x7fELF"));
    }

    /** Whether it is named as servers name their stores. */
    static boolean isStore(Path file) {
        return matches(STORE, file);
    }

    static boolean isSqlite(Path file) {
        return text(file, 15).equals("SQLite format 3");
    }

    /** The far future if it is not known. On Linux, Java 17 gives the time of the last change instead. */
    static long birthMillis(Path file) {
        try {
            if (!Platform.HAS_PROC) {
                return Files.readAttributes(file, BasicFileAttributes.class)
                        .creationTime()
                        .toMillis();
            }
            Process stat = new ProcessBuilder("stat", "-c", "%.3W", file.toString())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String digits =
                    new String(stat.getInputStream().readAllBytes(), StandardCharsets.UTF_8).replaceAll("\\D", "");
            return digits.length() == 13 ? Long.parseLong(digits) : Long.MAX_VALUE;
        } catch (IOException e) {
            return Long.MAX_VALUE;
        }
    }

    /** By its mode, since root may write anything. */
    private static boolean isWritable(Path file) {
        try {
            return Files.getPosixFilePermissions(file).stream()
                    .anyMatch(permission -> permission.name().endsWith("WRITE"));
        } catch (IOException | UnsupportedOperationException e) {
            return Files.isWritable(file);
        }
    }

    private static boolean matches(Pattern pattern, Path file) {
        return pattern.matcher(file.toString().replace(File.separatorChar, '/')).find();
    }

    static String text(Path file) {
        return text(file, MOST_BYTES);
    }

    /** Its beginning, or nothing if it is no plain file or cannot be read. */
    static String text(Path file, int mostBytes) {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(mostBytes), StandardCharsets.UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
