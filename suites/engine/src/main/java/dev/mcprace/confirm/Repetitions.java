package dev.mcprace.confirm;

import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Run;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.world.Deadline;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Runs scenarios again to see one kind of suspicion recur, and counts how often it does. */
final class Repetitions {
    private final Tester tester;
    private final Counterexample first;
    private final Deadline runEnds;
    private final Map<Scenario, Integer> missed = new HashMap<>();
    private int scenariosShown;
    private int triesOfThose;
    private int hits;
    private int attempts;
    private Run.Age youngest = Run.Age.NEW;
    private boolean everShown;
    private boolean slow;

    Repetitions(Tester tester, Counterexample first, Deadline runEnds) {
        this.tester = tester;
        this.first = first;
        this.runEnds = runEnds;
    }

    /** Tries at least once and at most this often, until it shows or the deadline has passed. */
    Optional<Counterexample> untilShown(
            Scenario scenario, int tries, Deadline deadline, WaitLimit patience, boolean careful) {
        for (int i = 0; i < tries && !runEnds.passed() && !slow && (i == 0 || !deadline.passed()); i++) {
            Optional<Trial> trial = tester.again(
                    Slices.withLastingSetUp(scenario, first.scenario()),
                    new Mode(patience, careful, true, first.suspicion().rule() == Rule.STAYS_BROKEN));
            attempts++;
            trial.ifPresent(this::note);
            Optional<Counterexample> seen = trial.flatMap(made -> made.shows(first.suspicion()));
            if (seen.isPresent()) {
                hits++;
                scenariosShown++;
                triesOfThose += 1 + Objects.requireNonNullElse(missed.remove(scenario), 0);
                Run.Age age = trial.orElseThrow().age();
                youngest = !everShown
                        ? age
                        : new Run.Age(
                                Math.min(youngest.calls(), age.calls()),
                                Math.min(youngest.millis(), age.millis()),
                                age.earlier());
                everShown = true;
                return seen;
            }
            missed.merge(scenario, 1, Integer::sum);
        }
        return Optional.empty();
    }

    Optional<Counterexample> hurried(Scenario scenario, int tries, Deadline deadline) {
        return untilShown(scenario, tries, deadline, WaitLimit.HURRIED, false);
    }

    private void note(Trial trial) {

        slow |= first.suspicion().proof() == Proof.TIMING
                && trial.complete()
                && trial.suspicions().isEmpty()
                && first.overdue()
                        .filter(overdue -> trial.evidence().ledger().exchanges().stream()
                                .anyMatch(call -> call.reply().isPresent() && call.millis() >= overdue.quietMillis()))
                        .isPresent();
    }

    void startCounting() {
        hits = 0;
        attempts = 0;
    }

    /** A cautious hit rate of the scenarios that have shown it. One that never has may not be able to, so it does not count. */
    double rateWhereShown() {
        return Math.max(1, scenariosShown) / (Math.max(1, triesOfThose) + 1.0);
    }

    int hits() {
        return hits;
    }

    int attempts() {
        return attempts;
    }

    /** The least that a process had been through when it showed. */
    Run.Age youngest() {
        return youngest;
    }

    /** Whether a reply came after as long a wait as the one that was taken for a hang. */
    boolean onlySlow() {
        return slow;
    }
}
