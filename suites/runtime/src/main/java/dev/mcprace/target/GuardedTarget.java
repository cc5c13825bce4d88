package dev.mcprace.target;

import dev.mcprace.world.Instance;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import dev.mcprace.world.Target;
import dev.mcprace.world.TargetSpec;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A target that tells a guard when each of its servers is up. What a launcher does before that is no call of ours. */
class GuardedTarget implements Target {
    final RealTarget target;
    private final Consumer<RealInstance> arm;

    GuardedTarget(TargetSpec spec, Consumer<RealInstance> arm) {
        this.target = new RealTarget(spec);
        this.arm = arm;
    }

    @Override
    public void opened(Instance instance) {
        arm.accept((RealInstance) instance);
    }

    @Override
    public Instance fresh() {
        return target.fresh();
    }

    @Override
    public Instance beside(Instance first) {
        return target.beside(first);
    }

    @Override
    public void retire(Instance instance) {
        target.retire(instance);
    }

    @Override
    public void startAhead(int count) {
        target.startAhead(count);
    }

    @Override
    public int coldStarts() {
        return target.coldStarts();
    }

    @Override
    public boolean sideBySide() {
        return target.sideBySide();
    }

    @Override
    public boolean oneAtATime() {
        return target.oneAtATime();
    }

    @Override
    public void sendTogether(Map<Link, List<Outgoing>> frames) {
        target.sendTogether(frames);
    }

    @Override
    public void close() {
        target.close();
    }
}
