package dev.mcprace.confirm;

import static java.util.Objects.requireNonNull;

import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Runs the candidates of the {@link Shrinker}, each as often as the hit rate asks, for as long as that pays. */
record Shrinking(Repetitions repetitions, long allowanceMillis, Deadline runEnds) {
    /** A race is not shrunk to calls that do not overlap, since those are its control. */
    static boolean mayShrinkTo(Scenario candidate, Counterexample from) {
        return Strategy.shrinks(from.suspicion())
                && (!candidate.alreadySerial()
                        || from.scenario().alreadySerial()
                        || candidate.oracle() == Oracle.READ_AFTER_WRITE);
    }

    Counterexample shrink(Counterexample seen) {
        Suspicion kind = seen.suspicion();
        boolean killed = seen.scenario().oracle() == Oracle.CRASH;
        // Enough tries for 95% confidence at half the rate seen, since smaller scenarios hit less often.
        IntSupplier tries = () -> (int) Math.min(
                Confirmation.MOST_TRIES,
                Math.ceil(Math.log(0.05) / Math.log(1 - (killed ? 0.9 : repetitions.rateWhereShown() / 2))));
        Deadline last = runEnds.share(0.4).within(allowanceMillis * (kind.severity() == Severity.ERROR ? 3 : 1));
        AtomicReference<Deadline> deadline = new AtomicReference<>(last.within(allowanceMillis * 3 / 5));
        AtomicReference<Counterexample> best = new AtomicReference<>(seen);
        Predicate<Scenario> fails = candidate -> {
            Optional<Counterexample> smaller = mayShrinkTo(candidate, seen)
                    ? repetitions.hurried(
                            candidate,
                            candidate.alreadySerial() || candidate.hold().isPresent() ? 1 : tries.getAsInt(),
                            requireNonNull(deadline.get()))
                    : Optional.empty();
            // Each hit may cost a restart, so there is more time for as long as it pays.
            smaller.ifPresent(found -> {
                best.set(found);
                deadline.set(last.within(allowanceMillis / 2));
            });
            return smaller.isPresent();
        };
        BooleanSupplier timeIsUp = () -> requireNonNull(deadline.get()).passed();
        Supplier<Scenario> smallest = () -> requireNonNull(best.get()).scenario();
        Shrinker.shrink(seen.scenario(), seen.suspicion().calls(), fails, timeIsUp);
        Scenario toolless = Shrinker.withoutTools(smallest.get());
        if (Counterexample.mayNeedNoTool(kind, toolless)
                && !toolless.calls().equals(smallest.get().calls())) {
            repetitions
                    .hurried(toolless, Math.min(tries.getAsInt(), Confirmation.QUICK_TRIES), last)
                    .ifPresent(best::set);
        }
        Shrinker.shrinkValues(smallest.get(), fails, timeIsUp);
        return requireNonNull(best.get());
    }
}
