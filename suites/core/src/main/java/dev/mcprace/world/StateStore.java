package dev.mcprace.world;

import dev.mcprace.artifact.Snapshot;

/** Where an instance keeps its state: the scratch folder. */
public interface StateStore {
    /** What {dir} stands for. */
    String location();

    /** Its contents at rest, so that a write in progress is not taken for a torn file. */
    Snapshot snapshot();

    /** Puts these contents in place of what is there. */
    void restore(Snapshot contents);

    /** Makes a file at the top, in place of whatever has its name. */
    void put(String name, byte[] content);
}
