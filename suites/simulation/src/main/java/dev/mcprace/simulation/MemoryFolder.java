package dev.mcprace.simulation;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.world.StateStore;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;

/** A folder in memory. The bytes of a file are replaced and never changed, so snapshots share them. */
final class MemoryFolder implements StateStore {
    private static final int MOST_LOOKS = 20;

    final SortedMap<String, byte[]> files = new TreeMap<>();
    final Set<String> folders = new TreeSet<>();
    final FileLocks locks = new FileLocks();
    private final VirtualClock clock;
    private final String location;

    MemoryFolder(VirtualClock clock, String location) {
        this.clock = clock;
        this.location = location;
    }

    @Override
    public String location() {
        return location;
    }

    /** Looks until two looks agree, as with a real folder. */
    @Override
    public Snapshot snapshot() {
        Snapshot earlier = Snapshot.of(files, folders);
        for (int look = 0; look < MOST_LOOKS; look++) {
            clock.sleep(1 + 2L * look);
            Snapshot later = Snapshot.of(files, folders);
            if (later.sameAs(earlier)) {
                return later;
            }
            earlier = later;
        }
        return earlier.partial();
    }

    @Override
    public BooleanSupplier checkpoint() {
        Snapshot start = snapshot();
        return () -> {
            if (start.restorable()) {
                restore(start);
            }
            return start.restorable();
        };
    }

    void restore(Snapshot contents) {
        files.clear();
        files.putAll(contents.files());
        folders.clear();
        folders.addAll(contents.folders());
    }

    @Override
    public void put(String name, Map<String, byte[]> made) {
        files.putAll(made);
    }
}
