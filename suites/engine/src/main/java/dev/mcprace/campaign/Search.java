package dev.mcprace.campaign;

import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Tester;
import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Action;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.SavedModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.run.Cost;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Runner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes experiments from a queue, runs them, and follows up what they show. Servers and clients are searched alike. */
final class Search {
    private static final int MOST_FAILED_OPENINGS = 5;

    /** The estimate walks every open duty, so it is not made for each experiment. */
    private static final long ESTIMATING_EVERY_MILLIS = 500;

    final Stats stats;
    final Coverage coverage = new Coverage();
    final Budget budget;
    final Findings findings;
    final List<Experiments> queues = new ArrayList<>();
    private final Settings settings;
    private final Progress progress;
    private final Runner runner;
    private final long began;
    private BiConsumer<Tester, Trial> listener = (tester, trial) -> {};
    private Deadline nextEstimate;
    private boolean stopped;

    Search(Settings settings, Progress progress, Runner runner, Stats stats, long began) {
        this.settings = settings;
        this.progress = progress;
        this.runner = runner;
        this.stats = stats;
        this.began = began;
        stats.costs().startMillis = runner.startMillis();
        this.budget = new Budget(runner.world().clock(), settings);
        this.findings = new Findings(budget, progress, settings.grading());
        this.nextEstimate = runner.world().clock().in(0);
        runner.endAt(budget.runEnds());
    }

    /** It hears of each experiment. */
    void tell(BiConsumer<Tester, Trial> other) {
        listener = other;
    }

    /** Whether it has found all that it is wanted for. */
    boolean stopped() {
        return stopped;
    }

    /** Whether there is time, and reason, to go on. */
    boolean goesOn() {
        return !stopped && !budget.searchEnds().passed();
    }

    /** From now on, what is spent goes to this kind of work. Gives the one before. */
    String turnTo(String kind) {
        return stats.costs()
                .turnTo(
                        kind,
                        runner.spent().plus(new Cost(runner.world().clock().millisSince(began) / 1000.0, 0, 0, 0, 0)));
    }

    private long estimate() {
        stats.costs().millisLeft =
                queues.stream().mapToLong(Experiments::millisLeft).sum();
        nextEstimate = runner.world().clock().in(ESTIMATING_EVERY_MILLIS);
        return stats.costs().millisLeft;
    }

    void status(String doing) {
        long left = nextEstimate.passed() ? estimate() : stats.costs().millisLeft;
        progress.status(
                (left < 1000 ? "" : "about " + left / 1000 + " s left  ") + doing,
                stats,
                findings.all().size());
    }

    /** Works the queue to this depth, or until the deadline. */
    void work(Experiments queue, Experiments.Depth depth, Deadline until) {
        int failedOpenings = 0;
        // With no --time, a warning must not take what the last duties need. It has the grace.
        Predicate<Counterexample> warnings = seen -> !settings.untilDone() || depth == Experiments.Depth.OPTIONAL;
        while (goesOn() && !until.passed()) {
            if (budget.runEnds().millisLeft() < 2 * findings.waitingMillis(warnings)) {
                followWaiting(warnings);
                continue;
            }
            Experiments.Entry entry = queue.next(depth, until.millisLeft())
                    .map(next -> queue.mutationDue().orElse(next))
                    .orElse(null);
            if (entry == null
                    || (depth == Experiments.Depth.FIRST_TRIES && entry.expectedMillis() > until.millisLeft())) {
                return;
            }
            status(entry.source.workload() + " in " + queue.model.endpoint().revision());
            queue.tester.lateExit().ifPresent(trial -> consider(queue.tester, trial));
            try {
                run(queue, entry);
                failedOpenings = 0;
            } catch (NotOpened e) {
                if (entry.scenario().start().twoProcesses()) {
                    coverage.note("A second process would not start beside the first, which is one way to be safe.");
                    entry.source.cannotStart();
                } else if (++failedOpenings >= MOST_FAILED_OPENINGS
                        || entry.scenario().testsClient()) {
                    throw e;
                } else {
                    // A server may limit how fast sessions are opened.
                    runner.world().clock().sleep(Math.min(budget.searchEnds().millisLeft(), 100L << failedOpenings));
                }
                entry.charge(0);
            }
        }
    }

    private void run(Experiments queue, Experiments.Entry entry) {
        turnTo(entry.source.workload());
        Scenario scenario = entry.scenario();
        if (scenario.burst().stream().filter(Call::callsTool).count() > 1) {
            stats.costs().racing();
        }
        long start = runner.world().clock().nanos();
        // A client's silence is waited out in full when it is confirmed.
        Trial trial =
                queue.tester.test(scenario, scenario.testsClient() ? WaitLimit.BRIEF : findings.patience(scenario));
        entry.charge(runner.world().clock().nanos() - start);
        coverage.ran(trial);
        Findings.Standing standing = consider(queue.tester, trial);
        entry.source.ran(queue.tester.news(trial), standing);
        if (standing == Findings.Standing.CLEAR) {
            queue.laterPaths.raced(scenario, trial.evidence().history().did(Action.HOLD));
        }
        stats.profiled(
                queue.laterPaths.promoted(),
                trial.evidence().history().did(Action.HOLD) && trial.unknown().isEmpty() ? 1 : 0);
        // A process whose quota is used up would let every later scenario pass.
        List<Exchange> calls = trial
                .evidence()
                .exchanges(Call.labels(scenario.calls().stream()
                        .filter(call -> call.solo().writes() == scenario.writes())
                        .toList()))
                .stream()
                .filter(Exchange::isToolCall)
                .toList();
        if (calls.size() > 1
                && calls.stream()
                        .allMatch(call -> call.outcome() == Outcome.UNKNOWN
                                && trial.evidence().profiles().failedThoughItWorks(call))
                && runner.spec().launched()) {
            runner.renewProcess();
        }
        listener.accept(queue.tester, trial);
    }

    Findings.Standing consider(Tester tester, Trial trial) {
        if (trial.suspicions().isEmpty()) {
            return Findings.Standing.CLEAR;
        }
        String work = turnTo(Costs.CONFIRMING);
        Findings.Standing standing = findings.consider(tester, trial);
        turnTo(work);
        stopped |= findings.satisfies(settings);
        return standing;
    }

    /** Confirms what has waited for the duties. */
    void followWaiting() {
        followWaiting(seen -> true);
    }

    /** Of the warnings, only these. */
    void followWaiting(Predicate<Counterexample> warnings) {
        turnTo(Costs.CONFIRMING);
        while (!stopped && !budget.runEnds().passed() && findings.followWaiting(warnings)) {
            stopped = findings.satisfies(settings);
        }
    }

    void lostSessions(Trial trial) {
        consider(new Tester(runner, Profiles.NONE), trial);
        followWaiting();
        coverage.doubts.add(Caveat.stoppedEarly("its sessions come and go, so nothing else can be judged."));
    }

    CampaignResult result(Endpoint first, boolean interrupted, @Nullable SavedModel model) {
        turnTo(Costs.CONFIRMING);
        // A race has shown a change that no call alone did.
        if (findings.all().stream()
                .anyMatch(finding -> finding.smallest().evidence().comparison() != null)) {
            coverage.notes.remove(StateFacts.NOTHING_CHANGED);
        }
        if (!findings.unchecked().isEmpty() && !stopped) {
            coverage.note("The run ended before these possible warnings were checked: "
                    + String.join(", ", findings.unchecked()) + ".");
        }
        findings.open().forEach(coverage.duties::replace);
        if (!interrupted && !stopped) {
            estimate();
        }
        return new CampaignResult(
                settings,
                first.catalog().serverName(),
                runner.transport(),
                coverage.revisions,
                stats,
                findings.all(),
                Stream.concat(findings.doubts().stream(), coverage.doubts.stream())
                        .toList(),
                coverage.untested(stats),
                List.copyOf(coverage.notes),
                coverage.samples.values(),
                coverage.pairs,
                coverage.duties,
                runner.world().clock().millisSince(began),
                interrupted,
                model);
    }
}
