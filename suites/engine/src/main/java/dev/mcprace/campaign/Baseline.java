package dev.mcprace.campaign;

import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The findings and the gaps that a project already knows of.
 *
 * @param gaps by their ids; null in format 1, which could not record them and so accepts all
 */
public record Baseline(List<Entry> entries, @Nullable List<String> gaps) {
    public static final Baseline EMPTY = new Baseline(List.of(), List.of());
    private static final Baseline EVERY_GAP = new Baseline(List.of(), null);
    private static final String ANY_TOOL = "*";

    /** It holds for any sighting of its rule in which one of its tools takes part, since each seed hits other pairs. */
    public record Entry(Rule rule, String cause, List<String> tools) {
        boolean covers(Counterexample counterexample) {
            return sameCause(counterexample)
                    && (tools.contains(ANY_TOOL)
                            || counterexample.realTools().isEmpty()
                            || !Collections.disjoint(tools, counterexample.realTools()));
        }

        private boolean sameCause(Counterexample counterexample) {
            return rule == counterexample.suspicion().rule()
                    && cause.equals(counterexample.suspicion().cause());
        }

        @Override
        public String toString() {
            return rule.id() + " with " + (tools.contains(ANY_TOOL) ? "any tool" : String.join(", ", tools));
        }
    }

    public boolean knows(Counterexample counterexample) {
        return entries.stream().anyMatch(entry -> entry.covers(counterexample));
    }

    /** A suspected error is accepted only as a finding. */
    public boolean accepts(Gap gap) {
        return gap.duty().kind() != Duty.Kind.SUSPICION && (gaps == null || gaps.contains(gap.id()));
    }

    public List<Entry> silent(List<Finding> findings) {
        return entries.stream()
                .filter(entry ->
                        findings.stream().flatMap(Finding::counterexamples).noneMatch(entry::covers))
                .toList();
    }

    /** Only adds: an entry that did not fire stays. */
    public Baseline with(List<Finding> findings, List<Gap> open) {
        List<Entry> all = new ArrayList<>(entries);
        for (Counterexample seen :
                findings.stream().flatMap(Finding::counterexamples).toList()) {
            SortedSet<String> tools = new TreeSet<>(seen.realTools());
            all.stream().filter(entry -> entry.sameCause(seen)).forEach(entry -> tools.addAll(entry.tools));
            all.removeIf(entry -> entry.sameCause(seen));
            all.add(new Entry(
                    seen.suspicion().rule(),
                    seen.suspicion().cause(),
                    seen.withAnyTool() || tools.contains(ANY_TOOL) ? List.of(ANY_TOOL) : List.copyOf(tools)));
        }
        return new Baseline(
                all.stream().sorted(Comparator.comparing(Entry::toString)).toList(),
                Stream.concat(
                                Stream.ofNullable(gaps).flatMap(List::stream),
                                open.stream().filter(EVERY_GAP::accepts).map(Gap::id))
                        .distinct()
                        .sorted()
                        .toList());
    }
}
