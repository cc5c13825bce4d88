package dev.mcprace.target;

import dev.mcprace.base.Platform;
import dev.mcprace.world.CheapResets;
import dev.mcprace.world.Instance;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * The cheap resets of a target. Keeps an {@link Origin} up, and replaces a lost one if it had paid for its start. Once the
 * waits for resets have cost as much as a start, a second joins it, and each resets while the other's server is in use.
 */
final class Origins implements CheapResets {
    private static final int RESETS_THAT_PAY = 3;

    private final Function<Consumer<Path>, RealInstance> launcher;
    private final LongSupplier nanos;

    /** The first is the one whose turn is next. */
    private final Deque<Origin> origins = new ArrayDeque<>();

    private BooleanSupplier allowed = () -> true;
    private boolean givenUp;
    private String hazard = "";
    private boolean onlyPython;
    private String forkPoint = "";
    private long startMillis;
    private boolean many;
    private long waitedNanos;

    /** The launcher starts a server, and just before that tells the folder of its hooks. */
    Origins(TargetSpec spec, Function<Consumer<Path>, RealInstance> launcher, LongSupplier nanos) {
        this.launcher = launcher;
        this.nanos = nanos;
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
        if (givenUp || !origins.isEmpty() || !allowed.getAsBoolean()) {
            return;
        }
        Set<String> runtimes = ((RealInstance) cold).runtimes();
        givenUp = runtimes.isEmpty();
        onlyPython = runtimes.equals(Set.of("python"));
        this.startMillis = startMillis;
        if (!givenUp) {
            origins.add(launch());
        }
    }

    private Origin launch() {
        // It starts beside a server at work. One that will never be ready, such as npx with a binary, gives no sign.
        return new Origin(launcher, onlyPython, forkPoint, 2000 + 3 * startMillis);
    }

    @Override
    public void expectMany() {
        many = Runtime.getRuntime().availableProcessors() > 1;
    }

    @Override
    public boolean possible() {
        for (Origin origin : List.copyOf(origins)) {
            if (origin.lost() && origin.resets() < RESETS_THAT_PAY) {
                drop(origin);
            }
        }
        return !origins.isEmpty();
    }

    /** A server may not bear a second of its kind, which says nothing against the first. */
    private void drop(Origin lost) {
        if (origins.size() == 1 && forkPoint.isEmpty() && !lost.safeForkPoint().isEmpty()) {
            forkPoint = lost.safeForkPoint();
            hazard = lost.hazard();
            origins.remove().close();
            origins.add(launch());
        } else if (origins.size() == 1) {
            giveUp(lost.hazard());
        } else {
            origins.remove(lost);
            lost.close();
            many = false;
        }
    }

    @Override
    public boolean ownPipes() {
        return onlyPython;
    }

    @Override
    public Optional<Instance> next() {
        long began = nanos.getAsLong();
        Optional<Instance> next = inTurn();
        waitedNanos += many ? nanos.getAsLong() - began : 0;
        if (many && origins.size() == 1 && waitedNanos / 1_000_000 >= startMillis) {
            origins.addFirst(launch());
            origins.element().startAhead(() -> {});
        }
        return next;
    }

    private Optional<Instance> inTurn() {
        while (possible()) {
            // One that is still starting is passed over.
            Origin origin = origins.stream().filter(Origin::booted).findFirst().orElse(origins.element());
            origins.remove(origin);
            origins.add(origin);
            Optional<Instance> next = origin.next();
            if (next.isPresent() || !origin.lost()) {
                return next;
            }
            if (origin.resets() >= RESETS_THAT_PAY) {
                origins.removeLast().close();
                origins.add(launch());
            }
        }
        return Optional.empty();
    }

    /** Ends a server that shares its folder. If it is one of ours and another origin is up, that is not waited for. */
    void retire(Instance instance, Runnable ended) {
        Runnable end = () -> {
            instance.close();
            ended.run();
        };
        origins.stream()
                .filter(origin -> origins.size() > 1 && origin.gave(instance))
                .findFirst()
                .ifPresentOrElse(origin -> origin.startAhead(end), end);
    }

    @Override
    public void giveUp(String why) {
        hazard = givenUp || why.isEmpty() ? hazard : why;
        origins.forEach(Origin::close);
        origins.clear();
        givenUp = true;
    }

    @Override
    public String hazard() {
        return givenUp ? hazard : "";
    }
}
