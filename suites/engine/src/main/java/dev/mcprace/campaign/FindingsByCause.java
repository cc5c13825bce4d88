package dev.mcprace.campaign;

import dev.mcprace.check.Basis;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Causes;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.history.Event;
import dev.mcprace.scenario.Call;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps one finding for each likely cause: a missing lock shows up as a dozen pairs of tools. */
final class FindingsByCause {
    private static final int MOST_VARIANTS = 60;
    /** Each takes its own confirmation, so further races under one rule join a finding that is there. */
    private static final int MOST_CAUSES_OF_A_RULE = 6;

    /** What the baseline knows is kept apart, so that a new fault cannot hide in its group. */
    record Cause(Rule rule, Basis basis, String cause, boolean serial, boolean baselined, List<String> tools) {
        /** For what is not confirmed, whose tools may be bystanders. */
        Cause withAnyTools() {
            return new Cause(rule, basis, cause, serial, baselined, List.of());
        }
    }

    private final Map<Cause, Finding> findings = new LinkedHashMap<>();
    private final Grading grading;

    FindingsByCause(Grading grading) {
        this.grading = grading;
    }

    /** The finding of its cause that needs overlap, or the one that does not. */
    @Nullable
    Finding find(Counterexample seen, boolean serial) {
        return findings.get(causeOf(seen, serial));
    }

    boolean has(Counterexample seen) {
        return find(seen, false) != null || find(seen, true) != null;
    }

    /** False if its cause has a finding already, which it may then have joined as a variant. */
    boolean add(Finding finding) {
        return findings.merge(
                        causeOf(finding.smallest(), finding.serial()),
                        finding,
                        (known, more) -> isNewVariant(known, more.smallest()) ? known.with(more.smallest()) : known)
                .smallest()
                .equals(finding.smallest());
    }

    void put(Cause cause, Finding finding) {
        findings.put(cause, finding);
    }

    void remove(Cause cause) {
        findings.remove(cause);
    }

    Stream<Finding> stream() {
        return findings.values().stream();
    }

    /** That of the finding which it belongs to, or else its own. */
    Cause causeOf(Counterexample seen, boolean serial) {
        Suspicion suspicion = seen.suspicion();
        Cause own = new Cause(
                suspicion.rule(),
                suspicion.basis(),
                crashedInNativeCode(seen) ? "native code" : suspicion.cause(),
                serial,
                grading.baseline().knows(seen),
                Causes.apply(seen) && !serial ? seen.tools() : List.of());
        if (own.tools.isEmpty()) {
            // Once replies go to the wrong client even one call at a time, all that is wrong with messages follows from
            // that.
            return findings.entrySet().stream()
                    .filter(known -> known.getKey().rule == Rule.WRONG_STREAM
                            && known.getKey().serial
                            && own.rule.family().matches("reply|session")
                            && grading.isGrave(known.getValue()))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(own);
        }
        List<Cause> ofItsRule = findings.keySet().stream()
                .filter(key -> key.withAnyTools().equals(own.withAnyTools()))
                .toList();
        return findings.entrySet().stream()
                .filter(known -> isAccepted(known.getValue(), seen)
                        || (known.getKey().baselined == own.baselined
                                && grading.wouldFail(known.getValue().smallest()) == grading.wouldFail(seen)
                                && Causes.same(known.getValue(), seen)))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(ofItsRule.size() < MOST_CAUSES_OF_A_RULE ? own : ofItsRule.get(0));
    }

    /** An SDK's exit on a cancellation must not hide that. */
    private static boolean crashedInNativeCode(Counterexample seen) {
        return seen.suspicion().rule() == Rule.EXIT
                && seen.evidence().history().all(Event.Exited.class).anyMatch(Event.Exited::inNativeCode);
    }

    /** Which harm a race does is left to chance, so a baseline that knows the race accepts each. */
    private boolean isAccepted(Finding finding, Counterexample seen) {
        return grading.known(finding) && Causes.sameRace(finding, seen);
    }

    /** In a wider batch, nothing says which tools are at fault. */
    boolean isNewVariant(Finding finding, Counterexample seen) {
        if (isAccepted(finding, seen) && !grading.baseline().knows(seen)) {
            return false;
        }

        List<String> tools = seen.tools();
        boolean wide = Causes.apply(seen) && seen.scenario().burst().size() > 2;
        return finding.variants().size() < MOST_VARIANTS
                && !tools.isEmpty()
                && tools.size() <= 2
                && !finding.smallest().withAnyTool()
                && finding.counterexamples()
                        .noneMatch(known -> (wide
                                        ? tools.containsAll(known.tools())
                                        : known.tools().equals(tools))
                                && known.suspicion().rule() == seen.suspicion().rule());
    }

    /** Writes that are known to spoil their store also break whatever reads it next. */
    boolean followsFromARace(Counterexample seen) {
        List<String> writes = seen.scenario().burst().stream()
                .filter(call -> call.solo().writes())
                .map(Call::subject)
                .distinct()
                .toList();
        return seen.suspicion().rule() == Rule.STAYS_BROKEN
                && !writes.isEmpty()
                && findings.values().stream()
                        .anyMatch(known -> grading.isGrave(known)
                                && Causes.apply(known.smallest())
                                && (known.counterexamples().anyMatch(race -> writes.containsAll(race.tools()))
                                        || (writes.size() > 1 && known.tools().containsAll(writes))));
    }

    /** A lone call that never ends is graded down once it is confirmed. */
    boolean isSlowCall(Counterexample seen) {
        return seen.overdue().isPresent()
                && !seen.realTools().isEmpty()
                && slowTools().containsAll(seen.realTools());
    }

    List<String> slowTools() {
        return findings.values().stream()
                .filter(found -> found.rule() == Rule.SLOW_CALL)
                .flatMap(found -> found.tools().stream())
                .toList();
    }
}
