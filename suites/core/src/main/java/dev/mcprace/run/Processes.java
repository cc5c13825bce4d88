package dev.mcprace.run;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Target;
import dev.mcprace.world.TargetSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The life of the target under a stage: its current process, any second one on the same folder, and its starting files. */
final class Processes {
    final Target target;
    private final TargetSpec spec;
    private final List<Instance> sharingFolder = new ArrayList<>();
    private @Nullable Instance owner;
    private @Nullable Instance current;
    private @Nullable Snapshot startingFiles;

    Processes(Target target, TargetSpec spec) {
        this.spec = spec;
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
        current().awaitExit(spec.url() == null ? 300 : 0);
        current().stop();
        current = second();
    }

    /** Whether more than one process has had this folder. */
    boolean shared() {
        return !sharingFolder.isEmpty();
    }

    void rememberFiles() {
        startingFiles =
                spec.hasFolder() && spec.container() == null ? current().store().snapshot() : null;
    }

    /** Puts the starting files back under the running server. False if that cannot be done. */
    boolean restoreFiles() {
        Snapshot files = startingFiles;
        if (files == null || !files.restorable()) {
            return false;
        }
        current().store().restore(files);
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
