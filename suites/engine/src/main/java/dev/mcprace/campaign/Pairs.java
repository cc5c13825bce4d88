package dev.mcprace.campaign;

import dev.mcprace.catalog.Actions;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.PairRaces;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which tools have overlapped, and what came of it. It answers "may an agent call these two in parallel?". */
public final class Pairs {
    private static final int MOST_PAIRS = 100_000;

    /** A pair that has no cell was not tried. {@code rules} are those that it broke; none if it was clean. */
    public record Cell(List<String> tools, long clean, List<Rule> rules) {}

    private final Map<List<String>, Long> clean = new HashMap<>();
    private final Map<List<String>, Set<Rule>> suspected = new HashMap<>();

    public static Pairs of(List<Cell> cells) {
        Pairs pairs = new Pairs();
        cells.forEach(cell -> {
            pairs.clean.put(cell.tools, cell.clean);
            cell.rules.forEach(rule -> pairs.suspect(cell.tools, rule));
        });
        return pairs;
    }

    public static List<String> pair(String one, String other) {
        return one.compareTo(other) <= 0 ? List.of(one, other) : List.of(other, one);
    }

    /**
     * The pairs that this trial has tried: their calls overlapped, the state was judged, and they did something. Of two or
     * three calls, or of two alike, one may rightly lose to the other.
     */
    static Set<List<String>> raced(Trial trial) {
        Scenario scenario = trial.scenario();
        boolean judged = trial.evidence().comparison() != null || scenario.oracle() == Oracle.MODEL;
        Set<List<String>> pairs = new HashSet<>();
        for (List<Call> phase : trial.unknown().isEmpty() ? scenario.phases() : List.<List<Call>>of()) {
            Map<Exchange, Call> calls = new LinkedHashMap<>();
            phase.stream()
                    .filter(call -> phase.size() > 1 && (judged || !call.solo().writes()))
                    .forEach(call ->
                            trial.evidence().ledger().find(call.label()).ifPresent(made -> calls.put(made, call)));
            boolean held = scenario.hold().isPresent();
            calls.forEach((made, call) -> calls.forEach((rival, other) -> {
                boolean contest = judged
                        && (calls.size() <= PairRaces.NARROW || call.tool().equals(other.tool()));
                // A call that was not held on this path has no such window, so the hold is done though they did not
                // meet.
                if (!made.equals(rival)
                        && (made.overlaps(rival) || held)
                        && made.accepted()
                        && (call.solo().writes() || !other.solo().writes() || turnedAway(rival, trial))
                        && (rival.accepted() || contest)) {
                    pairs.add(pair(call.tool(), other.tool()));
                }
            }));
        }
        return pairs;
    }

    /** It works in a serial run, so its rival is what stopped it. That is how a server that refuses overlap wins a race. */
    private static boolean turnedAway(Exchange write, Trial trial) {
        return !write.accepted()
                && trial.suspicions().stream()
                        .anyMatch(suspicion -> suspicion.rule() == Rule.ERROR_UNDER_OVERLAP
                                && suspicion.calls().contains(write.call()));
    }

    void add(Trial trial) {
        trial.suspicions().forEach(suspicion -> suspect(new Counterexample(suspicion, trial.evidence())));
        if (trial.suspicions().isEmpty() && trial.complete() && clean.size() <= MOST_PAIRS) {

            raced(trial).stream()
                    .map(pair -> pair(Actions.toolOf(pair.get(0)), Actions.toolOf(pair.get(1))))
                    .filter(pair -> pair.stream().noneMatch(Exchange::isProtocol))
                    .distinct()
                    .forEach(pair -> clean.merge(pair, 1L, Long::sum));
        }
    }

    void add(Pairs other) {
        other.clean.forEach((pair, count) -> clean.merge(pair, count, Long::sum));
        other.suspected.forEach((pair, rules) -> rules.forEach(rule -> suspect(pair, rule)));
    }

    /** With three tools or more, nothing says which two are at fault. */
    private void suspect(Counterexample counterexample) {
        List<String> tools = counterexample.realTools();
        if (tools.equals(counterexample.tools())
                && (tools.size() == 1 || tools.size() == 2)
                && !counterexample.scenario().alreadySerial()) {
            suspect(
                    pair(tools.get(0), tools.get(tools.size() - 1)),
                    counterexample.suspicion().rule());
        }
    }

    private void suspect(List<String> pair, Rule rule) {
        suspected.computeIfAbsent(pair, key -> EnumSet.noneOf(Rule.class)).add(rule);
    }

    /** A suspicion breaks its pair only if its rule was confirmed, as a race and as an error. Grading it down does not mend the pair. */
    public List<Cell> cells(CampaignResult result) {
        List<Finding> errors = result.findings().stream()
                .filter(finding -> !finding.serial()
                        && (finding.severity() == Severity.ERROR
                                || result.settings().grading().severity(finding) == Severity.ERROR))
                .toList();
        errors.stream().flatMap(Finding::counterexamples).forEach(this::suspect);
        Set<Rule> confirmed = errors.stream()
                .flatMap(Finding::counterexamples)
                .map(seen -> seen.suspicion().rule())
                .collect(Collectors.toSet());
        return Stream.concat(clean.keySet().stream(), suspected.keySet().stream())
                .distinct()
                .sorted(Comparator.comparing(Object::toString))
                .map(pair -> new Cell(
                        pair,
                        clean.getOrDefault(pair, 0L),
                        suspected.getOrDefault(pair, Set.of()).stream()
                                .filter(confirmed::contains)
                                .toList()))
                .filter(cell -> cell.clean > 0 || !cell.rules.isEmpty())
                .toList();
    }
}
