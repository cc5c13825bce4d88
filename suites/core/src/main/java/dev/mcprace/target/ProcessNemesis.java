package dev.mcprace.target;

import static java.util.Objects.requireNonNull;

import dev.mcprace.transport.Valve;
import dev.mcprace.world.Nemesis;
import org.jspecify.annotations.Nullable;

/** Signals and back-pressure for a server that we started. Without one, it does nothing. */
record ProcessNemesis(@Nullable Child child, Valve stderr) implements Nemesis {
    @Override
    public boolean canFreeze() {
        return child != null && child.freezable();
    }

    @Override
    public void freeze() {
        if (canFreeze()) {
            requireNonNull(child).freeze();
        }
    }

    @Override
    public void thaw() {
        if (canFreeze()) {
            requireNonNull(child).thaw();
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
