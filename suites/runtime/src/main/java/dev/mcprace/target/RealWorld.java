package dev.mcprace.target;

import dev.mcprace.base.Platform;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Guard;
import dev.mcprace.world.Target;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.World;
import java.util.List;
import java.util.Optional;

/** Processes, containers, sockets, folders and the machine's clock. */
public enum RealWorld implements World {
    INSTANCE;

    @Override
    public Clock clock() {
        return SystemClock.INSTANCE;
    }

    @Override
    public Target target(TargetSpec spec) {
        return new RealTarget(spec);
    }

    /** A container has no file of the user's, and a sandbox can change none. */
    @Override
    public Optional<Guard> guard(TargetSpec spec) {
        return spec.launched() && spec.container() == null && !spec.sandboxed()
                ? Optional.of(new FileGuard(spec))
                : Optional.empty();
    }

    /** As on Linux's loopback. */
    @Override
    public int socketBytes() {
        return 4_000_000;
    }

    @Override
    public boolean exiting() {
        return Cleanup.exiting();
    }

    @Override
    public List<String> untestable() {
        return Platform.untestable();
    }

    @Override
    public boolean hasRowPolicies(TargetSpec spec) {
        return BackendHost.hasRowPolicies(spec.backends());
    }
}
