package dev.mcprace.campaign;

import dev.mcprace.run.Cost;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What each kind of work has cost, and how long the open duties should still take. */
public final class Costs {
    static final String STARTING = "starting";
    static final String LEARNING = "learning";
    static final String CONFIRMING = "confirming";

    private final Map<String, Cost> byKind = new LinkedHashMap<>();
    private String kind = STARTING;
    private Cost charged = Cost.NONE;
    long millisLeft;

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

    public Cost total() {
        return byKind.values().stream().reduce(Cost.NONE, Cost::plus);
    }

    public long millisLeft() {
        return millisLeft;
    }
}
