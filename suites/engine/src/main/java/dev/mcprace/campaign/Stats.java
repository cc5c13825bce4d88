package dev.mcprace.campaign;

import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.CallClass;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;

/** How much was really tested. */
public final class Stats {
    /** Calls to one tool or method. */
    public record Tally(long calls, long accepted) {
        Tally plus(Tally other) {
            return new Tally(calls + other.calls, accepted + other.accepted);
        }
    }

    private final Map<String, Tally> bySubject = new TreeMap<>();
    private final Map<String, Long> scenariosByWorkload = new LinkedHashMap<>();
    private final Costs costs = new Costs();
    private final Map<String, CallClass> classes = new TreeMap<>();
    private long schedules;
    private long calls;
    private int overlap;
    private int toolOverlap;
    private boolean refusesOverlap;

    void add(Scenario scenario, Ledger ledger) {
        scenariosByWorkload.merge(scenario.workload(), 1L, Long::sum);
        List<Exchange> own = scenario.calls().stream()
                .flatMap(call -> ledger.find(call.label()).stream())
                .toList();
        for (Exchange exchange : own) {
            calls++;
            bySubject.merge(exchange.subject(), new Tally(1, exchange.accepted() ? 1 : 0), Tally::plus);
        }
        overlap = Math.max(
                overlap,
                mostInFlight(own.stream()
                        .filter(exchange -> exchange.reply().isPresent())
                        .toList()));
        toolOverlap = Math.max(
                toolOverlap,
                mostInFlight(own.stream()
                        .filter(exchange -> exchange.isToolCall() && exchange.accepted())
                        .toList()));
        refusesOverlap = refusesOverlap
                || (toolOverlap < 2
                        && own.stream()
                                .filter(call -> call.isToolCall() && call.accepted())
                                .anyMatch(call -> own.stream()
                                        .anyMatch(other -> (other.outcome() == Outcome.NO_EFFECT
                                                        || (scenario.oracle() == Oracle.SERIAL_ORDERS
                                                                && other.reply().isPresent()))
                                                && other.subject().equals(call.subject())
                                                && other.overlaps(call))));
    }

    /** A tool that takes one call at a time, and turns the others away in a known way or as a serial order does, has met overlap too. */
    boolean toolsMet() {
        return toolOverlap >= 2 || refusesOverlap;
    }

    /** As a report stored them. */
    public static Stats of(
            Map<String, Tally> bySubject, Map<String, Long> scenariosByWorkload, int overlap, int toolOverlap) {
        Stats stats = new Stats();
        stats.bySubject.putAll(bySubject);
        stats.scenariosByWorkload.putAll(scenariosByWorkload);
        stats.calls = bySubject.values().stream().mapToLong(Tally::calls).sum();
        stats.overlap = overlap;
        stats.toolOverlap = toolOverlap;
        return stats;
    }

    void add(Stats other) {
        other.bySubject.forEach((subject, tally) -> bySubject.merge(subject, tally, Tally::plus));
        other.scenariosByWorkload.forEach((workload, count) -> scenariosByWorkload.merge(workload, count, Long::sum));
        costs.add(other.costs.byKind(), other.costs.millisLeft());
        profiled(other.classes, other.schedules);
        calls += other.calls;
        overlap = Math.max(overlap, other.overlap);
        toolOverlap = Math.max(toolOverlap, other.toolOverlap);
        refusesOverlap |= other.refusesOverlap;
    }

    boolean accepted(String subject) {
        return bySubject.getOrDefault(subject, new Tally(0, 0)).accepted > 0;
    }

    private static int mostInFlight(List<Exchange> exchanges) {
        PriorityQueue<Long> ends = new PriorityQueue<>();
        int most = 0;
        for (Exchange exchange : exchanges.stream()
                .sorted(Comparator.comparingLong(Exchange::sentAt))
                .toList()) {
            while (!ends.isEmpty() && ends.element() <= exchange.sentAt()) {
                ends.remove();
            }
            ends.add(exchange.endedAt());
            most = Math.max(most, ends.size());
        }
        return most;
    }

    /** Adds the classes that a hook has given to tools, and the forced schedules that were judged. */
    public void profiled(Map<String, CallClass> moreClasses, long moreSchedules) {
        classes.putAll(moreClasses);
        schedules += moreSchedules;
    }

    public Map<String, CallClass> classes() {
        return Collections.unmodifiableMap(classes);
    }

    public long schedules() {
        return schedules;
    }

    public Costs costs() {
        return costs;
    }

    public long calls() {
        return calls;
    }

    public long scenarios() {
        return scenariosByWorkload.values().stream().mapToLong(Long::longValue).sum();
    }

    public Map<String, Tally> bySubject() {
        return Collections.unmodifiableMap(bySubject);
    }

    public Map<String, Long> scenariosByWorkload() {
        return Collections.unmodifiableMap(scenariosByWorkload);
    }

    /** The most answered requests that were in flight at once. */
    public int overlap() {
        return overlap;
    }

    /** The most accepted tool calls that were in flight at once. */
    public int toolOverlap() {
        return toolOverlap;
    }
}
