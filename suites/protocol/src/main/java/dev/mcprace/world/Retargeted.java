package dev.mcprace.world;

import java.util.List;
import java.util.function.Function;

/** A world whose targets come from elsewhere. */
record Retargeted(World world, Function<TargetSpec, Target> targets) implements World {
    @Override
    public Target target(TargetSpec spec) {
        return targets.apply(spec);
    }

    @Override
    public Clock clock() {
        return world.clock();
    }

    @Override
    public int socketBytes() {
        return world.socketBytes();
    }

    @Override
    public boolean exiting() {
        return world.exiting();
    }

    @Override
    public List<String> untestable() {
        return world.untestable();
    }

    @Override
    public boolean hasRowPolicies(TargetSpec spec) {
        return world.hasRowPolicies(spec);
    }
}
