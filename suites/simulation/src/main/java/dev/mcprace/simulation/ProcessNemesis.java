package dev.mcprace.simulation;

import static java.util.Objects.requireNonNull;

import dev.mcprace.world.Nemesis;
import org.jspecify.annotations.Nullable;

/** Signals and back-pressure for a simulated process. Without one, it does nothing. */
record ProcessNemesis(@Nullable SimulatedProcess process, Valve stderr, VirtualClock clock) implements Nemesis {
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
    public void kill() {
        requireNonNull(process).kill();
    }

    @Override
    public void terminate() {
        requireNonNull(process).terminate();
    }

    @Override
    public boolean killAtChange(Runnable trigger, long millis) {
        SimulatedProcess doomed = requireNonNull(process);
        doomed.diesAtChange = true;
        trigger.run();
        clock.await(() -> doomed.exitCode() != null, millis);
        doomed.diesAtChange = false;
        return doomed.exitCode() != null;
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
