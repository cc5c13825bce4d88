package dev.mcprace.campaign;

import dev.mcprace.check.Basis;
import dev.mcprace.check.Checks;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Confirmation;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.confirm.Tester;
import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Event;
import dev.mcprace.run.Patience;
import dev.mcprace.scenario.Scenario;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns suspicions into findings, one for each likely cause: a missing lock shows up as a dozen pairs of tools. */
final class Findings {
    private static final int MOST_VARIANTS = 60;
    private static final int MOST_INQUIRIES = 3;

    /** What the baseline knows is kept apart, so that a new fault cannot hide in its group. */
    private record Cause(Rule rule, Basis basis, String cause, boolean serial, boolean baselined) {}

    private final Budget budget;
    private final Progress progress;
    private final Grading grading;
    private final Map<Cause, Finding> findings = new LinkedHashMap<>();
    private final Map<List<Object>, Integer> inquiries = new HashMap<>();
    private final Map<Rule, String> unrepeated = new EnumMap<>(Rule.class);
    private final Map<Rule, Doubt> doubts = new EnumMap<>(Rule.class);

    Findings(Budget budget, Progress progress, Grading grading) {
        this.budget = budget;
        this.progress = progress;
        this.grading = grading;
    }

    /** Whether the trial showed something that is a finding by now. */
    boolean consider(Tester tester, Trial trial, Patience patience, Optional<Scenario> previous) {
        Map<Cause, Counterexample> distinct = new LinkedHashMap<>();
        trial.suspicions().stream()
                .filter(suspicion -> !grading.off().contains(suspicion.rule()))
                .map(suspicion -> new Counterexample(suspicion, trial.evidence()))
                .forEach(seen -> distinct.putIfAbsent(cause(seen, false), seen));
        distinct.values()
                .forEach(seen -> consider(
                        tester,
                        seen,
                        new Confirmation.Circumstances(
                                patience,
                                unrepeated.containsKey(seen.suspicion().rule()),
                                previous)));
        return distinct.values().stream()
                .anyMatch(seen -> findings.containsKey(cause(seen, false))
                        || (seen.suspicion().proof() == Proof.TIMING && findings.containsKey(cause(seen, true))));
    }

    boolean showsKnownError(Trial trial) {
        return trial.suspicions().stream()
                .anyMatch(suspicion -> suspicion.severity() == Severity.ERROR
                        && findings.containsKey(cause(new Counterexample(suspicion, trial.evidence()), false)));
    }

    private Cause cause(Counterexample seen, boolean serial) {
        Suspicion suspicion = seen.suspicion();
        return new Cause(
                suspicion.rule(),
                suspicion.basis(),
                suspicion.cause(),
                serial,
                grading.baseline().knows(seen));
    }

    private void consider(Tester tester, Counterexample seen, Confirmation.Circumstances circumstances) {
        Suspicion suspicion = seen.suspicion();
        Finding race = findings.get(cause(seen, false));
        Finding alone = findings.get(cause(seen, true));
        if (alone != null
                && (suspicion.severity() == Severity.WARNING || alone.tools().containsAll(seen.tools()))) {
            return;
        }
        if (race == null && mayInquire(seen, suspicion.proof() == Proof.TIMING && alone != null ? 1 : MOST_INQUIRIES)) {
            investigate(tester, seen, circumstances);
        } else if (race != null
                && isNewVariant(race, seen)
                // Each control costs a restart, so a warning gets no more of them than it has tools.
                && (suspicion.proof() != Proof.INFERRED
                        || (!race.tools().containsAll(seen.tools()) && mayInquire(seen, MOST_INQUIRIES)))
                && Confirmation.survivesControl(tester, seen, budget.runEnds())) {
            findings.put(cause(seen, false), race.with(seen));
            progress.confirmed(seen);
        }
    }

    /** A long run earns more. What is circumstantial counts against the tool that suffered, whoever its neighbours were. */
    private boolean mayInquire(Counterexample seen, int most) {
        Suspicion suspicion = seen.suspicion();
        List<String> tools = switch (suspicion.proof()) {
            case TIMING -> List.of();
            case INFERRED ->
                seen.evidence().subjects(suspicion.calls().stream().limit(1).toList());
            default -> seen.tools();
        };
        List<Object> inquiry =
                List.of(suspicion.rule(), suspicion.basis(), suspicion.cause(), suspicion.proof(), tools);
        boolean allowed = inquiries.getOrDefault(inquiry, 0) < most + budget.minutesSpent() / 2;
        inquiries.merge(inquiry, allowed ? 1 : 0, Integer::sum);
        return allowed;
    }

    private static boolean isNewVariant(Finding finding, Counterexample seen) {
        List<String> tools = seen.tools();
        return finding.variants().size() < MOST_VARIANTS
                && !tools.isEmpty()
                && (tools.size() <= 2
                        ? finding.counterexamples()
                                .noneMatch(known -> known.tools().equals(tools))
                        : !finding.tools().containsAll(tools));
    }

    private void investigate(Tester tester, Counterexample seen, Confirmation.Circumstances circumstances) {
        Suspicion suspicion = seen.suspicion();
        Rule rule = suspicion.rule();
        progress.suspected(seen);
        // If the run is interrupted meanwhile, frames that prove a fault still count.
        if (suspicion.proof() == Proof.FRAMES) {
            findings.put(cause(seen, false), new Finding(seen, seen, false, 0, 0, List.of()));
        }
        List<Counterexample> graver = new ArrayList<>();
        Confirmation.Result result = budget.investigate(suspicion.severity(), deadline -> {
            Confirmation confirmation = new Confirmation(tester, seen, circumstances, deadline, budget.runEnds());
            Confirmation.Result concluded = confirmation.conclude();
            confirmation
                    .graver()
                    .filter(other -> !grading.off().contains(other.suspicion().rule()))
                    .ifPresent(graver::add);
            return concluded;
        });
        findings.remove(cause(seen, false));
        boolean lasting = rule == Rule.STAYS_BROKEN && result instanceof Confirmation.Dismissed;
        if (result instanceof Confirmation.Confirmed confirmed) {
            Finding finding = confirmed.finding();
            findings.merge(
                    cause(finding.smallest(), finding.serial()),
                    finding,
                    (known, more) -> isNewVariant(known, more.smallest()) ? known.with(more.smallest()) : known);
            progress.confirmed(finding.smallest());
            unrepeated.remove(rule);
            doubts.remove(rule);
            lasting = finding.rule() == Rule.SLOW_CALL && !seen.scenario().alreadySerial();
        } else if (result instanceof Confirmation.Unrepeated
                && (suspicion.proof() != Proof.TIMING
                        || circumstances.patience() == Patience.FULL
                        || seen.evidence()
                                .history()
                                .all(Event.Overdue.class)
                                .findAny()
                                .isEmpty())) {
            unrepeated.put(rule, suspicion.summary());
        } else if (result instanceof Confirmation.OutOfTime && grading.wouldFail(seen)) {
            doubts.put(
                    rule,
                    new Doubt(
                            "The time ran out while checking a possible " + rule.id() + "; raise --time. "
                                    + suspicion.summary(),
                            false,
                            rule));
        }
        if (lasting && !tester.runner().spec().launched()) {
            doubts.put(
                    Rule.STAYS_BROKEN,
                    Doubt.of(
                            "A tool stopped working under overlap and has not worked since. Only a restart can tell a fault from a quota or a wait, so let mcprace launch the server."));
        }
        graver.forEach(other -> consider(
                tester, other, new Confirmation.Circumstances(circumstances.patience(), false, Optional.empty())));
    }

    /** Errors first. */
    List<Finding> all() {
        return findings.values().stream()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
    }

    /** Whether the search has found all that it is wanted for. */
    boolean satisfies(Settings settings) {
        return (settings.failFast() && findings.values().stream().anyMatch(grading::fails))
                || progress.satisfiedBy(all());
    }

    /** Once one silence has been waited out in full, or replies are known to go astray, the rest need not be. */
    Patience patience() {
        return findings.values().stream()
                        .anyMatch(finding -> Set.of(Rule.LOST_REPLY, Rule.HANG, Rule.SLOW_CALL, Rule.STAYS_BROKEN)
                                        .contains(finding.rule())
                                || (finding.severity() == Severity.ERROR
                                        && Checks.explainsSilence(
                                                finding.smallest().suspicion())))
                ? Patience.BRIEF
                : Patience.FULL;
    }

    List<String> notes() {
        return unrepeated.entrySet().stream()
                .map(entry -> "Seen once and not again, so not counted as "
                        + entry.getKey().id() + ": " + entry.getValue())
                .toList();
    }

    List<Doubt> doubts() {
        return List.copyOf(doubts.values());
    }
}
