package dev.mcprace.search;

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
final class Casebook {
    private static final int MOST_VARIANTS = 60;
    private static final int MOST_INQUIRIES = 3;

    /** What the baseline knows is kept apart, so that a new fault cannot hide in its group. */
    private record Cause(Rule rule, String cause, boolean serial, boolean baselined) {}

    private final Examiner examiner;
    private final Budget budget;
    private final Progress progress;
    private final Grading grading;
    private final Map<Cause, Finding> findings = new LinkedHashMap<>();
    private final Map<String, Integer> inquiries = new HashMap<>();
    private final Map<Rule, String> unrepeated = new EnumMap<>(Rule.class);
    private final Map<Rule, String> unsettled = new EnumMap<>(Rule.class);
    private int signsOfLag;

    Casebook(Examiner examiner, Budget budget, Progress progress, Grading grading) {
        this.grading = grading;
        this.examiner = examiner;
        this.budget = budget;
        this.progress = progress;
    }

    /** Whether the trial showed something that is a finding by now. */
    boolean consider(Trial trial) {
        Map<Cause, Sighting> distinct = new LinkedHashMap<>();
        trial.suspicions().stream()
                .filter(suspicion -> !grading.off().contains(suspicion.rule()))
                .map(suspicion -> new Sighting(suspicion, trial.evidence()))
                .forEach(sighting -> distinct.putIfAbsent(cause(sighting, false), sighting));
        distinct.values().forEach(this::consider);
        return distinct.values().stream()
                .anyMatch(sighting -> findings.containsKey(cause(sighting, false))
                        || (sighting.suspicion().proof() == Proof.TIMING
                                && findings.containsKey(cause(sighting, true))));
    }

    private Cause cause(Sighting sighting, boolean serial) {
        return new Cause(
                sighting.suspicion().rule(),
                sighting.suspicion().cause(),
                serial,
                grading.baseline().knows(sighting));
    }

    private void consider(Sighting sighting) {
        Suspicion suspicion = sighting.suspicion();
        Finding race = findings.get(cause(sighting, false));
        Finding alone = findings.get(cause(sighting, true));
        if (alone != null
                && (suspicion.rule().severity() == Severity.WARNING
                        || alone.tools().containsAll(sighting.tools()))) {
            return;
        }
        if (race != null) {
            if (isNewVariant(race, sighting) && survivesControl(sighting)) {
                findings.put(cause(sighting, false), race.with(sighting));
                progress.confirmed(sighting);
            }
            return;
        }
        boolean costly = suspicion.proof() == Proof.TIMING;
        String inquiry = suspicion.rule().id() + suspicion.cause() + (costly ? "" : sighting.tools());
        if (inquiries.merge(inquiry, 1, Integer::sum)
                <= (costly && alone != null ? 1 : MOST_INQUIRIES) + budget.minutesSpent() / 2) {
            investigate(sighting);
        } else {
            // A suspicion that was passed over must not use up the inquiries that a long run earns later.
            inquiries.merge(inquiry, -1, Integer::sum);
        }
    }

    private static boolean isNewVariant(Finding finding, Sighting sighting) {
        return finding.variants().size() < MOST_VARIANTS
                && !sighting.tools().isEmpty()
                && (sighting.tools().size() <= 2
                        ? finding.sightings().noneMatch(known -> known.tools().equals(sighting.tools()))
                        : !finding.tools().containsAll(sighting.tools()));
    }

    private boolean survivesControl(Sighting sighting) {
        Proof proof = sighting.suspicion().proof();
        return (proof != Proof.MARKER && proof != Proof.INFERRED)
                || new Investigation(examiner, sighting, false, budget.runEnds(), budget.runEnds())
                        .serialControl(
                                Shrinker.focus(
                                        sighting.scenario(),
                                        sighting.suspicion().calls()),
                                2,
                                2)
                        .isEmpty();
    }

    private void investigate(Sighting sighting) {
        Suspicion suspicion = sighting.suspicion();
        Rule rule = suspicion.rule();
        progress.suspected(sighting);
        boolean provisional = suspicion.proof() == Proof.FRAMES && !findings.containsKey(cause(sighting, false));
        // If the run is interrupted meanwhile, frames that prove a fault still count.
        if (provisional) {
            findings.put(cause(sighting, false), new Finding(sighting, sighting, false, 0, 0, List.of()));
        }
        Investigation.Result result = budget.investigate(
                rule.severity(),
                deadline -> new Investigation(
                                examiner,
                                LateExit.traced(sighting, examiner, deadline.share(0.4)),
                                unrepeated.containsKey(rule) && suspicion.proof() == Proof.TIMING,
                                deadline,
                                budget.runEnds())
                        .conclude());
        if (provisional) {
            findings.remove(cause(sighting, false));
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
        } else if (result instanceof Investigation.Unrepeated && !sighting.hasty()) {
            unrepeated.put(rule, suspicion.summary());
            signsOfLag += suspicion.proof() == Proof.SERIAL_RUNS ? 1 : 0;
        } else if (result instanceof Investigation.OutOfTime && grading.wouldFail(sighting)) {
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
                        && !examiner.restarts()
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
