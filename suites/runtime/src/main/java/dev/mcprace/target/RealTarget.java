package dev.mcprace.target;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.backend.Attachments;
import dev.mcprace.base.Folders;
import dev.mcprace.base.RunStamp;
import dev.mcprace.base.SetupException;
import dev.mcprace.transport.Gate;
import dev.mcprace.transport.GatedLink;
import dev.mcprace.world.CheapResets;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import dev.mcprace.world.Recorder;
import dev.mcprace.world.Target;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands out fresh instances of a target, starting the next ones ahead where two can be up at once. */
public final class RealTarget implements Target {
    private final TargetSpec spec;
    private final Deque<RealInstance> spares = new ArrayDeque<>();
    private final List<CompletableFuture<Boolean>> closing = new ArrayList<>();
    private final Origins origins;
    private @Nullable BackendHost backendHost;
    private boolean sideBySide;
    private int sparesWanted;
    private int coldStarts;

    public RealTarget(TargetSpec spec) {
        this.spec = spec;
        this.sideBySide = spec.runsSideBySide();
        this.origins = new Origins(spec, this::start, System::nanoTime);
    }

    public TargetSpec spec() {
        return spec;
    }

    @Override
    public void startAhead(int count) {
        sparesWanted = count;
        while (sideBySide && spares.size() < sparesWanted) {
            spares.add(start());
        }
    }

    @Override
    public int coldStarts() {
        return coldStarts;
    }

    @Override
    public boolean sideBySide() {
        return sideBySide;
    }

    @Override
    public boolean oneAtATime() {
        boolean changed = sideBySide && (sparesWanted > 0 || origins.possible());
        sideBySide = false;
        closeSpares();
        return changed;
    }

    @Override
    public RealInstance fresh() {
        RealInstance instance = spares.isEmpty() ? start() : spares.remove();
        startAhead(sparesWanted);
        return instance;
    }

    @Override
    public CheapResets cheapResets() {
        return origins;
    }

    CheapResets cheapResetsOnce(BooleanSupplier allowed) {
        return origins.onlyOnce(allowed);
    }

    @Override
    public void retire(Instance instance) {
        // The next cheap reset needs the folder of the last.
        if (sideBySide && ((RealInstance) instance).ownsDir()) {
            closing.removeIf(Future::isDone);
            closing.add(((RealInstance) instance).closeInBackground());
        } else {
            retire(instance, () -> {});
        }
    }

    /** Ends a server that shares its folder, and does this between its end and the start of the next in that folder. */
    void retire(Instance instance, Runnable ended) {
        origins.retire(instance, ended);
    }

    private RealInstance start() {
        return start(hooks -> {});
    }

    private RealInstance start(Consumer<Path> beforeLaunch) {
        String url = spec.url();
        if (spec.launched() && url != null && !url.contains(TargetSpec.PORT) && Ports.accepts(url)) {
            throw new SetupException("something already listens on " + url
                    + ", so the server that we launch could not. Stop it, or use {port}.");
        }
        if (spec.container() != null) {
            Launcher.installed().prepare(spec.container());
        }
        for (String upstream : spec.backends().runningDoubles()) {
            if (!Ports.accepts(upstream)) {
                throw new SetupException(
                        "nothing listens on the upstream " + upstream + ". Start your test double first.");
            }
        }
        coldStarts += spec.launched() ? 1 : 0;
        // Ahead of the registration, which would keep a Ctrl-C waiting for a migration.
        BackendHost host = backendHost == null ? BackendHost.acquire(spec.backends()) : backendHost;
        backendHost = host;
        host.prepare();
        return Cleanup.register(() -> {
            Recorder recorder = new Recorder(SystemClock.INSTANCE);
            Path dir = scratchFolder();
            Attachments attachments = null;
            try {
                if (spec.setup().folder() != null) {
                    copyStartingFiles(Path.of(spec.setup().folder()), dir);
                }
                attachments = new Attachments(spec, host, recorder);
                return new RealInstance(spec, dir, true, attachments, recorder, beforeLaunch);
            } catch (RuntimeException e) {
                Optional.ofNullable(attachments).ifPresent(Attachments::close);
                Folders.delete(dir);
                throw e;
            }
        });
    }

    @Override
    public RealInstance beside(Instance first) {
        coldStarts++;
        RealInstance owner = (RealInstance) first;
        return owner.sharingWith(Cleanup.register(
                () -> new RealInstance(spec, owner.dir(), false, owner.attachments, owner.recorder())));
    }

    @Override
    public void sendTogether(Map<Link, List<Outgoing>> frames) {
        Gate gate = new Gate();
        frames.forEach((link, own) -> ((GatedLink) link).send(own, gate));
        gate.open();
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

    static Path scratchFolder() {
        try {
            // Of fixed length, so that sizes of files that hold the path are equal between instances.
            String name = "mcprace-" + RunStamp.ours() + "-"
                    + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
            Path dir = Files.createDirectory(
                    Path.of(System.getProperty("java.io.tmpdir")).toRealPath().resolve(name));
            if (dir.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(
                        dir, java.nio.file.attribute.PosixFilePermissions.fromString("rwx------"));
            }
            Leftovers.removeOnce(dir);
            return dir;
        } catch (IOException e) {
            throw new SetupException("cannot make a scratch folder: " + SetupException.reason(e), e);
        }
    }

    @Override
    public void close() {
        closeSpares();
        Optional.ofNullable(backendHost).ifPresent(BackendHost::release);
        backendHost = null;
    }

    private void closeSpares() {
        origins.giveUp("");
        spares.forEach(RealInstance::close);
        spares.clear();
        Cleanup.awaitAll(closing);
    }
}
