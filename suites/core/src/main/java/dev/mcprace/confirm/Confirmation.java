package dev.mcprace.confirm;

import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.history.Event;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one suspicion to a verdict. It is reproduced, shrunk, set against its serial controls and counted. Whatever was
 * taken on a quick look has to stand at the end, or the larger scenario before it takes its place.
 */
public final class Confirmation {
    private static final int REPETITIONS = 20;
    private static final int MOST_TRIES = 29;
    private static final int QUICK_TRIES = 3;
    private static final int LEAST_CONTROL_RUNS = 12;
    private static final long LINGERING_MILLIS = 300;
    private static final long IDLE_MILLIS = 2100;

    public sealed interface Result {}

    public record Confirmed(Finding finding) implements Result {}

    /** The same happens with no overlap, so the server is within its rights. */
    public record Dismissed() implements Result {}

    /** Seen once and not again. */
    public record Unrepeated() implements Result {}

    /** The time ran out before the control had run. */
    public record OutOfTime() implements Result {}

    /**
     * How a suspicion came about.
     *
     * @param patience with which it was seen
     * @param seenBefore whether an earlier one of its kind went unrepeated, of which this is then the repetition
     * @param previous the scenario before its own, which may be what really caused it
     */
    public record Circumstances(Patience patience, boolean seenBefore, Optional<Scenario> previous) {}

    private final Tester tester;
    private final Controls controls;
    private final Counterexample first;
    private final Circumstances circumstances;
    private final Suspicion kind;
    private final Strategy strategy;
    private final Deadline runEnds;
    private final long allowanceMillis;
    private Deadline deadline;
    private Run.Age youngest = new Run.Age(Integer.MAX_VALUE, Integer.MAX_VALUE);
    private @Nullable Counterexample graver;
    private int hits;
    private int attempts;

    public Confirmation(
            Tester tester, Counterexample first, Circumstances circumstances, Deadline deadline, Deadline runEnds) {
        this.tester = tester;
        this.controls = new Controls(tester, runEnds);
        this.first = first;
        this.circumstances = circumstances;
        this.kind = first.suspicion();
        this.strategy = Strategy.of(kind);
        this.deadline = deadline;
        this.allowanceMillis = deadline.millisLeft();
        this.runEnds = runEnds;
    }

    /** For a further set of tools of a finding that has been confirmed. */
    public static boolean survivesControl(Tester tester, Counterexample seen, Deadline runEnds) {
        return Strategy.of(seen.suspicion()).control() != Strategy.Control.LEGAL
                || new Controls(tester, runEnds).briefly(seen).isEmpty();
    }

    /** An error that a repetition of this warning showed, since a race does not always end in the same way. */
    public Optional<Counterexample> graver() {
        return Optional.ofNullable(graver);
    }

    public Result conclude() {
        Optional<Counterexample> alone =
                strategy.control() == Strategy.Control.NONE ? Optional.empty() : controls.briefly(first);
        if (alone.isPresent() && strategy.control() == Strategy.Control.LEGAL) {
            return dismissed(alone.get());
        }
        Optional<Counterexample> pinned = Holds.pin(tester, first, deadline.share(0.6));
        boolean forced = pinned.isPresent()
                || first.scenario().hold().isPresent()
                || first.scenario().oracle() == Oracle.CRASH;
        Optional<Counterexample> reproduced = pinned.or(() -> reproduce(alone));
        List<Counterexample> smallestFirst = reproduced.stream()
                .flatMap(seen -> Stream.of(
                        Holds.widened(
                                tester, shrink(seen, forced), runEnds.share(0.5).within(allowanceMillis)),
                        seen))
                .distinct()
                .toList();
        for (Counterexample candidate : smallestFirst) {
            Optional<Result> result = test(candidate);
            if (result.isPresent()) {
                return result.get();
            }
        }
        if (kind.proof() != Proof.FRAMES && runEnds.passed()) {
            return new OutOfTime();
        }
        boolean twice = kind.proof() == Proof.TIMING
                && patientEnough()
                && (circumstances.seenBefore() || reproduced.isPresent());
        if (strategy.mustRecur() && !twice) {
            return new Unrepeated();
        }
        Counterexample once = alone.orElse(first);
        Optional<Counterexample> worn = alone.isEmpty() ? control(first) : Optional.empty();
        return worn.isPresent() && strategy.control() == Strategy.Control.LEGAL
                ? dismissed(worn.get())
                : confirmed(worn.orElse(once));
    }

    /** The suspects alone usually do, which spares measuring the whole scenario. */
    private Optional<Counterexample> reproduce(Optional<Counterexample> alone) {
        List<Scenario> whole = Stream.of(Stream.of(first.scenario()), aftermath(), atOtherAges())
                .flatMap(some -> some)
                .toList();
        List<Scenario> quick = Stream.concat(alone.stream(), Stream.of(first))
                .flatMap(seen -> Stream.of(
                        Slices.withCauses(seen.scenario(), seen.suspicion().calls()), seen.scenario()))
                .filter(scenario -> !scenario.calls().isEmpty()
                        && !whole.contains(scenario)
                        && (alone.isPresent() || mayShrinkTo(scenario, first)))
                .distinct()
                .toList();
        for (Scenario scenario : quick) {
            Optional<Counterexample> seen = recurs(scenario, QUICK_TRIES, 1, Patience.HURRIED, false);
            if (seen.isPresent()) {
                return seen;
            }
        }
        Optional<Counterexample> seen = Optional.empty();
        for (int i = 0;
                i < MOST_TRIES * whole.size()
                        && seen.isEmpty()
                        && (i < QUICK_TRIES * whole.size() || !deadline.passed());
                i++) {
            seen = recurs(whole.get(i % whole.size()), 1, 1, Patience.HURRIED, false);
        }
        return seen;
    }

    /** Nobody waits for a cancelled or dropped call, so the harm that it does may come late, or fall into the next scenario. */
    private Stream<Scenario> aftermath() {
        return Stream.concat(circumstances.previous().stream(), Stream.of(first.scenario()))
                .filter(scenario -> kind.rule() == Rule.EXIT && scenario.disturbs())
                .map(scenario -> scenario.around(List.of(), List.of(new Step.Pause(LINGERING_MILLIS))));
    }

    /** What stays broken happens once in a process's life, when something has yet to be set up or has just expired. */
    private Stream<Scenario> atOtherAges() {
        Scenario scenario = first.scenario();
        return kind.rule() != Rule.STAYS_BROKEN
                ? Stream.empty()
                : Stream.of(
                        scenario.settingUp(List.of()).starting(start -> start.cold(true)),
                        scenario.around(List.of(new Step.Pause(IDLE_MILLIS)), List.of()));
    }

    /** Without overlap the control has answered already, unless it is the control that is being shrunk. */
    private boolean mayShrinkTo(Scenario candidate, Counterexample from) {
        return Strategy.shrinks(kind)
                && (!candidate.alreadySerial()
                        || from.scenario().alreadySerial()
                        || candidate.oracle() == Oracle.READ_AFTER_WRITE);
    }

    /** @param forced whether a hold or a kill brings it about, and not luck */
    private Counterexample shrink(Counterexample seen, boolean forced) {
        // Enough tries for 95% confidence at half the rate seen, since smaller scenarios hit less often.
        double rate = forced ? 0.9 : 0.5 * hits / (attempts + 1.0);
        int tries = (int) Math.min(MOST_TRIES, Math.ceil(Math.log(0.05) / Math.log(1 - rate)));
        Deadline last = runEnds.share(0.5).within(allowanceMillis * (kind.severity() == Severity.ERROR ? 3 : 1));
        Deadline[] shrinking = {deadline.share(0.6)};
        Counterexample[] best = {seen};
        Predicate<Scenario> fails = candidate -> {
            Optional<Counterexample> smaller = mayShrinkTo(candidate, seen)
                    ? recurs(candidate, candidate.alreadySerial() ? 1 : tries, 1, Patience.HURRIED, false)
                    : Optional.empty();
            // Each hit may cost a restart, so there is more time for as long as it pays.
            smaller.ifPresent(found -> {
                best[0] = found;
                shrinking[0] = last.within(allowanceMillis / 2);
                deadline = last.within(allowanceMillis * 3 / 4);
            });
            return smaller.isPresent();
        };
        BooleanSupplier timeIsUp = () -> shrinking[0].passed();
        Shrinker.shrink(seen.scenario(), seen.suspicion().calls(), fails, timeIsUp);
        Scenario toolless = Shrinker.withoutTools(best[0].scenario());
        if (Counterexample.mayNeedNoTool(kind, toolless)
                && !toolless.calls().equals(best[0].scenario().calls())
                && !runEnds.passed()) {
            recurs(toolless, Math.min(tries, QUICK_TRIES), 1, Patience.HURRIED, false)
                    .ifPresent(found -> best[0] = found);
        }
        Shrinker.shrinkValues(best[0].scenario(), fails, timeIsUp);
        return best[0];
    }

    /** Empty if it does not show again, without haste. */
    private Optional<Result> test(Counterexample candidate) {
        hits = 0;
        attempts = 0;
        Optional<Counterexample> shown = recurs(
                candidate.scenario(),
                MOST_TRIES,
                QUICK_TRIES,
                patientEnough() ? Patience.BRIEF : Patience.FULL,
                strategy.careful());
        if (shown.isEmpty()) {
            return Optional.empty();
        }
        Deadline counting = deadline.within(kind.severity() == Severity.ERROR ? 2000 : 700);
        int least = kind.proof() == Proof.TIMING || kind.proof() == Proof.SERIAL_RUNS ? 1 : QUICK_TRIES;
        while (attempts < REPETITIONS && !runEnds.passed() && (attempts < least || !counting.passed())) {
            recurs(candidate.scenario(), 1, 1, kind.proof() == Proof.TIMING ? Patience.BRIEF : Patience.HURRIED, false);
        }
        Optional<Counterexample> alone = control(shown.get());
        if (strategy.control() == Strategy.Control.LEGAL && (alone.isPresent() || runEnds.passed())) {
            return Optional.of(alone.map(this::dismissed).orElse(new OutOfTime()));
        }
        return Optional.of(confirmed(alone.orElse(shown.get())));
    }

    /** Silence, and failures that last, are errors only after the whole of --timeout. The search waits that long for silence alone. */
    private boolean patientEnough() {
        boolean waited = kind.proof() == Proof.TIMING
                && first.evidence().history().all(Event.Overdue.class).findAny().isPresent();
        return kind.rule() != Rule.STAYS_BROKEN
                && (circumstances.patience() == Patience.FULL || kind.severity() == Severity.WARNING || !waited);
    }

    /** With so many runs that a fault which needs no overlap would have shown, at the rate seen, 999 times in 1,000. */
    private Optional<Counterexample> control(Counterexample seen) {
        Run.Age age = youngest.calls() == Integer.MAX_VALUE ? Run.Age.NEW : youngest;
        if (strategy.control() == Strategy.Control.LEGAL) {
            double rate = Math.max(1, hits) / (attempts + 2.0);
            return controls.thoroughly(
                    seen, (int) Math.max(LEAST_CONTROL_RUNS, Math.min(100, Math.log(0.001) / Math.log(1 - rate))), age);
        }
        boolean silence = kind.rule() == Rule.LOST_REPLY || kind.rule() == Rule.HANG;
        return silence && !seen.scenario().alreadySerial() && !seen.scenario().testsClient()
                ? controls.thoroughly(seen, 0, age)
                : Optional.empty();
    }

    /** Past the deadline, only the least number of tries is made. */
    private Optional<Counterexample> recurs(
            Scenario scenario, int tries, int least, Patience patience, boolean careful) {
        for (int i = 0; i < tries && !runEnds.passed() && (i < least || !deadline.passed()); i++) {
            Optional<Trial> trial =
                    tester.again(Slices.withLastingSetUp(scenario, first.scenario()), patience, careful);
            Optional<Counterexample> seen = trial.flatMap(made -> made.shows(kind));
            attempts++;
            if (graver == null && kind.severity() == Severity.WARNING) {
                graver = trial.flatMap(made -> made.suspicions().stream()
                                .filter(other ->
                                        other.severity() == Severity.ERROR && other.proof() == Proof.SERIAL_RUNS)
                                .findFirst()
                                .flatMap(made::shows))
                        .orElse(null);
            }
            if (seen.isPresent()) {
                hits++;
                Run.Age age = trial.orElseThrow().age();
                youngest =
                        new Run.Age(Math.min(youngest.calls(), age.calls()), Math.min(youngest.millis(), age.millis()));
                return seen;
            }
        }
        return Optional.empty();
    }

    private Result dismissed(Counterexample alone) {
        if (alone.scenario().alreadySerial()) {
            tester.seenAlone(alone.evidence());
        }
        return new Dismissed();
    }

    private Result confirmed(Counterexample shown) {
        boolean serial =
                strategy.control() != Strategy.Control.NONE && shown.scenario().alreadySerial();
        return new Confirmed(
                new Finding(serial ? slowIfOnlyThat(shown) : shown, first, serial, hits, attempts, List.of()));
    }

    /** The spec sets no deadline, so a lone tool call that takes too long is only doubtful. */
    private static Counterexample slowIfOnlyThat(Counterexample shown) {
        Suspicion suspicion = shown.suspicion();
        Scenario scenario = shown.scenario();
        boolean ordinaryCalls =
                !scenario.testsClient() && scenario.calls().stream().allMatch(call -> call.id() == null);
        boolean stillPending = shown.evidence().exchanges(suspicion.calls()).stream()
                .anyMatch(exchange -> exchange.isToolCall() && exchange.owed());
        return ordinaryCalls && stillPending && (suspicion.rule() == Rule.LOST_REPLY || suspicion.rule() == Rule.HANG)
                ? new Counterexample(suspicion.as(Rule.SLOW_CALL), shown.evidence())
                : shown;
    }
}
