package dev.mcprace.confirm;

import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.history.Event;
import dev.mcprace.run.Run;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.ProcessHistory;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Takes one suspicion to its end: a finding, refuted by a control, or open. It is reproduced, first on the process as it
 * is and then from the state in which it was seen. It is then shrunk, tested without haste, and set against its controls.
 * Whatever was taken on a quick look has to stand that test, or the larger scenario before it takes its place.
 */
public final class Confirmation {
    private static final int REPETITIONS = 20;

    /** Enough for 95% confidence at a hit rate of 10%. */
    static final int MOST_TRIES = 29;

    static final int QUICK_TRIES = 3;
    private static final int FEW_CALLS = 3;
    private static final int LEAST_CONTROL_RUNS = 12;
    private static final long COUNTING_MILLIS = 2000;

    public sealed interface Result {}

    public record Confirmed(Finding finding) implements Result {}

    /** A control shows the same or explains it, so the server is within its rights. */
    public record Refuted() implements Result {}

    /** A hold has shown it again, at the place of a finding that is known. */
    public record Known(Counterexample pinned) implements Result {}

    /** It is a rare end of a race that a hold has shown in another way, which is a finding already, so nothing is left to note. */
    public record Subsumed() implements Result {}

    /** None of those. */
    public record Open(boolean outOfTime) implements Result {}

    /**
     * A suspicion, with what is known of how it came about.
     *
     * @param earlier what its process had been through
     * @param again whether an earlier one of its kind is still open
     * @param wouldFail whether it would fail the run as a finding
     * @param runFails whether the run fails already, so that the hunt for a rare fault would only take time from other tools
     * @param waited how long its scenario waits for a reply
     * @param known tells whether a forced schedule has the cause of an earlier finding
     * @param subsumes takes another error of the same calls to its end, and tells whether that has the cause of this one
     */
    public record Sighting(
            Counterexample seen,
            ProcessHistory earlier,
            boolean again,
            boolean wouldFail,
            boolean runFails,
            WaitLimit waited,
            Predicate<Counterexample> known,
            Predicate<Counterexample> subsumes) {}

    private final Tester tester;
    private final Controls controls;
    private final Repetitions repetitions;
    private final Sighting sighting;
    private final Counterexample first;
    private final Suspicion kind;
    private final Strategy strategy;
    private final Deadline runEnds;
    private final long allowanceMillis;

    /** It showed again while resets were cheap, and then not after a cold start, so a reset may be its cause. */
    private boolean missedCold;

    /** Each of reproducing, shrinking and testing may take the allowance. */
    public Confirmation(Tester tester, Sighting sighting, long allowanceMillis, Deadline runEnds) {
        this.tester = tester;
        this.controls = new Controls(tester, runEnds);
        this.sighting = sighting;
        this.first = sighting.seen;
        this.repetitions = new Repetitions(tester, first, runEnds);
        this.kind = first.suspicion();
        this.strategy = Strategy.of(kind);
        this.allowanceMillis = allowanceMillis;
        this.runEnds = runEnds;
    }

    /** Whether its calls, made one at a time, fail to show the same. */
    public static boolean survivesControl(Tester tester, Counterexample seen, Deadline runEnds) {
        Optional<Counterexample> alone = Strategy.of(seen.suspicion()).control() == Strategy.Control.LEGAL
                ? new Controls(tester, runEnds).briefly(seen)
                : Optional.empty();
        alone.ifPresent(tester::seenAlone);
        return alone.filter(control -> Controls.explains(seen, control)).isEmpty();
    }

    /** Whether it shows a second time, and not one call at a time. */
    public static boolean recurs(Tester tester, Counterexample seen, Deadline runEnds) {
        return tester.again(seen.scenario(), WaitLimit.BRIEF, false)
                        .flatMap(trial -> trial.shows(seen.suspicion()))
                        .isPresent()
                && survivesControl(tester, seen, runEnds);
    }

    /** Whether the cheapest of its controls explains it. */
    public static boolean refutedAtOnce(Tester tester, Counterexample seen, Deadline runEnds) {
        return !survivesControl(tester, seen, runEnds)
                || (seen.suspicion().proof() == Proof.SERIAL_RUNS && tester.explainsOnSecondLook(seen));
    }

    public Result conclude() {
        // One call that needs no tool is its own control. Of several that got no reply, each may stand for all.
        return Optional.of(first)
                .filter(seen -> (kind.calls().size() == 1 || kind.proof() == Proof.TIMING) && !hangsUp(seen))
                .flatMap(seen ->
                        warningOfNoTool(seen, kind.calls().stream().limit(1).toList()))
                .orElseGet(this::againstControls);
    }

    private Result againstControls() {
        Optional<Counterexample> alone =
                strategy.control() == Strategy.Control.NONE ? Optional.empty() : controls.briefly(first);
        if (alone.isPresent() && strategy.control() == Strategy.Control.LEGAL) {
            return refuted(alone.get());
        }
        return warningOfNoTool(
                        alone.orElse(first), alone.orElse(first).suspicion().calls())
                .orElseGet(() -> reproduceAndTest(alone));
    }

    /** Most warnings are the SDK's. One run with no tool shows that, and then nothing is left to shrink. */
    private Optional<Result> warningOfNoTool(Counterexample seen, List<String> suspects) {
        // Each smaller try of a hang-up would cost a start.
        boolean hangsUp = hangsUp(seen);
        Scenario small =
                Shrinker.withoutTools(hangsUp ? seen.scenario() : Slices.withCauses(seen.scenario(), suspects));
        if (kind.severity() != Severity.WARNING
                || strategy.control() == Strategy.Control.LEGAL
                || small.calls().isEmpty()
                || (small.calls().size() > FEW_CALLS && !hangsUp)
                || !Counterexample.mayNeedNoTool(kind, small)) {
            return Optional.empty();
        }
        return tester.runner()
                .cold(() -> repetitions.untilShown(small, hangsUp ? QUICK_TRIES : 1, runEnds, WaitLimit.BRIEF, false))
                .map(this::confirmed);
    }

    private static boolean hangsUp(Counterexample seen) {
        return seen.scenario().overlap().stream()
                .anyMatch(step -> step instanceof Step.Act act && act.action().hangsUp());
    }

    private Result reproduceAndTest(Optional<Counterexample> alone) {
        StateControls variations = new StateControls(tester);
        if (variations.sharedASave(first) || variations.countedWorkDoneOnce(first)) {
            return new Refuted();
        }
        Optional<Counterexample> pinned = Holds.pin(tester, first, allowance().share(0.6));
        if (pinned.filter(sighting.known).isPresent()) {
            return new Known(pinned.get());
        }
        // What a hold makes certain goes first, or the hunt for a rare end of the same race could use up the time.
        boolean subsumed = pinned.isEmpty()
                && Causes.apply(first)
                && (first.scenario().hold().isEmpty()
                        || first.scenario().burst().size() > 2)
                && tester.takeForcedError(first.tools())
                        .filter(sighting.subsumes)
                        .isPresent();
        Optional<Counterexample> quick = pinned.or(() -> reproduceSuspects(alone));
        if (subsumed) {
            return quick.or(() -> repetitions.hurried(first.scenario(), QUICK_TRIES, allowance()))
                    .flatMap(this::test)
                    .orElseGet(Subsumed::new);
        }
        // Each further try of a lasting failure waits for seconds, so the control that most often explains it goes
        // first.
        Optional<Counterexample> onOldProcess = quick.isEmpty() && kind.rule() == Rule.STAYS_BROKEN
                ? controls.afterHistory(first, sighting.earlier)
                : Optional.empty();
        if (onOldProcess.isPresent()) {
            return refuted(onOldProcess.get());
        }
        Reenactments again = new Reenactments(first, sighting.earlier);
        List<Scenario> ownState = again.fromItsOwnState(tester.runner().spec().launched());
        // What has piled up may hide a write, so a new process takes turns with this one.
        List<Scenario> likeliest = Stream.concat(
                        again.asItWas().stream(),
                        ownState.stream()
                                .limit(
                                        kind.proof() == Proof.SERIAL_RUNS
                                                        && !first.scenario()
                                                                .start()
                                                                .pristine()
                                                ? 1
                                                : 0))
                .toList();
        return quick.or(() -> reproduceLate(again))
                .or(() -> reproduce(likeliest))
                .flatMap(this::settle)
                .or(this::explained)
                .or(() -> ownState.stream()
                        .filter(scenario -> !sighting.runFails || kind.proof() != Proof.SERIAL_RUNS)
                        .flatMap(scenario -> reproduce(List.of(scenario)).flatMap(this::settle).stream())
                        .findFirst())
                .orElseGet(() -> unrepeated(alone));
    }

    private Deadline allowance() {
        return runEnds.share(0.4).within(allowanceMillis);
    }

    /** For tries that only hope to see it again. */
    private Deadline huntingTime() {
        return sighting.runFails ? allowance().share(0.4) : allowance();
    }

    private Optional<Result> settle(Counterexample reproduced) {
        Counterexample small =
                tester.skimming(() -> new Shrinking(repetitions, allowanceMillis, runEnds).shrink(reproduced));
        if (kind.proof() == Proof.FRAMES && kind.severity() == Severity.WARNING && !strategy.mustRecur()) {
            return Optional.of(confirmed(small));
        }
        // What a wide batch showed may be held only now that it is small.
        Counterexample held = small.scenario().hold().isPresent()
                        || small.scenario().burst().size()
                                == first.scenario().burst().size()
                ? small
                : Holds.pin(tester, small, allowance()).orElse(small);
        return Stream.of(Holds.widened(tester, held, allowance()), small, reproduced)
                .distinct()
                .flatMap(candidate -> test(candidate).stream())
                .findFirst();
    }

    private Optional<Result> explained() {
        return Optional.<Result>of(new Refuted()).filter(refuted -> repetitions.onlySlow() || isNoise(first));
    }

    /** Whether careful serial runs explain what hurried ones did not. */
    private boolean isNoise(Counterexample seen) {
        return kind.proof() == Proof.SERIAL_RUNS && !runEnds.passed() && tester.explainsOnSecondLook(seen);
    }

    private Result unrepeated(Optional<Counterexample> alone) {
        if (repetitions.onlySlow()) {
            return new Refuted();
        }
        // No control could make a finding of it, and a warning that stays open leaves no duty.
        if (kind.severity() == Severity.WARNING && strategy.mustRecur() && !sighting.wouldFail) {
            return new Open(runEnds.passed());
        }
        Optional<Counterexample> onOldProcess = alone.isEmpty() ? control(first, sighting.earlier) : Optional.empty();
        if (onOldProcess.isPresent() && strategy.control() == Strategy.Control.LEGAL) {
            return refuted(onOldProcess.get());
        }
        // A second silence that was waited out in full is the repetition of the first.
        boolean twice = kind.proof() == Proof.TIMING
                && sighting.again
                && first.overdue().map(Event.Overdue::patient).orElse(true);
        boolean outOfTime = kind.proof() != Proof.FRAMES && runEnds.passed();
        return outOfTime || missedCold || uncontrolled() || (strategy.mustRecur() && !twice)
                ? new Open(outOfTime)
                : confirmed(onOldProcess.or(() -> alone).orElse(first));
    }

    /** The suspects alone usually do, which spares measuring the whole scenario. */
    private Optional<Counterexample> reproduceSuspects(Optional<Counterexample> alone) {
        Deadline deadline = allowance();
        return Stream.concat(alone.stream(), Stream.of(first))
                .flatMap(seen -> Stream.of(
                        Slices.withCauses(seen.scenario(), seen.suspicion().calls()), seen.scenario()))
                .filter(scenario -> !scenario.calls().isEmpty()
                        && !scenario.equals(first.scenario())
                        && (alone.isPresent() || Shrinking.mayShrinkTo(scenario, first)))
                .distinct()
                .toList()
                .stream()
                .flatMap(scenario -> repetitions.hurried(scenario, QUICK_TRIES, deadline).stream())
                .findFirst();
    }

    private Optional<Counterexample> reproduceLate(Reenactments again) {
        Deadline deadline = huntingTime();
        for (Scenario cause : again.lateCauses()) {
            Optional<Counterexample> seen = repetitions.hurried(cause, 1, deadline);
            if (seen.isPresent()) {
                return Optional.of(Reenactments.withMeasuredWait(seen.get()))
                        .filter(shorter -> !shorter.equals(seen.get().scenario()))
                        .flatMap(shorter -> repetitions.hurried(shorter, 1, deadline))
                        .or(() -> seen);
            }
        }
        return Optional.empty();
    }

    /** These take turns. */
    private Optional<Counterexample> reproduce(List<Scenario> scenarios) {
        Deadline deadline = huntingTime();
        Optional<Counterexample> seen = Optional.empty();
        for (int round = 0;
                round < MOST_TRIES && seen.isEmpty() && (round < QUICK_TRIES || !deadline.passed());
                round++) {
            seen = scenarios.stream()
                    .flatMap(scenario -> repetitions.hurried(scenario, 1, deadline).stream())
                    .findFirst();
        }
        return seen;
    }

    /** Empty if it does not show again, without haste and on a server that had a cold start. */
    private Optional<Result> test(Counterexample candidate) {
        repetitions.startCounting();
        Deadline deadline = huntingTime();
        // A warning is not worth two cold starts for each of its serial runs.
        boolean careful = strategy.careful()
                && (kind.severity() == Severity.ERROR
                        || sighting.wouldFail
                        || !candidate.scenario().observation().contains(new Step.Restart()));
        int moreTries = candidate.scenario().hold().isPresent() ? QUICK_TRIES : MOST_TRIES - QUICK_TRIES;
        Supplier<Optional<Counterexample>> tries = () -> repetitions
                .untilShown(candidate.scenario(), QUICK_TRIES, runEnds, patience(), careful)
                .or(() -> isNoise(candidate)
                        ? Optional.empty()
                        : repetitions.untilShown(candidate.scenario(), moreTries, deadline, patience(), careful));
        // A careful run is cold as it is, and the further serial runs that only look for noise need not be.
        Optional<Counterexample> shown = careful ? tries.get() : tester.runner().cold(tries);
        if (shown.isEmpty()) {
            missedCold |= tester.runner().resetsCheaply();
            return Optional.empty();
        }

        Deadline counting = deadline.within(kind.severity() == Severity.ERROR ? COUNTING_MILLIS : 0);
        while (repetitions.attempts() < (candidate.scenario().hold().isPresent() ? QUICK_TRIES : REPETITIONS)
                && !counting.passed()
                && !repetitions.onlySlow()) {
            repetitions.untilShown(
                    candidate.scenario(),
                    1,
                    counting,
                    kind.proof() == Proof.TIMING ? WaitLimit.BRIEF : WaitLimit.HURRIED,
                    false);
        }
        Optional<Counterexample> alone = control(shown.get(), ProcessHistory.NONE);
        if (strategy.control() == Strategy.Control.LEGAL && (alone.isPresent() || runEnds.passed())) {
            return Optional.of(alone.map(this::refuted).orElse(new Open(true)));
        }
        return Optional.of(
                uncontrolled()
                        ? new Open(false)
                        : confirmed(alone.orElseGet(() -> SoloTraces.added(tester, shown.get()))));
    }

    /**
     * Silence, and failures that last, are errors only after the whole of --timeout, and never after a shorter wait than
     * the sighting had. A server that still answers pings gets longer.
     */
    private WaitLimit patience() {
        if (kind.rule() == Rule.STAYS_BROKEN) {
            return WaitLimit.FULL;
        }
        if (kind.proof() != Proof.TIMING
                || kind.severity() == Severity.WARNING
                || first.overdue().isEmpty()) {
            return WaitLimit.BRIEF;
        }
        return (kind.rule() == Rule.LOST_REPLY || sighting.waited == WaitLimit.PROLONGED)
                        && !first.scenario().testsClient()
                ? WaitLimit.PROLONGED
                : WaitLimit.FULL;
    }

    /** With so many runs that a fault which needs no overlap would have shown, at the rate seen, 999 times in 1,000. */
    private Optional<Counterexample> control(Counterexample seen, ProcessHistory earlier) {
        long calls = earlier.scenarios().stream()
                .mapToLong(scenario -> scenario.calls().size())
                .sum();
        Run.Age age = repetitions.youngest().calls() > 0 ? repetitions.youngest() : new Run.Age(calls, 0, earlier);
        // Such a scenario holds a sample of its calls alone, so few runs are many calls.
        if (kind.proof() == Proof.SOLO_CALLS) {
            return controls.thoroughly(seen, QUICK_TRIES, age);
        }
        if (strategy.control() == Strategy.Control.LEGAL) {
            double rate = Math.max(1, repetitions.hits()) / (repetitions.attempts() + 2.0);
            return controls.thoroughly(
                    seen, (int) Math.max(LEAST_CONTROL_RUNS, Math.min(100, Math.log(0.001) / Math.log(1 - rate))), age);
        }
        boolean silence = kind.rule() == Rule.LOST_REPLY || kind.rule() == Rule.HANG;
        return silence && !seen.scenario().alreadySerial() && !seen.scenario().testsClient()
                ? controls.thoroughly(seen, 0, age)
                : Optional.empty();
    }

    /** A control that could not be run has not cleared the way for a finding. */
    private boolean uncontrolled() {
        return strategy.control() == Strategy.Control.LEGAL && !controls.anyRan();
    }

    private Result refuted(Counterexample alone) {
        // The control may have to get as old as the process that failed, as with a quota.
        Counterexample best = Controls.explains(first, alone)
                ? alone
                : control(first, sighting.earlier).orElse(alone);
        tester.seenAlone(best);
        return Controls.explains(first, best) ? new Refuted() : new Open(runEnds.passed());
    }

    private Result confirmed(Counterexample shown) {
        boolean serial =
                strategy.control() != Strategy.Control.NONE && shown.scenario().alreadySerial();
        return new Confirmed(new Finding(
                serial ? slowIfOnlyThat(shown) : shown,
                first,
                serial,
                repetitions.hits(),
                repetitions.attempts(),
                List.of()));
    }

    /** The spec sets no deadline, so a lone tool call that takes too long is only doubtful. */
    private static Counterexample slowIfOnlyThat(Counterexample shown) {
        return shown.awaitsATool() ? new Counterexample(shown.suspicion().as(Rule.SLOW_CALL), shown.evidence()) : shown;
    }
}
