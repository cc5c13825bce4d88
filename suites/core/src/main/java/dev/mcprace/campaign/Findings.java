package dev.mcprace.campaign;

import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.shrink.Shrinker;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns suspicions into findings, one for each likely cause: a missing lock shows up as a dozen pairs of tools. */
final class Findings {
    private static final int MOST_VARIANTS = 60;
    private static final int MOST_INQUIRIES = 3;

    /** What the baseline knows is kept apart, so that a new fault cannot hide in its group. */
    private record Cause(Rule rule, String cause, boolean serial, boolean baselined) {}

    private final Tester tester;
    private final Budget budget;
    private final Progress progress;
    private final Grading grading;
    private final Map<Cause, Finding> findings = new LinkedHashMap<>();
    private final Map<String, Integer> inquiries = new HashMap<>();
    private final Map<Rule, String> unrepeated = new EnumMap<>(Rule.class);
    private final Map<Rule, String> unsettled = new EnumMap<>(Rule.class);
    private int signsOfLag;

    Findings(Tester tester, Budget budget, Progress progress, Grading grading) {
        this.grading = grading;
        this.tester = tester;
        this.budget = budget;
        this.progress = progress;
    }

    /** Whether the trial showed something that is a finding by now. */
    boolean consider(Trial trial) {
        Map<Cause, Counterexample> distinct = new LinkedHashMap<>();
        trial.suspicions().stream()
                .filter(suspicion -> !grading.off().contains(suspicion.rule()))
                .map(suspicion -> new Counterexample(suspicion, trial.evidence()))
                .forEach(counterexample -> distinct.putIfAbsent(cause(counterexample, false), counterexample));
        distinct.values().forEach(this::consider);
        return distinct.values().stream()
                .anyMatch(counterexample -> findings.containsKey(cause(counterexample, false))
                        || (counterexample.suspicion().proof() == Proof.TIMING
                                && findings.containsKey(cause(counterexample, true))));
    }

    private Cause cause(Counterexample counterexample, boolean serial) {
        return new Cause(
                counterexample.suspicion().rule(),
                counterexample.suspicion().cause(),
                serial,
                grading.baseline().knows(counterexample));
    }

    private void consider(Counterexample counterexample) {
        Suspicion suspicion = counterexample.suspicion();
        Finding race = findings.get(cause(counterexample, false));
        Finding alone = findings.get(cause(counterexample, true));
        if (alone != null
                && (suspicion.rule().severity() == Severity.WARNING
                        || alone.tools().containsAll(counterexample.tools()))) {
            return;
        }
        if (race != null) {
            if (isNewVariant(race, counterexample) && survivesControl(counterexample)) {
                findings.put(cause(counterexample, false), race.with(counterexample));
                progress.confirmed(counterexample);
            }
            return;
        }
        boolean costly = suspicion.proof() == Proof.TIMING;
        String inquiry = suspicion.rule().id() + suspicion.cause() + (costly ? "" : counterexample.tools());
        if (inquiries.merge(inquiry, 1, Integer::sum)
                <= (costly && alone != null ? 1 : MOST_INQUIRIES) + budget.minutesSpent() / 2) {
            investigate(counterexample);
        } else {
            // A suspicion that was passed over must not use up the inquiries that a long run earns later.
            inquiries.merge(inquiry, -1, Integer::sum);
        }
    }

    private static boolean isNewVariant(Finding finding, Counterexample counterexample) {
        return finding.variants().size() < MOST_VARIANTS
                && !counterexample.tools().isEmpty()
                && (counterexample.tools().size() <= 2
                        ? finding.counterexamples()
                                .noneMatch(known -> known.tools().equals(counterexample.tools()))
                        : !finding.tools().containsAll(counterexample.tools()));
    }

    private boolean survivesControl(Counterexample counterexample) {
        Proof proof = counterexample.suspicion().proof();
        return (proof != Proof.MARKER && proof != Proof.INFERRED)
                || new Investigation(tester, counterexample, false, budget.runEnds(), budget.runEnds())
                        .serialControl(
                                Shrinker.focus(
                                        counterexample.scenario(),
                                        counterexample.suspicion().calls()),
                                2,
                                2)
                        .isEmpty();
    }

    private void investigate(Counterexample counterexample) {
        Suspicion suspicion = counterexample.suspicion();
        Rule rule = suspicion.rule();
        progress.suspected(counterexample);
        boolean provisional = suspicion.proof() == Proof.FRAMES && !findings.containsKey(cause(counterexample, false));
        // If the run is interrupted meanwhile, frames that prove a fault still count.
        if (provisional) {
            findings.put(
                    cause(counterexample, false), new Finding(counterexample, counterexample, false, 0, 0, List.of()));
        }
        Investigation.Result result = budget.investigate(
                rule.severity(),
                deadline -> new Investigation(
                                tester,
                                LateExit.traced(counterexample, tester, deadline.share(0.4)),
                                unrepeated.containsKey(rule) && suspicion.proof() == Proof.TIMING,
                                deadline,
                                budget.runEnds())
                        .conclude());
        if (provisional) {
            findings.remove(cause(counterexample, false));
        }
        if (result instanceof Investigation.Confirmed confirmed) {
            Finding finding = confirmed.finding();
            findings.merge(
                    cause(finding.smallest(), finding.serial()),
                    finding,
                    (known, more) -> isNewVariant(known, more.smallest()) ? known.with(more.smallest()) : known);
            progress.confirmed(finding.smallest());
            unrepeated.remove(rule);
            unsettled.remove(rule);
        } else if (result instanceof Investigation.Unrepeated && !counterexample.hasty()) {
            unrepeated.put(rule, suspicion.summary());
            signsOfLag += suspicion.proof() == Proof.SERIAL_RUNS ? 1 : 0;
        } else if (result instanceof Investigation.OutOfTime && grading.wouldFail(counterexample)) {
            unsettled.put(rule, suspicion.summary());
        }
    }

    /** Errors first. */
    List<Finding> findings() {
        return findings.values().stream()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
    }

    /** Whether the search has found all that it is wanted for. */
    boolean satisfies(Settings settings) {
        return (settings.failFast() && findings.values().stream().anyMatch(grading::fails))
                || progress.satisfiedBy(findings());
    }

    /** Once one silence has been waited out in full, the rest need not be. */
    boolean knowsSilence() {
        return findings.values().stream()
                .anyMatch(finding -> finding.rule() == Rule.LOST_REPLY
                        || finding.rule() == Rule.HANG
                        || finding.rule() == Rule.SLOW_CALL);
    }

    /** How many state faults went away under longer waits, as they do when a write shows late. */
    int signsOfLag() {
        return signsOfLag;
    }

    List<String> notes() {
        return unrepeated.entrySet().stream()
                .map(entry -> "Seen once and not again, so not counted as "
                        + entry.getKey().id() + ": " + entry.getValue())
                .toList();
    }

    List<String> doubts() {
        Stream<String> wedged = findings.values().stream()
                .filter(finding -> finding.rule() == Rule.SLOW_CALL
                        && !tester.restarts()
                        && !finding.first().scenario().alreadySerial())
                .map(
                        finding ->
                                "A tool stopped answering under overlap and has been silent since. Only a restart can tell a deadlock from a wait, so let mcprace launch the server.")
                .limit(1);
        return Stream.concat(
                        wedged,
                        unsettled.entrySet().stream().map(entry -> unsettledAbout(entry.getKey()) + entry.getValue()))
                .toList();
    }

    static String unsettledAbout(Rule rule) {
        return "The time ran out while checking a possible " + rule.id() + "; raise --time. ";
    }
}
