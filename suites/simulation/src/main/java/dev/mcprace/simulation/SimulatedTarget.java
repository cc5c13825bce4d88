package dev.mcprace.simulation;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.SetupException;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import dev.mcprace.world.Recorder;
import dev.mcprace.world.Target;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hands out fresh instances, starting the next ones ahead where two can be up at once. */
final class SimulatedTarget implements Target {
    private final Machine machine;
    private final TargetSpec spec;
    private final Deque<SimulatedInstance> spares = new ArrayDeque<>();
    private @Nullable Snapshot startingFiles;
    private boolean sideBySide;
    private int sparesWanted;
    private int coldStarts;

    SimulatedTarget(Machine machine, TargetSpec spec) {
        if (spec.container() != null) {
            throw new SetupException("the simulated world has no containers");
        }
        this.machine = machine;
        this.spec = spec;
        this.sideBySide = spec.runsSideBySide();
    }

    @Override
    public Instance fresh() {
        SimulatedInstance instance = spares.isEmpty() ? start() : spares.remove();
        startAhead(sparesWanted);
        return instance;
    }

    private SimulatedInstance start() {
        String url = spec.url();
        if (spec.launched()
                && url != null
                && !url.contains(TargetSpec.PORT)
                && new Http(machine, url, Map.of()).accepts()) {
            throw new SetupException("something already listens on " + url
                    + ", so the server that we launch could not. Stop it, or use {port}.");
        }
        coldStarts += spec.launched() ? 1 : 0;
        MemoryFolder folder = machine.scratchFolder();
        String from = spec.setup().folder();
        if (from != null) {
            startingFiles = startingFiles == null ? read(Path.of(from)) : startingFiles;
            folder.restore(startingFiles);
        }
        return new SimulatedInstance(machine, spec, folder, new Recorder(machine.clock));
    }

    /** The start-folder is the one real thing that is read. */
    private static Snapshot read(Path from) {
        Snapshot files = Snapshot.of(from);
        if (!Files.isDirectory(from) || !files.restorable()) {
            throw new SetupException(
                    "the start-folder " + from + " is missing or too large, or holds a link or a special file");
        }
        return files;
    }

    @Override
    public Instance beside(Instance first) {
        coldStarts++;
        return new SimulatedInstance(machine, spec, ((SimulatedInstance) first).folder, first.recorder());
    }

    @Override
    public void retire(Instance instance) {
        if (sideBySide) {
            ((SimulatedInstance) instance).stopInBackground();
        } else {
            instance.close();
        }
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
        boolean changed = sideBySide && sparesWanted > 0;
        sideBySide = false;
        close();
        return changed;
    }

    /** No time passes between the sends. A repeatable run needs a map with a fixed order. */
    @Override
    public void sendTogether(Map<Link, List<Outgoing>> frames) {
        frames.forEach(Link::send);
    }

    @Override
    public void close() {
        spares.forEach(SimulatedInstance::stopInBackground);
        spares.clear();
    }
}
