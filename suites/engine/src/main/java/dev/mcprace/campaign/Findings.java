package dev.mcprace.campaign;

import dev.mcprace.campaign.FindingsByCause.Cause;
import dev.mcprace.check.Checks;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Causes;
import dev.mcprace.confirm.Confirmation;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.confirm.StateControls;
import dev.mcprace.confirm.Tester;
import dev.mcprace.confirm.Trial;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ProcessHistory;
import dev.mcprace.scenario.Scenario;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes each suspicion to its end. An error is confirmed at once. A warning waits until the duties are done, since it
 * cannot change the verdict.
 */
final class Findings {

    /** How often one kind of suspicion, on the same tools, is confirmed in the first two minutes. */
    private static final int MOST_INQUIRIES = 3;

    /** A warning that keeps coming is confirmed early: if it needs no overlap, later tries need not suspect it. */
    private static final int PRESSING_SIGHTINGS = 5;

    private record Waiting(Tester tester, Counterexample seen, ProcessHistory earlier, int sightings) {}

    /** What a try comes to, once its suspicions have been followed up. */
    enum Standing {
        /** It raised none, or only warnings. */
        CLEAR,
        /** It shows a finding that fails the run. */
        FAILED,
        /** It shows one that the baseline knows, or that was graded down. */
        TOLERATED,
        /** It raised an error that is refuted or still open, and so counts for nothing. */
        VOID
    }

    private final Budget budget;
    private final Progress progress;
    private final Grading grading;
    private final FindingsByCause findings;

    private final Map<List<Object>, Integer> inquiries = new HashMap<>();
    private final Map<List<Object>, Waiting> waiting = new LinkedHashMap<>();
    private final Map<Cause, Duty> open = new LinkedHashMap<>();
    /** The sightings of the present try that have led to a finding, whatever calls that came to have. */
    private final Set<Counterexample> traced = Collections.newSetFromMap(new IdentityHashMap<>());

    private final Set<Caveat> doubts = new LinkedHashSet<>();

    Findings(Budget budget, Progress progress, Grading grading) {
        this.budget = budget;
        this.progress = progress;
        this.grading = grading;
        this.findings = new FindingsByCause(grading);
    }

    Standing consider(Tester tester, Trial trial) {
        traced.clear();
        Map<Cause, Counterexample> distinct = new LinkedHashMap<>();
        news(tester, trial).suspicions().stream()
                .filter(suspicion -> !grading.off().contains(suspicion.rule()))
                .map(suspicion -> new Counterexample(suspicion, trial.evidence()))
                .forEach(seen -> distinct.putIfAbsent(findings.causeOf(seen, false), seen));
        for (Counterexample seen : distinct.values()) {
            if (!waits(tester, seen, trial.age().earlier())) {
                follow(tester, seen, trial.age().earlier());
            }
        }
        List<Suspicion> left = news(tester, trial).suspicions();
        List<Counterexample> grave = distinct.values().stream()
                .filter(seen -> grave(seen) && left.contains(seen.suspicion()))
                .toList();
        if (grave.stream().anyMatch(seen -> grading.wouldFail(seen) && isFinding(seen) && !findings.isSlowCall(seen))) {
            return Standing.FAILED;
        }
        return grave.isEmpty()
                ? Standing.CLEAR
                : grave.stream().anyMatch(this::isFinding) ? Standing.TOLERATED : Standing.VOID;
    }

    /** Stray output is no news once it is a finding that needs no overlap, or where its rule is off. */
    private Trial news(Tester tester, Trial trial) {
        if (grading.off().contains(Rule.STRAY_OUTPUT)
                || findings.stream()
                        .anyMatch(found -> found.rule() == Rule.STRAY_OUTPUT
                                && found.serial()
                                && found.severity() == Severity.ERROR)) {
            tester.ignoreStrayOutput();
        }
        return tester.news(trial);
    }

    private boolean grave(Counterexample seen) {
        return seen.suspicion().severity() == Severity.ERROR || grading.wouldFail(seen);
    }

    private boolean isFinding(Counterexample seen) {
        return findings.has(seen)
                || findings.isSlowCall(seen)
                || findings.followsFromARace(seen)
                || (Causes.apply(seen) && traced.contains(seen));
    }

    /**
     * Whether it needs no more attention now. To confirm that a tool stays broken takes several whole timeouts, and its cause
     * often shows sooner under another rule, so that waits too if its first control does not explain it.
     */
    private boolean waits(Tester tester, Counterexample seen, ProcessHistory earlier) {
        // A failure beside a cancellation is no news if mere overlap gives it too, which may not have been tried yet.
        if (seen.suspicion().rule() == Rule.CANCEL_CROSSED
                && !isFinding(seen)
                && !Confirmation.survivesControl(tester, seen, budget.runEnds())) {
            return true;
        }
        boolean lasting = seen.suspicion().rule() == Rule.STAYS_BROKEN
                && tester.runner().spec().launched();
        // What is only inferred takes many controls, which must not keep the duties waiting once the verdict is in.
        boolean urgent = grave(seen)
                && !(seen.suspicion().proof() == Proof.INFERRED && runFails())
                && !likelyOnlySlow(seen, earlier);
        if ((urgent && !lasting) || findings.has(seen)) {
            return false;
        }
        if (lasting
                && !waiting.containsKey(inquiry(seen))
                && !Confirmation.survivesControl(tester, seen, budget.runEnds())) {
            return true;
        }
        if (lasting) {
            tester.runner().renewProcess();
        }
        Waiting kept = waiting.merge(inquiry(seen), new Waiting(tester, seen, earlier, 1), (known, more) -> {
            Waiting smaller = size(more) < size(known) ? more : known;
            return new Waiting(smaller.tester, smaller.seen, smaller.earlier, known.sightings + 1);
        });
        if (kept.sightings >= PRESSING_SIGHTINGS && seen.suspicion().proof() == Proof.INFERRED) {
            waiting.remove(inquiry(seen));
            follow(kept.tester, kept.seen, kept.earlier);
        }
        return true;
    }

    /** A tool that is silent where no calls ever overlapped ends as a warning, and that takes whole timeouts to confirm. */
    private static boolean likelyOnlySlow(Counterexample seen, ProcessHistory earlier) {
        return seen.scenario().alreadySerial()
                && earlier.scenarios().stream().allMatch(Scenario::alreadySerial)
                && seen.awaitsATool();
    }

    private boolean runFails() {
        return findings.stream().anyMatch(grading::fails);
    }

    /** What waits from the early races is followed up with all that has been learned since, such as what is noise. */
    void handOver(Tester wiser) {
        waiting.replaceAll((inquiry, one) -> new Waiting(wiser, one.seen, one.earlier, one.sightings));
    }

    private static int size(Waiting one) {
        return one.seen.scenario().calls().size();
    }

    /** The time to keep for the errors and for these warnings that wait. */
    long waitingMillis(Predicate<Counterexample> warnings) {
        return waiting(warnings)
                .collect(Collectors.toMap(
                        one -> findings.causeOf(one.seen, false),
                        one -> budget.allowanceMillis(one.seen.suspicion().severity()),
                        Math::max))
                .values()
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private Stream<Waiting> waiting(Predicate<Counterexample> warnings) {
        return waiting.values().stream().filter(one -> grave(one.seen) || warnings.test(one.seen));
    }

    /** Follows up the gravest and smallest of the errors and of these warnings that wait. False if none does. */
    boolean followWaiting(Predicate<Counterexample> warnings) {
        Optional<Waiting> next = waiting(warnings)
                .min(Comparator.comparing((Waiting one) -> !grave(one.seen)).thenComparingInt(Findings::size));
        next.ifPresent(one -> {
            waiting.remove(inquiry(one.seen));
            follow(one.tester, one.seen, one.earlier);
        });
        return next.isPresent();
    }

    private void follow(Tester tester, Counterexample seen, ProcessHistory earlier) {
        Suspicion suspicion = seen.suspicion();
        Finding race = findings.find(seen, false);
        Finding alone = findings.find(seen, true);
        if (findings.followsFromARace(seen)
                || (alone != null
                        && (suspicion.severity() == Severity.WARNING
                                || alone.tools().containsAll(seen.tools())))) {
            return;
        }
        if (race == null && mayInquire(seen, suspicion.proof() == Proof.TIMING && alone != null ? 1 : MOST_INQUIRIES)) {
            investigate(tester, seen, earlier);
        } else if (race == null
                && alone == null
                && grave(seen)
                && !open.containsKey(findings.causeOf(seen, false).withAnyTools())
                && !isFinding(seen)) {
            // Its like has been refuted before, so its own control goes first.
            if (!Confirmation.refutedAtOnce(tester, seen, budget.runEnds())) {
                investigate(tester, seen, earlier);
            }
        } else if (race != null
                && findings.isNewVariant(race, seen)
                && mayInquire(seen, MOST_INQUIRIES)
                && Confirmation.recurs(tester, seen, budget.runEnds())) {
            findings.put(findings.causeOf(seen, false), race.with(seen));
        } else if (race != null
                && Causes.apply(seen)
                && !grading.baseline().knows(seen)
                && race.counterexamples().noneMatch(known -> known.suspicion().rule() == suspicion.rule())
                && mayInquire(seen, MOST_INQUIRIES + 1)) {
            // A baseline goes by rule, so it has to hear of each that this cause breaks.
            investigate(tester, seen, earlier);
        }
    }

    /** What is circumstantial counts against the tool that suffered, whoever its neighbours were. */
    private List<Object> inquiry(Counterexample seen) {
        Suspicion suspicion = seen.suspicion();
        List<String> tools = switch (suspicion.proof()) {
            case TIMING -> List.of();
            case INFERRED ->
                seen.evidence().subjects(suspicion.calls().stream().limit(1).toList());
            default -> seen.tools();
        };
        return List.of(findings.causeOf(seen, false), suspicion.proof(), tools);
    }

    /** A long run earns one more every two minutes. */
    private boolean mayInquire(Counterexample seen, int most) {
        boolean allowed = inquiries.getOrDefault(inquiry(seen), 0) < most + budget.millisSpent() / 120_000;
        inquiries.merge(inquiry(seen), allowed ? 1 : 0, Integer::sum);
        return allowed;
    }

    private void investigate(Tester tester, Counterexample seen, ProcessHistory earlier) {
        Suspicion suspicion = seen.suspicion();
        Cause cause = findings.causeOf(seen, false).withAnyTools();
        Duty before = open.get(cause);
        boolean runFails = runFails();
        progress.suspected(seen);
        // If the run is interrupted meanwhile, frames that prove a fault still count, and any other error stays open.
        if (suspicion.proof() == Proof.FRAMES) {
            findings.put(cause, new Finding(seen, seen, false, 0, 0, List.of()));
        } else if (before == null) {
            leaveOpen(seen, new Confirmation.Open(true));
        }
        Confirmation confirmation = new Confirmation(
                tester,
                new Confirmation.Sighting(
                        seen,
                        earlier,
                        before != null,
                        grading.wouldFail(seen),
                        runFails,
                        patience(seen.scenario()),
                        pinned -> Causes.apply(pinned) && isFinding(pinned),
                        forced -> subsumes(tester, forced, seen)),
                budget.allowanceMillis(suspicion.severity()),
                budget.runEnds());
        Confirmation.Result result = confirmation.conclude();
        if (suspicion.proof() == Proof.FRAMES) {
            findings.remove(cause);
        }
        open.compute(cause, (same, meanwhile) -> before);
        boolean lasting = suspicion.rule() == Rule.STAYS_BROKEN && result instanceof Confirmation.Refuted;
        if (result instanceof Confirmation.Known known) {
            add(new Finding(known.pinned(), seen, false, 1, 1, List.of()));
            traced.add(seen);
        } else if (result instanceof Confirmation.Confirmed confirmed) {
            add(plainest(tester, confirmed.finding()));
            traced.add(seen);
            if (confirmed.finding().rule() == suspicion.rule()) {
                open.remove(cause);
            }
            lasting = confirmed.finding().rule() == Rule.SLOW_CALL
                    && !seen.scenario().alreadySerial();
        } else if (result instanceof Confirmation.Open unsettled) {
            leaveOpen(seen, unsettled);
            if (open.containsKey(cause)) {
                progress.leftOpen(seen);
            }
        }
        if (lasting && !tester.runner().spec().launched()) {
            doubts.add(
                    Caveat.of(
                            "A tool stopped working under overlap and has not worked since. Only a restart can tell a fault from a quota or a wait, so let mcprace launch the server."));
        }
        // One race ends in several ways, so beside a failing finding only what frames prove is news.
        boolean fails = result instanceof Confirmation.Confirmed confirmed && grading.isGrave(confirmed.finding());
        tester.takeErrors().stream()
                .filter(other -> !grading.off().contains(other.suspicion().rule())
                        && other.suspicion().rule() != suspicion.rule()
                        && (!fails || other.suspicion().proof() == Proof.FRAMES))
                .forEach(other -> follow(tester, other, ProcessHistory.NONE));
    }

    private boolean subsumes(Tester tester, Counterexample forced, Counterexample seen) {
        // One whose cause is known is investigated for the sake of its own rule.
        boolean known = findings.has(seen);
        if (!grading.off().contains(forced.suspicion().rule())) {
            follow(tester, forced, ProcessHistory.NONE);
        }
        return !known && findings.has(seen);
    }

    /** It changes its rule only if the run fails either way. */
    private Finding plainest(Tester tester, Finding finding) {
        return Optional.of(finding)
                .filter(found -> grading.fails(found) && !grading.off().contains(Rule.LOST_UPDATE))
                .flatMap(new StateControls(tester)::lostAtRestart)
                .filter(grading::fails)
                .orElse(finding);
    }

    private void add(Finding finding) {
        if (findings.add(finding)) {
            progress.confirmed(finding.smallest());
        }
    }

    /** A silence that was not waited out in full was no sighting of an error. */
    private void leaveOpen(Counterexample seen, Confirmation.Open result) {
        boolean impatient = seen.suspicion().proof() == Proof.TIMING
                && seen.overdue().filter(wait -> !wait.patient()).isPresent()
                && seen.suspicion().severity() == Severity.ERROR;
        if (grading.wouldFail(seen) && (!impatient || result.outOfTime())) {
            open.put(findings.causeOf(seen, false).withAnyTools(), duty(seen, result));
        }
    }

    private static Duty duty(Counterexample seen, Confirmation.Open result) {
        return Duty.of(Duty.Kind.SUSPICION, List.of(seen.suspicion().rule().id()), 1)
                .blocked(
                        result.outOfTime() ? Duty.Obstacle.TIME : Duty.Obstacle.UNCONFIRMED,
                        seen.suspicion().summary()
                                + (result.outOfTime()
                                        ? " The time ran out before that was confirmed or refuted."
                                        : " No control explains that, and it did not show again."),
                        "");
    }

    /** The suspected errors that are neither confirmed nor refuted. */
    List<Duty> open() {
        return Stream.concat(
                        open.values().stream(),
                        waiting.values().stream()
                                .filter(one -> grading.wouldFail(one.seen) && !isFinding(one.seen))
                                .map(one -> duty(one.seen, new Confirmation.Open(true))))
                .toList();
    }

    /** The rules of the warnings that had no turn. */
    List<String> unchecked() {
        return waiting.values().stream()
                .filter(one -> !grave(one.seen) && !isFinding(one.seen))
                .map(one -> one.seen.suspicion().rule().id())
                .distinct()
                .toList();
    }

    /** Errors first. */
    List<Finding> all() {
        return findings.stream()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
    }

    /** Whether the search has found all that it is wanted for. */
    boolean satisfies(Settings settings) {
        return (settings.failFast() && runFails()) || progress.satisfiedBy(all());
    }

    /**
     * Once one silence has been waited out in full, or a tool is known to be slow, or replies are known to go astray, the rest need not be.
     * Nor need a disturbed server that is known to exit, which may do so only at the next request. While a lost reply is open,
     * the next gets as long as a confirmation would, since it is one.
     */
    WaitLimit patience(Scenario scenario) {
        if (scenario.calls().stream().map(Call::subject).anyMatch(findings.slowTools()::contains)
                || findings.stream()
                        .anyMatch(finding -> Set.of(Rule.LOST_REPLY, Rule.HANG, Rule.STAYS_BROKEN)
                                        .contains(finding.rule())
                                || (finding.severity() == Severity.ERROR
                                        && (Checks.explainsSilence(
                                                        finding.smallest().suspicion())
                                                || (finding.rule() == Rule.EXIT && scenario.disturbs()))))) {
            return WaitLimit.BRIEF;
        }
        return open.keySet().stream().anyMatch(cause -> cause.rule() == Rule.LOST_REPLY)
                ? WaitLimit.PROLONGED
                : WaitLimit.FULL;
    }

    List<Caveat> doubts() {
        return List.copyOf(doubts);
    }
}
