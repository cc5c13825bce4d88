package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Platform;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells whether a server holds on to a file of its folder. Such a file must not be replaced: the server would go on
 * using the deleted one, and SQLite would refuse every write. A log can be rewritten in place, since each write goes to
 * wherever it ends.
 */
final class HeldFiles {
    /** Linux's O_WRONLY and O_APPEND, and the bits to look at for them. */
    private static final int APPENDING = 0x401;

    private static final int MODE_BITS = 0x403;

    private HeldFiles() {}

    /**
     * The files that are open only to be added to. Empty if anything else is held. Where the processes cannot be looked
     * into, any SQLite file counts as held.
     */
    static Optional<Set<Path>> onlyLogs(Path dir, List<ProcessHandle> processes) {
        try {
            if (Platform.HAS_PROC) {
                Set<Path> logs = new HashSet<>();
                for (ProcessHandle process : processes) {
                    if (holdsMore(Path.of("/proc", Long.toString(process.pid())), dir, logs)) {
                        return Optional.empty();
                    }
                }
                return Optional.of(logs);
            }
        } catch (IOException | DirectoryIteratorException hidden) {
            // A process of another user, for one.
        }
        return Snapshot.of(dir).hasDatabase() ? Optional.empty() : Optional.of(Set.of());
    }

    /** Whether it holds more than logs, which it adds to these. */
    private static boolean holdsMore(Path process, Path dir, Set<Path> logs) throws IOException {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path descriptor : descriptors) {
                Optional<Path> file = within(dir, descriptor);
                if (file.isPresent() && !isLog(file.get(), descriptor)) {
                    return true;
                }
                file.ifPresent(logs::add);
            }
            String mapped = new String(Files.readAllBytes(process.resolve("maps")), ISO_8859_1);
            return within(dir, process.resolve("cwd")).isPresent()
                    || mapped.contains(new String((dir + "/").getBytes(UTF_8), ISO_8859_1));
        } catch (NoSuchFileException ended) {
            return false;
        }
    }

    /** A file that has a second name may be the user's too, and so is never rewritten. */
    private static boolean isLog(Path file, Path descriptor) {
        try {
            return Files.isRegularFile(file, NOFOLLOW_LINKS)
                    && Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS).equals(1)
                    && Files.readAllLines(descriptor.resolveSibling("../fdinfo/" + descriptor.getFileName())).stream()
                            .filter(line -> line.startsWith("flags:"))
                            .map(line -> Integer.parseInt(line.replaceAll("\\D", ""), 8))
                            .anyMatch(flags -> (flags & MODE_BITS) == APPENDING);
        } catch (IOException changedMeanwhile) {
            return false;
        }
    }

    /** The folder itself stays when its files are replaced. */
    private static Optional<Path> within(Path dir, Path link) throws IOException {
        try {
            return Optional.of(Files.readSymbolicLink(link)).filter(file -> file.startsWith(dir) && !file.equals(dir));
        } catch (NoSuchFileException closed) {
            return Optional.empty();
        }
    }
}
