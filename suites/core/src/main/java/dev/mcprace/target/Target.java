package dev.mcprace.target;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Folders;
import dev.mcprace.base.SetupException;
import dev.mcprace.history.Recorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out fresh instances of a target, starting the next ones ahead where two can be up at once. */
public final class Target implements AutoCloseable {
    private final TargetSpec spec;
    private final Deque<Instance> spares = new ArrayDeque<>();
    private final List<CompletableFuture<Boolean>> closing = new ArrayList<>();
    private boolean sideBySide;
    private int sparesWanted;

    public Target(TargetSpec spec) {
        this.spec = spec;
        this.sideBySide = spec.runsSideBySide();
    }

    public TargetSpec spec() {
        return spec;
    }

    /** Called once the first instance is up, so that a first run's downloads and builds happen only once. */
    public void startAhead(int count) {
        sparesWanted = count;
        while (sideBySide && spares.size() < sparesWanted) {
            spares.add(start());
        }
    }

    /** Stops starting ahead, for a server that turns out to hold a lock or a port. False if that was not being done. */
    public boolean oneAtATime() {
        boolean changed = sideBySide && sparesWanted > 0;
        sideBySide = false;
        close();
        return changed;
    }

    public Instance fresh() {
        Instance instance = spares.isEmpty() ? start() : spares.remove();
        startAhead(sparesWanted);
        return instance;
    }

    public void retire(Instance instance) {
        if (sideBySide) {
            closing.removeIf(Future::isDone);
            closing.add(instance.closeInBackground());
        } else {
            instance.close();
        }
    }

    private Instance start() {
        String url = spec.url();
        if (spec.launched() && url != null && !url.contains(TargetSpec.PORT) && Ports.accepts(url)) {
            throw new SetupException("something already listens on " + url
                    + ", so the server that we launch could not. Stop it, or use {port}.");
        }
        if (spec.container() != null) {
            Launcher.installed().prepare(spec.container());
        }
        return Cleanup.register(() -> {
            Path dir = scratchFolder();
            try {
                if (spec.setup().folder() != null) {
                    copyStartingFiles(Path.of(spec.setup().folder()), dir);
                }
                return new Instance(spec, dir, true, new Recorder());
            } catch (RuntimeException e) {
                Folders.delete(dir);
                throw e;
            }
        });
    }

    /** Another process on the same folder, whose events go into the same history. */
    public Instance beside(Instance first) {
        return Cleanup.register(() -> new Instance(spec, first.dir(), false, first.recorder()));
    }

    private static void copyStartingFiles(Path from, Path dir) {
        Snapshot files = Snapshot.of(from);
        // A link could lead the server's writes out of the scratch folder.
        if (!Files.isDirectory(from) || !files.restorable()) {
            throw new SetupException(
                    "the start-folder " + from + " is missing or too large, or holds a link or a special file");
        }
        files.writeTo(dir);
    }

    private static Path scratchFolder() {
        try {
            // Of fixed length, so that sizes of files that hold the path are equal between instances.
            String name = "mcprace-"
                    + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
            Path dir = Files.createDirectory(
                    Path.of(System.getProperty("java.io.tmpdir")).toRealPath().resolve(name));
            if (dir.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(
                        dir, java.nio.file.attribute.PosixFilePermissions.fromString("rwx------"));
            }
            return dir;
        } catch (IOException e) {
            throw new SetupException("cannot make a scratch folder: " + SetupException.reason(e), e);
        }
    }

    @Override
    public void close() {
        spares.forEach(Instance::close);
        spares.clear();
        Cleanup.awaitAll(closing);
    }
}
