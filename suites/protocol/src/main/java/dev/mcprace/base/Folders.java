package dev.mcprace.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Removes and writes files without following links or leaving half of one behind. */
public final class Folders {
    private Folders() {}

    /** Best effort: a scratch file that cannot be removed must not hide the run's result. */
    public static void delete(Path root) {
        if (Files.isDirectory(root, LinkOption.NOFOLLOW_LINKS)) {
            empty(root);
        }
        root.toFile().delete();
    }

    public static void empty(Path folder) {
        emptyAround(folder, Set.of());
    }

    /** These files, named by their real paths, stay where they are and lose only their content. */
    public static void emptyAround(Path folder, Set<Path> kept) {
        folder.toFile().setWritable(true);
        for (File child : requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            Path path = child.toPath();
            if (kept.contains(path)) {
                truncate(path);
            } else if (kept.stream().anyMatch(file -> file.startsWith(path))) {
                emptyAround(path, kept);
            } else {
                delete(path);
            }
        }
    }

    private static void truncate(Path file) {
        try {
            Files.write(file, new byte[0], StandardOpenOption.TRUNCATE_EXISTING, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException e) {
            throw new SetupException("cannot write to " + file + ": " + SetupException.reason(e), e);
        }
    }

    /** Fails now, and not after the whole run. The folder need not exist yet. */
    public static void requireWritable(Path folder, String what) {
        Path existing = folder.toAbsolutePath();
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            throw new SetupException("cannot write to " + what + ": " + existing
                    + (Files.isDirectory(existing) ? " is not writable" : " is not a folder"));
        }
    }

    /** Where something is written before it takes this name. */
    public static Path partial(Path file) {
        return file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid() + ".tmp");
    }

    public static void replace(Path target, Path finished) {
        delete(target);
        try {
            Files.move(finished, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new SetupException("cannot write to " + target + ": " + SetupException.reason(e), e);
        }
    }

    public static void writeAtomically(Path file, String content) {
        writeAllOrNone(
                requireNonNull(file.toAbsolutePath().getParent()), Map.of(String.valueOf(file.getFileName()), content));
    }

    /** Replaces the file once all its lines are written, and leaves it as it was if that is given up. */
    public static void writeUnless(BooleanSupplier givenUp, Path file, Iterator<String> lines) {
        Path partial = partial(file);
        try {
            try (OutputStream out = new BufferedOutputStream(new FileOutputStream(partial.toFile()))) {
                while (lines.hasNext()) {
                    out.write(lines.next().getBytes(UTF_8));
                    if (givenUp.getAsBoolean()) {
                        return;
                    }
                }
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new SetupException("cannot write to " + file + ": " + SetupException.reason(e), e);
        } finally {
            delete(partial);
        }
    }

    /** Nothing is replaced until every file has been written in full, so a full disk costs no earlier file. */
    public static void writeAllOrNone(Path root, Map<String, String> contentByName) {
        Map<Path, Path> partials = new LinkedHashMap<>();
        try {
            for (Map.Entry<String, String> entry : contentByName.entrySet()) {
                Path file = root.resolve(entry.getKey()).toAbsolutePath();
                Path partial = partial(file);
                partials.put(file, partial);
                Files.createDirectories(requireNonNull(file.getParent()));
                // A stream and not a channel, which an interrupt would close half way.
                try (OutputStream out = new FileOutputStream(partial.toFile())) {
                    out.write(entry.getValue().getBytes(UTF_8));
                }
            }
            for (Map.Entry<Path, Path> entry : partials.entrySet()) {
                Files.move(entry.getValue(), entry.getKey(), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            partials.values().forEach(Folders::delete);
            throw new SetupException("cannot write to " + root + ": " + SetupException.reason(e), e);
        }
    }
}
