package dev.mcprace.target;

import dev.mcprace.base.Platform;
import dev.mcprace.world.CheapResets;
import dev.mcprace.world.Instance;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The cheap resets of a target. Keeps one {@link Origin} up, and replaces a lost one if it had paid for its start. */
final class Origins implements CheapResets {
    private static final int RESETS_THAT_PAY = 3;

    private final Function<Consumer<Path>, RealInstance> launcher;
    private @Nullable Origin origin;
    private BooleanSupplier allowed = () -> true;
    private boolean givenUp;
    private String hazard = "";
    private boolean onlyPython;
    private long patienceMillis;

    /** The launcher starts a server, and just before that tells the folder of its hooks. */
    Origins(TargetSpec spec, Function<Consumer<Path>, RealInstance> launcher) {
        this.launcher = launcher;
        // What a container, a database, an upstream or a reset command holds is not put back with the folder.
        this.givenUp = !(Platform.HAS_PROC
                && spec.hooked()
                && spec.runsSideBySide()
                && spec.container() == null
                && spec.setup().reset() == null
                && !spec.hasBackends()
                && spec.backends().replicas() <= 1);
    }

    /** No origin is started before this holds. */
    Origins onlyOnce(BooleanSupplier condition) {
        allowed = condition;
        return this;
    }

    @Override
    public void prepare(Instance cold, long startMillis) {
        if (givenUp || origin != null || !allowed.getAsBoolean()) {
            return;
        }
        Set<String> runtimes = ((RealInstance) cold).runtimes();
        givenUp = runtimes.isEmpty();
        onlyPython = runtimes.equals(Set.of("python"));
        // It starts beside a server that is at work. One that will never be ready, such as npx with a binary, gives no
        // sign.
        patienceMillis = 2000 + 3 * startMillis;
        origin = givenUp ? null : new Origin(launcher, onlyPython, patienceMillis);
    }

    @Override
    public boolean possible() {
        if (origin != null && origin.lost() && origin.resets() < RESETS_THAT_PAY) {
            giveUp(origin.hazard());
        }
        return origin != null;
    }

    @Override
    public boolean ownPipes() {
        return onlyPython;
    }

    @Override
    public Optional<Instance> next() {
        while (possible() && origin != null) {
            Optional<Instance> next = origin.next();
            if (next.isPresent() || !origin.lost()) {
                return next;
            }
            if (origin.resets() >= RESETS_THAT_PAY) {
                origin.close();
                origin = new Origin(launcher, onlyPython, patienceMillis);
            }
        }
        return Optional.empty();
    }

    @Override
    public void giveUp(String why) {
        hazard = givenUp ? hazard : why;
        Optional.ofNullable(origin).ifPresent(Origin::close);
        origin = null;
        givenUp = true;
    }

    @Override
    public String hazard() {
        return hazard;
    }
}
