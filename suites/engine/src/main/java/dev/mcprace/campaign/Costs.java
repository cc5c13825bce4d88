package dev.mcprace.campaign;

import dev.mcprace.run.Cost;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What each kind of work has cost, and how long the open duties should still take. */
public final class Costs {
    static final String STARTING = "starting";
    static final String LEARNING = "learning";
    static final String CONFIRMING = "confirming";

    private final Map<String, Cost> byKind = new LinkedHashMap<>();
    private String kind = STARTING;
    private Cost charged = Cost.NONE;
    long millisLeft;
    long startMillis;
    private double untilFirstRace = Double.NaN;

    /** What was spent since the last turn is charged to the work that is ending. Gives that kind of work. */
    String turnTo(String next, Cost spent) {
        String ending = kind;
        byKind.merge(ending, spent.minus(charged), Cost::plus);
        charged = spent;
        kind = next;
        return ending;
    }

    public void add(Map<String, Cost> more, long moreMillisLeft) {
        more.forEach((name, cost) -> byKind.merge(name, cost, Cost::plus));
        millisLeft = Math.max(millisLeft, moreMillisLeft);
    }

    /** By {@code starting}, {@code learning}, {@code confirming}, or the name of a workload. */
    public Map<String, Cost> byKind() {
        return Collections.unmodifiableMap(byKind);
    }

    /** Notes that tool calls are about to be raced. */
    void racing() {
        untilFirstRace = Double.isNaN(untilFirstRace) ? charged.seconds() : untilFirstRace;
    }

    /** From the start of the run. Empty if nothing was raced. */
    public Optional<Double> secondsUntilFirstRace() {
        return Optional.of(untilFirstRace).filter(seconds -> !seconds.isNaN());
    }

    public Cost total() {
        return byKind.values().stream().reduce(Cost.NONE, Cost::plus);
    }

    /** How long the first server took to answer its handshake. */
    public long startMillis() {
        return startMillis;
    }

    public long millisLeft() {
        return millisLeft;
    }
}
