package dev.mcprace.campaign;

import dev.mcprace.run.Patience;
import dev.mcprace.run.Runner;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.Endpoint;

/** What the search of a server and that of a client both keep and do. */
final class Search {
    final Stats stats = new Stats();
    final Coverage coverage = new Coverage();
    final Tester tester;
    final Budget budget;
    final Findings casebook;

    private final Settings settings;
    private final Progress progress;
    private final Runner runner;
    private boolean stopped;

    Search(Settings settings, Progress progress, Runner runner) {
        this.settings = settings;
        this.progress = progress;
        this.runner = runner;
        this.tester = new Tester(runner, stats, settings.policy());
        this.budget = new Budget(runner.world().clock(), settings.time());
        this.casebook = new Findings(tester, budget, progress, settings.grading());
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

    void suspected(Counterexample counterexample) {
        progress.suspected(counterexample);
    }

    /** Runs the turn's next scenario, and follows up what it shows. */
    Trial take(Schedule.Turn turn, Scenario scenario, Patience.Level patience) {
        long began = runner.world().clock().nanos();
        Trial trial = tester.examine(scenario, patience);
        long took = runner.world().clock().nanos() - began;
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

    CampaignResult result(Endpoint first, long beganNanos, boolean interrupted) {
        return coverage.result(
                settings,
                first.catalog().serverName(),
                runner.transport(),
                stats,
                casebook,
                runner.world().clock().millisSince(beganNanos),
                interrupted);
    }
}
