package dev.mcprace.simulation;

import dev.mcprace.world.Nemesis;
import org.jspecify.annotations.Nullable;

/** Signals and back-pressure for a simulated process. Without one, it does nothing. */
record ProcessNemesis(@Nullable SimulatedProcess process, Valve stderr) implements Nemesis {
    @Override
    public boolean canFreeze() {
        return process != null;
    }

    @Override
    public void freeze() {
        if (process != null) {
            process.freeze();
        }
    }

    @Override
    public void thaw() {
        if (process != null) {
            process.thaw();
        }
    }

    @Override
    public void stallStderr() {
        stderr.shut();
    }

    @Override
    public void resumeStderr() {
        stderr.open();
    }
}
