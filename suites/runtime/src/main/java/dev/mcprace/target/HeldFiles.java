package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Platform;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/**
 * Tells whether a server holds on to a file of its folder. Such a file must not be replaced: the server would go on
 * using the deleted one, and SQLite would refuse every write.
 */
final class HeldFiles {
    private HeldFiles() {}

    /** Where the processes cannot be looked into, any SQLite file counts as held. */
    static boolean any(Path dir, List<ProcessHandle> processes) {
        try {
            if (Platform.HAS_PROC) {
                for (ProcessHandle process : processes) {
                    if (holds(Path.of("/proc", Long.toString(process.pid())), dir)) {
                        return true;
                    }
                }
                return false;
            }
        } catch (IOException | DirectoryIteratorException hidden) {
            // A process of another user, for one.
        }
        return Snapshot.of(dir).hasDatabase();
    }

    private static boolean holds(Path process, Path dir) throws IOException {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path descriptor : descriptors) {
                if (leadsInto(descriptor, dir)) {
                    return true;
                }
            }
            String mapped = new String(Files.readAllBytes(process.resolve("maps")), ISO_8859_1);
            return leadsInto(process.resolve("cwd"), dir)
                    || mapped.contains(new String((dir + "/").getBytes(UTF_8), ISO_8859_1));
        } catch (NoSuchFileException ended) {
            return false;
        }
    }

    /** The folder itself stays when its files are replaced. */
    private static boolean leadsInto(Path link, Path dir) throws IOException {
        try {
            Path file = Files.readSymbolicLink(link);
            return file.startsWith(dir) && !file.equals(dir);
        } catch (NoSuchFileException closed) {
            return false;
        }
    }
}
