package dev.mcprace.simulation;

import dev.mcprace.fixtures.host.Disk;
import dev.mcprace.fixtures.host.Promise;
import dev.mcprace.history.TraceEntry.Kind;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One process's view of the files: its scratch folder and its working folder. Nothing else exists. */
final class MemoryDisk implements Disk {
    private static final byte[] EMPTY = {};

    private record Place(MemoryFolder folder, String name) {}

    private final SimulatedProcess process;
    private final MemoryFolder scratch;
    private final MemoryFolder working;

    MemoryDisk(SimulatedProcess process, MemoryFolder scratch, MemoryFolder working) {
        this.process = process;
        this.scratch = scratch;
        this.working = working;
    }

    /** A path outside both folders keeps its first slash, so its parent is never found. */
    private Place place(String path) {
        String root = scratch.location();
        boolean inScratch = path.startsWith(root) && path.startsWith("/", root.length());
        String name = inScratch ? path.substring(root.length() + 1) : path;
        while (name.startsWith("./")) {
            name = name.substring(2);
        }
        return new Place(inScratch ? scratch : working, name);
    }

    @Override
    public Optional<byte[]> read(String file) {
        Optional<byte[]> content = find(file);
        trace(Kind.READ, place(file));
        process.charge(content.orElse(EMPTY).length);
        return content;
    }

    private Optional<byte[]> find(String file) {
        Place place = place(file);
        return Optional.ofNullable(place.folder.files.get(place.name));
    }

    @Override
    public void replace(String file, byte[] content) {
        process.charge(content.length);
        put(file, content);
    }

    private void put(String file, byte[] content) {
        Place place = place(file);
        int slash = place.name.lastIndexOf('/');
        if (slash >= 0 && !place.folder.folders.contains(place.name.substring(0, slash))) {
            throw new UncheckedIOException(new NoSuchFileException(file));
        }
        place.folder.files.put(place.name, content);
        trace(Kind.WRITE, place);
        process.changedFile();
    }

    private void trace(Kind kind, Place place) {
        if (place.folder.equals(scratch)) {
            process.hook.accessed(kind, place.name);
        }
    }

    @Override
    public void append(String file, byte[] content) {
        byte[] before = find(file).orElse(EMPTY);
        writeAt(file, before, before.length, content);
    }

    @Override
    public void truncate(String file) {
        replace(file, EMPTY);
    }

    @Override
    public void overwrite(String file, byte[] content) {
        writeAt(file, find(file).orElse(EMPTY), 0, content);
    }

    private void writeAt(String file, byte[] before, int offset, byte[] content) {
        byte[] after = Arrays.copyOf(before, Math.max(before.length, offset + content.length));
        System.arraycopy(content, 0, after, offset, content.length);
        process.charge(content.length);
        put(file, after);
    }

    @Override
    public List<String> list(String folder) {
        Place place = place(folder + "/");
        return Stream.concat(place.folder.files.keySet().stream(), place.folder.folders.stream())
                .filter(name -> name.startsWith(place.name) && name.indexOf('/', place.name.length()) < 0)
                .map(name -> name.substring(place.name.length()))
                .sorted()
                .toList();
    }

    @Override
    public void delete(String file) {
        Place place = place(file);
        place.folder.files.remove(place.name);
    }

    @Override
    public <T> Promise<T> locked(String file, Supplier<Promise<T>> work) {
        if (find(file).isEmpty()) {
            truncate(file);
        }
        Place place = place(file);
        Promise<T> result = new Promise<>();
        place.folder.locks.acquire(
                place.name,
                process,
                () -> Promise.attempt(work)
                        .always(() -> place.folder.locks.release(place.name))
                        .listen(result::resolve, result::reject));
        return result;
    }

    void releaseLocks() {
        scratch.locks.releaseAll(process);
        working.locks.releaseAll(process);
    }
}
