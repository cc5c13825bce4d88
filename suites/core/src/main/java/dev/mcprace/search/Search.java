package dev.mcprace.search;

import dev.mcprace.run.Patience;
import dev.mcprace.run.Runner;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.Lane;

/** What the search of a server and that of a client both keep and do. */
final class Search {
    final Stats stats = new Stats();
    final Coverage coverage = new Coverage();
    final Examiner examiner;
    final Budget budget;
    final Casebook casebook;

    private final Settings settings;
    private final Progress progress;
    private final Runner stage;
    private boolean stopped;

    Search(Settings settings, Progress progress, Runner stage) {
        this.settings = settings;
        this.progress = progress;
        this.stage = stage;
        this.examiner = new Examiner(stage, stats, settings.policy());
        this.budget = new Budget(settings.time());
        this.casebook = new Casebook(examiner, budget, progress, settings.grading());
    }

    /** Whether it has found all that it is wanted for. */
    boolean stopped() {
        return stopped;
    }

    boolean over() {
        return stopped || budget.runEnds().passed();
    }

    /** Whether less than this share of the time has gone, and there is reason to go on. */
    boolean goesOn(double until) {
        return !over() && budget.spent() < until;
    }

    void status(String doing) {
        progress.status(doing, stats, casebook.findings().size());
    }

    void suspected(Sighting sighting) {
        progress.suspected(sighting);
    }

    /** Runs the turn's next scenario, and follows up what it shows. */
    Trial take(Schedule.Turn turn, Scenario scenario, Patience.Level patience) {
        long began = System.nanoTime();
        Trial trial = examiner.examine(scenario, patience);
        long took = System.nanoTime() - began;
        coverage.ran(trial);
        turn.charge(took, consider(trial));
        return trial;
    }

    /** Whether the trial showed something that is a finding by now. */
    boolean consider(Trial trial) {
        boolean known = casebook.consider(trial);
        stopped |= casebook.satisfies(settings);
        return known;
    }

    Outcome outcome(Lane first, long beganNanos, boolean interrupted) {
        return coverage.outcome(
                settings, first.catalog().serverName(), stage.transport(), stats, casebook, beganNanos, interrupted);
    }
}
