package dev.mcprace.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Limit;
import dev.mcprace.base.SetupException;
import dev.mcprace.wire.Markers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** The contents of a folder at one moment. Links are recorded and never followed; pipes and sockets are never opened. */
public final class Snapshot {

    /** What the resources of a store are. Each stands among the files, as an array of its rows. */
    public enum Group {
        TABLE("{database}/"),
        KEYSPACE("{keys}/"),
        COLLECTION("{upstream}/");

        private static final String ENDING = ".json";

        private final String folder;

        Group(String folder) {
            this.folder = folder;
        }

        public String file(String resource) {
            return folder + resource.replaceAll("[/\\\\]", "_") + ENDING;
        }

        public String resource(String file) {
            return file.substring(folder.length(), file.length() - ENDING.length());
        }

        /** Empty for a real file. */
        public static Optional<Group> of(String file) {
            return Stream.of(values())
                    .filter(group -> file.startsWith(group.folder) && file.endsWith(ENDING))
                    .findFirst();
        }

        public String noun() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Of a file that only grows, this much of its end is kept as the context of what comes. */
    private static final int RECENT_BYTES = 1024;

    private final SortedMap<String, byte[]> files;
    private final SortedSet<String> folders;
    private final SortedMap<String, String> others;
    private final boolean whole;

    private Snapshot(
            SortedMap<String, byte[]> files,
            SortedSet<String> folders,
            SortedMap<String, String> others,
            boolean whole) {
        this.files = files;
        this.folders = folders;
        this.others = others;
        this.whole = whole;
    }

    /** Of files that are held in memory. */
    public static Snapshot of(Map<String, byte[]> files, Collection<String> folders) {
        return new Snapshot(new TreeMap<>(files), new TreeSet<>(folders), new TreeMap<>(), true);
    }

    /** Whether it holds the rows of a store's resource, and is no real file. */
    public static boolean holdsRows(String name) {
        return Group.of(name).isPresent();
    }

    /** Such as "file notes.json" or "table orders". */
    public static String title(String name) {
        return Group.of(name)
                .map(group -> group.noun() + " " + group.resource(name))
                .orElse("file " + name);
    }

    public Snapshot plus(Map<String, byte[]> more) {
        SortedMap<String, byte[]> all = new TreeMap<>(files);
        all.putAll(more);
        return new Snapshot(all, folders, others, whole);
    }

    /** The same, marked as not to be compared. */
    public Snapshot partial() {
        return new Snapshot(files, folders, others, false);
    }

    public SortedSet<String> folders() {
        return Collections.unmodifiableSortedSet(folders);
    }

    public static Snapshot of(Path root) {
        Snapshot taken = new Snapshot(new TreeMap<>(), new TreeSet<>(), new TreeMap<>(), true);
        return taken.read(root, "", new long[] {Limit.FILE_BYTES.get()}) ? taken : taken.partial();
    }

    private boolean read(Path folder, String prefix, long[] bytesLeft) {
        for (String child : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
            String name = prefix + child;
            try {
                Path path = folder.resolve(child);
                BasicFileAttributes attributes =
                        Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                bytesLeft[0] -= attributes.size();
                if (bytesLeft[0] < 0 || files.size() + folders.size() + others.size() >= Limit.FILES.get()) {
                    return false;
                }
                if (attributes.isRegularFile()) {
                    try (InputStream in = Files.newInputStream(path, LinkOption.NOFOLLOW_LINKS)) {
                        // If the file has grown meanwhile, the next look will differ.
                        byte[] bytes = new byte[(int) attributes.size()];
                        int length = in.readNBytes(bytes, 0, bytes.length);
                        files.put(name, length == bytes.length ? bytes : Arrays.copyOf(bytes, length));
                    }
                } else if (attributes.isDirectory()) {
                    folders.add(name);
                    if (!read(path, name + "/", bytesLeft)) {
                        return false;
                    }
                } else {
                    others.put(
                            name,
                            attributes.isSymbolicLink() ? "link to " + Files.readSymbolicLink(path) : "special file");
                }
            } catch (NoSuchFileException gone) {
                // It was renamed as we looked; the next look will differ.
            } catch (IOException | InvalidPathException e) {
                others.put(name, "unreadable");
            }
        }
        return true;
    }

    public boolean sameAs(Snapshot other) {
        return folders.equals(other.folders)
                && others.equals(other.others)
                && files.keySet().equals(other.files.keySet())
                && files.entrySet().stream()
                        .allMatch(file -> Arrays.equals(file.getValue(), other.files.get(file.getKey())));
    }

    /** The names of the files that are new, other or gone. */
    public List<String> changedSince(Snapshot earlier) {
        return Stream.concat(files.keySet().stream(), earlier.files.keySet().stream())
                .distinct()
                .filter(name -> !Arrays.equals(files.get(name), earlier.files.get(name)))
                .toList();
    }

    /** With these files alone, and those that are named after them or they after, as a database and its journal are. */
    public Snapshot only(Collection<String> names) {
        SortedMap<String, byte[]> kept = new TreeMap<>(files);
        kept.keySet()
                .removeIf(name -> names.stream().noneMatch(other -> other.startsWith(name) || name.startsWith(other)));
        return new Snapshot(kept, folders, others, whole);
    }

    /**
     * The same looks, without the old lines of each text file that only grew. What differs between them stays, and a long log
     * then costs no more to compare than a short one.
     */
    public static List<Snapshot> withoutOldLines(List<Snapshot> looks) {
        Map<String, Integer> starts = new HashMap<>();
        looks.stream()
                .limit(1)
                .forEach(first -> first.files.forEach((name, bytes) -> {
                    if (bytes.length > RECENT_BYTES
                            && looks.stream().allMatch(look -> look.extendsFileOf(first, name))) {
                        String old = new String(bytes, StandardCharsets.ISO_8859_1);
                        starts.put(
                                name, old.contains("\0") ? 0 : old.lastIndexOf('\n', bytes.length - RECENT_BYTES) + 1);
                    }
                }));
        return looks.stream()
                .map(look -> {
                    SortedMap<String, byte[]> cut = new TreeMap<>(look.files);
                    cut.replaceAll((name, bytes) -> starts.containsKey(name)
                            ? Arrays.copyOfRange(bytes, starts.get(name), bytes.length)
                            : bytes);
                    return new Snapshot(cut, look.folders, look.others, look.whole);
                })
                .toList();
    }

    /** Equal for equal contents. */
    public long digest() {
        CRC32 bytes = new CRC32();
        files.values().forEach(bytes::update);
        return (long) Objects.hash(
                                folders,
                                files.keySet(),
                                files.values().stream().map(file -> file.length).toList())
                        << Integer.SIZE
                | bytes.getValue();
    }

    /** Whether this file starts with all that it held then. */
    public boolean extendsFileOf(Snapshot earlier, String name) {
        byte[] then = earlier.files.getOrDefault(name, new byte[0]);
        byte[] now = files.getOrDefault(name, new byte[0]);
        return now.length >= then.length && Arrays.equals(then, 0, then.length, now, 0, then.length);
    }

    /** False if the folder was too large to take in, or never came to rest. */
    public boolean whole() {
        return whole;
    }

    public SortedMap<String, byte[]> files() {
        return Collections.unmodifiableSortedMap(files);
    }

    /** The markers in the names and bytes of its files. */
    public Set<String> markers() {
        return files.entrySet().stream()
                .flatMap(file -> Markers.in(file.getKey() + " " + new String(file.getValue(), UTF_8)).stream())
                .collect(Collectors.toSet());
    }

    /** A copy with the text of each file rewritten, and its other bytes as they were. */
    public Snapshot mapText(UnaryOperator<String> rewrite) {
        SortedMap<String, byte[]> rewritten = new TreeMap<>();
        files.forEach((name, bytes) -> rewritten.put(
                rewrite.apply(name),
                rewrite.apply(new String(bytes, StandardCharsets.ISO_8859_1)).getBytes(StandardCharsets.ISO_8859_1)));
        return new Snapshot(
                rewritten, folders.stream().map(rewrite).collect(Collectors.toCollection(TreeSet::new)), others, whole);
    }

    /** Whether one of its files is a SQLite database. */
    public boolean hasDatabase() {
        return files.values().stream().anyMatch(Sqlite::isDatabase);
    }

    /** Whether {@link #writeTo} would give back everything. */
    public boolean restorable() {
        return whole && others.isEmpty();
    }

    /** What each entry means, by name. A folder's name ends in a slash. */
    public SortedMap<String, Content> contents() {
        SortedMap<String, Content> contents = new TreeMap<>();
        folders.forEach(name -> contents.put(name + "/", Content.opaque("folder")));
        others.forEach((name, what) -> contents.put(name, Content.opaque(what)));
        files.forEach((name, bytes) -> {
            if (!Sqlite.isSideFile(name, files)) {
                contents.put(
                        name,
                        Sqlite.isDatabase(bytes)
                                ? Sqlite.dump(bytes, files.get(name + "-wal"))
                                : Archive.isArchive(bytes) ? Archive.read(bytes) : Content.of(name, bytes));
            }
        });
        return contents;
    }

    public void writeTo(Path root) {
        try {
            Files.createDirectories(root);
            for (String name : folders) {
                Files.createDirectories(root.resolve(name));
            }
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                Files.createDirectories(root.resolve(file.getKey()).resolveSibling(""));
                Files.write(root.resolve(file.getKey()), file.getValue());
            }
        } catch (IOException e) {
            throw new SetupException("cannot write to " + root + ": " + SetupException.reason(e), e);
        }
    }
}
