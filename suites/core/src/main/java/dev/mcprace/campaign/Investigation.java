package dev.mcprace.campaign;

import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.run.Patience.Level;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Orders;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.shrink.Shrinker;
import dev.mcprace.world.Deadline;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Takes one suspicion through its serial control, shrinking and a count of how often it comes back. */
final class Investigation {
    private static final int REPETITIONS = 20;
    private static final int MOST_TRIES = 29;
    private static final int MOST_ORDERS = 24;
    private static final int LEAST_CONTROL_RUNS = 12;
    private static final int MOST_EXTENSIONS = 3;

    /** What came of it. */
    sealed interface Result {}

    record Confirmed(Finding finding) implements Result {}

    /** A serial order does the same, so the server is within its rights. */
    record Dismissed() implements Result {}

    /** Seen once and not again. */
    record Unrepeated() implements Result {}

    /** The time ran out before the control had run. */
    record OutOfTime() implements Result {}

    private final Tester tester;
    private final Counterexample first;
    private final Suspicion kind;
    private Deadline deadline;
    private final Deadline runEnds;
    private final Endurance endurance;
    private Counterexample best;
    private boolean cameBack;
    private int hits;
    private int attempts;

    /** @param seenBefore whether an earlier, unrepeated sighting counts as the repetition */
    Investigation(Tester tester, Counterexample first, boolean seenBefore, Deadline deadline, Deadline runEnds) {
        this.tester = tester;
        this.first = first;
        this.kind = first.suspicion();
        this.endurance = new Endurance(first.scenario());
        this.best = first;
        this.cameBack = seenBefore;
        this.deadline = deadline;
        this.runEnds = runEnds;
    }

    Result conclude() {
        if (kind.proof() == Proof.SERIAL_RUNS) {
            return concludeAboutState();
        }
        boolean mayBeLegal = kind.proof() == Proof.MARKER || kind.proof() == Proof.INFERRED;
        if (first.hasty() && kind.rule().severity() == Severity.ERROR && !recurs(first.scenario(), 2, Level.FULL)) {
            return new Unrepeated();
        }
        // A detector sees threads, which race whether or not our calls overlap.
        boolean detected = kind.rule().family().equals("race");
        Optional<Counterexample> alone = detected
                ? Optional.empty()
                : first.scenario().alreadySerial() ? Optional.of(first) : serialControl(first.scenario(), 2, 2);
        if (runEnds.passed() && kind.proof() != Proof.FRAMES) {
            return new OutOfTime();
        }
        if (alone.isPresent() && mayBeLegal) {
            return new Dismissed();
        }
        best = alone.orElse(best);
        shrink();
        if (mayBeLegal
                && serialControl(best.scenario(), MOST_ORDERS, LEAST_CONTROL_RUNS)
                        .isPresent()) {
            return new Dismissed();
        }
        if (mayBeLegal && runEnds.passed()) {
            return new OutOfTime();
        }
        count();
        if (shrunkOnAFluke() && recurs(first.scenario(), 3, Level.BRIEF)) {
            alone = Optional.empty();
            shrink();
            count();
        }
        if (!cameBack && (kind.proof() == Proof.INFERRED || kind.proof() == Proof.TIMING)) {
            return new Unrepeated();
        }
        boolean serial = alone.isPresent() || (!detected && best.scenario().alreadySerial());
        Counterexample shown = serial ? slowIfOnlyThat(best) : best;
        return new Confirmed(endurance
                .stalls(shown, tester, runEnds)
                .map(Investigation::slowIfOnlyThat)
                .filter(slow -> slow.suspicion().rule() == Rule.SLOW_CALL)
                .map(worn -> new Finding(worn, first, true, 1, endurance.controlRuns(), List.of()))
                .orElse(new Finding(shown, first, serial, hits, attempts, List.of())));
    }

    /** One sighting is enough to take a smaller or serial scenario, and a finding that never replays is of little use. */
    private boolean shrunkOnAFluke() {
        return kind.proof() == Proof.FRAMES
                && hits == 0
                && attempts >= REPETITIONS / 2
                && !best.scenario().equals(first.scenario());
    }

    /** Its serial runs were its control. What is left is to rule out our own shortcuts: restored files and short waits. */
    private Result concludeAboutState() {
        reduce(deadline.share(0.5));
        Scenario smallest = best.scenario();
        if (!tester.carefully(() -> recurs(smallest, MOST_TRIES, Level.BRIEF, 3))) {
            return runEnds.passed() ? new OutOfTime() : new Unrepeated();
        }
        Counterexample confirmed = best;
        hits = 0;
        attempts = 0;
        count();
        return new Confirmed(new Finding(confirmed, first, false, hits, attempts, List.of()));
    }

    /** The spec sets no deadline, so a lone tool call that takes too long is only doubtful. */
    private static Counterexample slowIfOnlyThat(Counterexample counterexample) {
        Suspicion suspicion = counterexample.suspicion();
        boolean ordinaryCalls = !counterexample.scenario().has(Need.CLIENT)
                && counterexample.scenario().connections().size() == 1
                && counterexample.scenario().calls().stream().allMatch(call -> call.id() == null);
        boolean stillPending = counterexample.evidence().exchanges(suspicion.calls()).stream()
                .anyMatch(exchange -> exchange.isToolCall() && exchange.owed());
        return ordinaryCalls && stillPending && (suspicion.rule() == Rule.LOST_REPLY || suspicion.rule() == Rule.HANG)
                ? new Counterexample(suspicion.as(Rule.SLOW_CALL), counterexample.evidence())
                : counterexample;
    }

    /** The same fault with no two calls overlapping, if some order shows it. */
    Optional<Counterexample> serialControl(Scenario scenario, int mostOrders, int leastRuns) {
        List<List<Call>> orders = Orders.of(scenario, mostOrders);
        Deadline enough = deadline.share(0.5);
        Set<String> suspects = Set.copyOf(best.suspicion().calls());
        for (int run = 0; !runEnds.passed() && (run < orders.size() || (run < leastRuns && !enough.passed())); run++) {
            Optional<Trial> control = tester.again(scenario.serial(orders.get(run % orders.size())), Level.BRIEF);
            Optional<Counterexample> alone = control.flatMap(trial -> Controls.showsAlone(kind, suspects, trial));
            // A server that loses replies even one call at a time would make each further order cost a deadline.
            if (alone.isPresent()
                    || (run > 0 && control.filter(trial -> !trial.complete()).isPresent())) {
                return alone;
            }
        }
        return Optional.empty();
    }

    private void shrink() {
        Counterexample unshrunk = best;
        boolean cameBackBefore = cameBack;
        reduceWhileItPays();
        if (kind.proof() == Proof.TIMING && !best.equals(unshrunk)) {
            // A hurried wait proves nothing by itself.
            cameBack = cameBackBefore;
            if (!recurs(best.scenario(), MOST_TRIES, Level.BRIEF)) {
                best = unshrunk;
            }
            hits = 0;
            attempts = 0;
        }
    }

    /** Each hit of a crash costs a restart, so a proved error that was still getting smaller is given its time again. */
    private void reduceWhileItPays() {
        long allowance = deadline.millisLeft();
        boolean proved = kind.proof() == Proof.FRAMES && kind.rule().severity() == Severity.ERROR;
        for (int extensions = proved ? MOST_EXTENSIONS : 0; ; extensions--) {
            int before = best.scenario().calls().size();
            Deadline shrinking = deadline.share(0.6);
            reduce(shrinking);
            int after = best.scenario().calls().size();
            if (extensions == 0 || !shrinking.passed() || after == before || after <= 2) {
                return;
            }
            deadline = runEnds.clock().in(allowance).earlier(runEnds.share(0.5));
            hits = 0;
            attempts = 0;
        }
    }

    private void reduce(Deadline shrinking) {
        // Going straight to the suspects usually works, and spares measuring the whole scenario.
        Scenario focused =
                Shrinker.focusWithCauses(best.scenario(), best.suspicion().calls());
        if (focused.calls().isEmpty() || focused.equals(best.scenario()) || !recurs(focused, 3, Level.HURRIED)) {
            for (attempts = 0;
                    attempts < MOST_TRIES && hits < 2 && (attempts == 0 || !shrinking.passed());
                    attempts++) {
                hits += recurs(best.scenario(), 1, Level.HURRIED) ? 1 : 0;
            }
            if (hits == 0) {
                return;
            }
        }
        // Enough tries for 95% confidence at half the rate seen, since smaller scenarios hit less often.
        double rate = attempts == 0 ? 0.5 : 0.5 * hits / attempts;
        int tries = (int) Math.min(MOST_TRIES, Math.ceil(Math.log(0.05) / Math.log(1 - rate)));
        // Without overlap the control has answered already, unless it is the control that is being shrunk.
        boolean serial = best.scenario().alreadySerial() || kind.rule() == Rule.STALE_READ;
        Shrinker.shrink(
                best.scenario(),
                best.suspicion().calls(),
                candidate -> candidate.alreadySerial()
                        ? serial && recurs(candidate, 1, Level.HURRIED)
                        : recurs(candidate, tries, Level.HURRIED),
                shrinking);
    }

    private void count() {
        int earlierHits = Math.max(hits, cameBack ? 1 : 0);
        int earlierAttempts = Math.max(attempts, earlierHits);
        Scenario scenario = best.scenario();
        Deadline counting = deadline.earlier(runEnds.clock().in(kind.rule().severity() == Severity.ERROR ? 2000 : 700));
        int least = kind.proof() == Proof.TIMING ? (cameBack ? 0 : 1) : kind.proof() == Proof.SERIAL_RUNS ? 1 : 3;
        hits = 0;
        for (attempts = 0;
                attempts < REPETITIONS
                        && !runEnds.passed()
                        && (attempts < least || !counting.passed() || (!cameBack && !deadline.passed()));
                attempts++) {
            hits += recurs(scenario, 1, Level.BRIEF) ? 1 : 0;
        }
        if (attempts == 0 || (hits == 0 && kind.proof() == Proof.SERIAL_RUNS)) {
            earlierAttempts += attempts;
            hits = earlierHits;
            attempts = earlierAttempts;
        }
    }

    private boolean recurs(Scenario scenario, int tries, Level level) {
        return recurs(scenario, tries, level, 1);
    }

    /** Past the deadline, only the least number of tries is made. */
    private boolean recurs(Scenario scenario, int tries, Level patient, int least) {
        for (int i = 0; i < tries && !runEnds.passed() && (i < least || !deadline.passed()); i++) {
            Optional<Counterexample> seen = tester.seenAgain(kind, scenario, patient);
            endurance.ran(scenario, seen.isPresent());
            if (seen.isPresent()) {
                best = seen.get();
                cameBack = true;
                return true;
            }
        }
        return false;
    }
}
