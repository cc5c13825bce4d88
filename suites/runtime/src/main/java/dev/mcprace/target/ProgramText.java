package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The text of a server's program, for where its opens cannot be traced. It holds the samples, and the names of the stores. */
final class ProgramText {
    private static final int MOST_BYTES = 64 << 20;
    private static final int MOST_ENTRIES = 2000;
    private static final Set<String> LIBRARIES = Set.of("node_modules", "site-packages", ".git", ".venv", "venv");
    private static final Set<String> SETTINGS_FOLDERS = Set.of(
            ".config", ".local", "share", "state", "Library", "Application Support", "AppData", "Roaming", "Local");

    private final StringBuilder text = new StringBuilder();
    private final Set<Path> folders = new LinkedHashSet<>();

    /** Of the scripts that these processes were given and the code beside them, or else of their executables. */
    ProgramText(List<ProcessHandle> processes, Path cwd) {
        Set<Path> files = new LinkedHashSet<>();
        for (ProcessHandle process : processes) {
            List<Path> scripts = process.info().arguments().stream()
                    .flatMap(Stream::of)
                    .flatMap(word -> Stream.of(word.split(File.pathSeparator)))
                    .map(word -> new File(word).isAbsolute() ? new File(word) : new File(cwd.toFile(), word))
                    .filter(File::isFile)
                    .map(ProgramText::real)
                    .filter(file -> OutsideFiles.isCode(file)
                            || OutsideFiles.text(file, 2).equals("#!"))
                    .toList();
            files.addAll(
                    scripts.isEmpty()
                            ? process.info().command().map(Path::of).stream().toList()
                            : scripts);
        }
        files.stream().map(Path::getParent).filter(Objects::nonNull).forEach(folders::add);
        files.forEach(this::add);
        folders.add(cwd);
        walk(folders, entry -> entry.isFile() || !entry.getName().startsWith(".")).stream()
                .filter(file -> !files.contains(file) && file.toString().matches(".*\\.([cm]?[jt]s|py|rb|php|class)"))
                .forEach(this::add);
    }

    private void add(Path file) {
        if (!file.toString().endsWith(".jar")) {
            text.append(OutsideFiles.text(file, Math.max(0, MOST_BYTES - text.length())));
            return;
        }
        try (ZipFile jar = new ZipFile(file.toFile())) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                try (InputStream in = jar.getInputStream(entry)) {
                    text.append(new String(in.readNBytes(Math.max(0, MOST_BYTES - text.length())), UTF_8));
                }
            }
        } catch (IOException unreadable) {
            // Then it accounts for nothing.
        }
    }

    boolean contains(String word) {
        return text.indexOf(word) >= 0;
    }

    /** The files that it could reach by names that it holds: from the home folder, the working folder and its own. */
    List<Path> namedFiles(Path home) {
        List<Path> roots = new ArrayList<>(List.of(home));
        folders.forEach(folder -> roots.addAll(
                Stream.of(folder, folder.getParent()).filter(Objects::nonNull).toList()));
        return walk(
                roots,
                entry -> (entry.isDirectory() && SETTINGS_FOLDERS.contains(entry.getName()))
                        || (entry.getName().length() > 2 && contains(entry.getName())));
    }

    /** Breadth first, and bounded. */
    private static List<Path> walk(Iterable<Path> roots, Predicate<File> wanted) {
        Set<Path> files = new LinkedHashSet<>();
        Deque<File> waiting = new ArrayDeque<>();
        roots.forEach(root -> waiting.add(root.toFile()));
        for (int seen = 0; !waiting.isEmpty() && seen < MOST_ENTRIES; ) {
            for (File entry : Objects.requireNonNullElse(waiting.remove().listFiles(), new File[0])) {
                if (seen++ >= MOST_ENTRIES || LIBRARIES.contains(entry.getName()) || !wanted.test(entry)) {
                    continue;
                }
                if (entry.isDirectory()) {
                    waiting.add(entry);
                } else {
                    files.add(real(entry));
                }
            }
        }
        return List.copyOf(files);
    }

    private static Path real(File file) {
        try {
            return file.toPath().toRealPath();
        } catch (IOException gone) {
            return file.toPath();
        }
    }
}
