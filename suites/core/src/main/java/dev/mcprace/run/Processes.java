package dev.mcprace.run;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Folders;
import dev.mcprace.target.Instance;
import dev.mcprace.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The life of the target under a stage: its current process, any second one on the same folder, and its starting files. */
final class Processes {
    private final Target target;
    private final List<Instance> sharingFolder = new ArrayList<>();
    private @Nullable Instance owner;
    private @Nullable Instance current;
    private @Nullable Snapshot startingFiles;

    Processes(Target target) {
        this.target = target;
    }

    Optional<Instance> running() {
        return Optional.ofNullable(current);
    }

    Instance current() {
        if (current == null) {
            owner = target.fresh();
            current = owner;
        }
        return current;
    }

    Instance second() {
        Instance second = target.beside(current());
        sharingFolder.add(second);
        return second;
    }

    /** Stops the server as a client would, and starts it again on what it left. */
    void relaunch(Runnable hangUp) {
        current().expectExit();
        hangUp.run();
        current().awaitExit(target.spec().url() == null ? 300 : 0);
        current().stop();
        current = second();
    }

    /** Whether more than one process has had this folder. */
    boolean shared() {
        return !sharingFolder.isEmpty();
    }

    void rememberFiles() {
        startingFiles = target.spec().hasFolder() ? Snapshot.of(current().dir()) : null;
    }

    /** Puts the starting files back under the running server. False if that cannot be done. */
    boolean restoreFiles() {
        Snapshot files = startingFiles;
        if (files == null || !files.restorable()) {
            return false;
        }
        Folders.empty(current().dir());
        files.writeTo(current().dir());
        return true;
    }

    void retire() {
        sharingFolder.forEach(Instance::close);
        sharingFolder.clear();
        if (owner != null) {
            target.retire(owner);
        }
        owner = null;
        current = null;
        startingFiles = null;
    }
}
