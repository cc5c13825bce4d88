package dev.mcprace.target;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Threads;
import dev.mcprace.world.StateStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * A folder on this machine as a state store.
 *
 * @param refresh brings the folder up to date, where the server works on a copy
 * @param users the processes that may have its files open
 */
public record ScratchFolder(Path path, Runnable refresh, Supplier<List<ProcessHandle>> users) implements StateStore {
    private static final int MOST_LOOKS = 20;

    public ScratchFolder(Path path, Runnable refresh) {
        this(path, refresh, List::of);
    }

    @Override
    public String location() {
        return path.toString();
    }

    /** Reads the folder until two looks agree. */
    @Override
    public Snapshot snapshot() {
        Snapshot earlier = look();
        for (int look = 0; look < MOST_LOOKS && earlier.whole(); look++) {
            Threads.sleep(1 + 2L * look);
            Snapshot later = look();
            if (later.sameAs(earlier)) {
                return later;
            }
            earlier = later;
        }
        return earlier.partial();
    }

    private Snapshot look() {
        refresh.run();
        return Snapshot.of(path);
    }

    @Override
    public BooleanSupplier checkpoint() {
        Snapshot files = snapshot();
        return () -> files.restorable() && restore(files);
    }

    private boolean restore(Snapshot files) {
        Optional<Set<Path>> logs = HeldFiles.onlyLogs(path, users.get());
        if (logs.isPresent()) {
            Folders.emptyAround(path, logs.get());
            files.writeTo(path);
        }
        return logs.isPresent();
    }

    @Override
    public void put(String name, Map<String, byte[]> files) {
        // The server may have left a link of that name.
        Folders.delete(path.resolve(name));
        Snapshot.of(files, List.of()).writeTo(path);
    }
}
