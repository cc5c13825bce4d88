package dev.mcprace.campaign;

import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Tester;
import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.SavedModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Runner;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the search of a server and that of a client both keep and do. */
final class Search {
    private static final int MOST_POSTPONED = 40;

    final Stats stats;
    final Coverage coverage = new Coverage();
    final Budget budget;
    final Findings findings;
    private final Settings settings;
    private final Progress progress;
    private final Runner runner;
    private Optional<Scenario> previous = Optional.empty();
    private final Queue<Map.Entry<Integer, Runnable>> postponed = new PriorityQueue<>(Map.Entry.comparingByKey());
    private double postponingUntil;
    private boolean stopped;

    Search(Settings settings, Progress progress, Runner runner, Stats stats) {
        this.settings = settings;
        this.progress = progress;
        this.runner = runner;
        this.stats = stats;
        this.budget = new Budget(runner.world().clock(), settings);
        this.findings = new Findings(budget, progress, settings.grading());
        runner.endAt(budget.runEnds());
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
        long left = coverage.duties.pending(settings.shard()).count();
        progress.status(
                (left == 0 ? "" : left + (left == 1 ? " duty" : " duties") + " left  ") + doing,
                stats,
                findings.all().size());
    }

    /** Runs the turn's next scenario, and follows up what it shows. */
    Trial take(Schedule schedule, Schedule.Turn turn, Scenario scenario, Patience patience) {
        long began = runner.world().clock().nanos();
        Trial trial = schedule.tester.test(scenario, patience);
        long took = runner.world().clock().nanos() - began;
        coverage.ran(trial);
        turn.source.ran(Optional.of(trial));
        boolean known = !(schedule.urgent() && postponesWarnings(schedule.tester, trial, patience))
                && consider(schedule.tester, trial, patience);
        turn.charge(took, known);
        if (known && findings.showsKnownError(trial)) {
            coverage.failed(trial);
            turn.source.failed(trial);
        }
        previous = Optional.of(scenario);
        // A process whose quota is used up would let every later scenario pass.
        List<Exchange> calls = trial.evidence().exchanges(Call.labels(scenario.calls())).stream()
                .filter(Exchange::isToolCall)
                .toList();
        if (calls.size() > 1
                && calls.stream()
                        .allMatch(call -> call.outcome() == Outcome.UNKNOWN
                                && trial.evidence().profiles().failedThoughItWorks(call))
                && runner.spec().launched()) {
            runner.renewProcess();
        }
        return trial;
    }

    /** To confirm a warning takes several restarts, which must not keep a write from being raced. */
    private boolean postponesWarnings(Tester tester, Trial trial, Patience patience) {
        Optional<Scenario> before = previous;
        boolean waits = budget.spent() < postponingUntil
                && runner.spec().launched()
                && postponed.size() < MOST_POSTPONED
                && !trial.suspicions().isEmpty()
                && trial.suspicions().stream().allMatch(suspicion -> suspicion.severity() == Severity.WARNING);
        if (waits) {
            postponed.add(Map.entry(
                    trial.scenario().calls().size(), () -> findings.consider(tester, trial, patience, before)));
        }
        return waits;
    }

    /** Whether the trial showed something that is a finding by now, or that waits to be confirmed. */
    boolean consider(Tester tester, Trial trial, Patience patience) {
        Optional<Scenario> before = previous;
        // To confirm it takes several whole timeouts, and its cause often shows sooner under another rule.
        if (budget.spent() < postponingUntil
                && runner.spec().launched()
                && trial.suspicions().stream().anyMatch(suspicion -> suspicion.rule() == Rule.STAYS_BROKEN)) {
            postponed.add(Map.entry(
                    trial.scenario().calls().size(), () -> findings.consider(tester, trial, patience, before)));
            runner.renewProcess();
            Trial rest = new Trial(
                    trial.evidence(),
                    trial.suspicions().stream()
                            .filter(suspicion -> suspicion.rule() != Rule.STAYS_BROKEN)
                            .toList(),
                    trial.complete(),
                    trial.age());
            consider(tester, rest, patience);
            return true;
        }
        boolean known = !trial.suspicions().isEmpty() && findings.consider(tester, trial, patience, before);
        stopped |= findings.satisfies(settings);
        return known;
    }

    void lostSessions(Trial trial) {
        consider(new Tester(runner, Profiles.NONE), trial, Patience.BRIEF);
        coverage.doubts.add(Doubt.stoppedEarly("its sessions come and go, so nothing else can be judged."));
    }

    /** Until this share of the time has gone, what is slow to confirm waits. */
    void postponeUntil(double share) {
        postponingUntil = share;
    }

    /** Confirms what has waited, the smallest first, once its time has come. */
    void catchUp() {
        while (budget.spent() >= postponingUntil && !postponed.isEmpty() && !stopped) {
            postponed.remove().getValue().run();
            stopped |= findings.satisfies(settings);
        }
    }

    CampaignResult result(Endpoint first, long beganNanos, boolean interrupted, @Nullable SavedModel model) {
        Map<String, String> untested = coverage.untested(stats);
        // A race has shown a change that no call alone did.
        if (findings.all().stream()
                .anyMatch(finding -> finding.smallest().evidence().comparison() != null)) {
            coverage.notes.remove(StateFacts.NOTHING_CHANGED);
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
                untested,
                Stream.concat(coverage.notes.stream(), findings.notes().stream())
                        .toList(),
                coverage.samples.values(),
                coverage.pairs,
                coverage.duties,
                runner.world().clock().millisSince(beganNanos),
                interrupted,
                model);
    }
}
