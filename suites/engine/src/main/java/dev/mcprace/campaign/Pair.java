package dev.mcprace.campaign;

import dev.mcprace.workload.Aim;
import dev.mcprace.workload.PairAims;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** How far the races of one pair of tools have got. */
final class Pair {
    private static final int MOST_REJOININGS = 3;

    final List<String> tools;
    final List<Aim> aims;

    /** Then it says nothing against a burst if one call turns the other away. */
    final boolean burstOnlyChecks;

    final boolean atomic;
    final Set<Aim> owed = new LinkedHashSet<>();
    int done;
    int misses;
    int refusals;
    int halvings;
    boolean heldAlone;
    /** It was in a batch that no likely order explained, and no try has come out clean since. */
    boolean lead;

    private int rejoinings;
    boolean failed;

    /** Too many of its tries in a row did not count. */
    boolean givenUp;

    /** Its last trace or race did not bear out that it is atomic, so the way that is next has to be raced. */
    boolean inDoubt;

    Pair(List<String> tools, List<Aim> aims, boolean burstOnlyChecks, boolean atomic) {
        this.tools = tools;
        this.aims = aims;
        this.burstOnlyChecks = burstOnlyChecks;
        this.atomic = atomic;
    }

    static Pair of(List<String> tools, PairAims ways) {
        String one = tools.get(0);
        String other = tools.get(1);
        return new Pair(tools, ways.of(one, other), ways.burstOnlyChecks(one, other), ways.bothAtomic(one, other));
    }

    boolean self() {
        return tools.get(0).equals(tools.get(1));
    }

    String held(Aim way) {
        return tools.get(way.reversed() ? 1 : 0);
    }

    /** The same hold of the same tool, as this pair names it. */
    Aim holding(String tool, Aim way) {
        return new Aim(way.keys(), !tools.get(0).equals(tool), way.round(), way.point());
    }

    /** A hold of its own went well, so it was most likely another rival that spoiled the shared one. */
    void rejoin() {
        if (heldAlone && rejoinings++ < MOST_REJOININGS) {
            heldAlone = false;
        }
    }

    /** Atomic calls only have to show no wait, except that a tool is first raced once with itself. */
    boolean traceSuffices() {
        return atomic && !inDoubt && (done > 0 || !self());
    }

    void paid(Aim way, Duties duties, Shard shard) {
        owed.remove(way);
        done++;
        misses = 0;
        refusals = 0;
        inDoubt = false;
        duties.change(Duty.Kind.PAIR, tools, duty -> duty.tried(shard));
    }

    /** Owes this shard's share of the ways that its duty has left. */
    void owe(Duties duties, Shard shard) {
        IntStream.range(0, duties.find(Duty.Kind.PAIR, tools).orElseThrow().triesLeft(shard))
                .forEach(n -> owed.add(aims.get((int) (shard.nth(n) % aims.size()))));
    }

    /**
     * The run fails for this tool already, and most of its further holds and samples would show the same cause. Its rival
     * keeps one round of bursts with it, and its own holds.
     */
    void spare(String failed, Duties duties, Shard shard) {
        waive(way -> way.point().isEmpty() ? way.round() > 0 : held(way).equals(failed), duties, shard);
    }

    void waive(Predicate<Aim> needless, Duties duties, Shard shard) {
        for (Aim way : List.copyOf(owed)) {
            if (needless.test(way)) {
                owed.remove(way);
                duties.change(Duty.Kind.PAIR, tools, duty -> duty.tried(shard));
            }
        }
    }
}
