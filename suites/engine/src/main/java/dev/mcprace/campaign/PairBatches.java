package dev.mcprace.campaign;

import dev.mcprace.workload.Aim;
import dev.mcprace.workload.PairRaces;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the pairs that share a try. Pairs grow as the square, so those that owe the same way go into one batch. A pair
 * that a batch has left unjudged gets a simpler one next time.
 */
final class PairBatches {
    private static final int WIDEST = 24;

    /** A tool with more rivals than this is held once for several of them. */
    private static final int FEW_RIVALS = 8;

    /** The writes of more rivals could undo each other. */
    private static final int MOST_WRITES_IN_A_HOLD = 5;

    /** The tools of one try, and the way of each pair that it may pay for. */
    record Batch(List<String> tools, Map<Pair, Aim> aims) {}

    private final Map<List<String>, Pair> pairs;
    private final Predicate<String> atomic;
    private final Predicate<String> writes;
    private final Map<String, Integer> rivalsOf;

    /**
     * The tools that were seen to take a sample away. In a batch, one would have the calls after it refused, and wipe out what
     * those before it did to each other.
     */
    final Set<String> takingSamples = new HashSet<>();

    PairBatches(Map<List<String>, Pair> pairs, Predicate<String> atomic, Predicate<String> writes) {
        this.writes = writes;
        this.pairs = pairs;
        this.rivalsOf = pairs.values().stream()
                .filter(pair -> !pair.self())
                .flatMap(pair -> pair.tools.stream())
                .collect(Collectors.toMap(tool -> tool, tool -> 1, Integer::sum));
        this.atomic = rivalsOf.keySet().stream().filter(atomic).collect(Collectors.toSet())::contains;
    }

    Batch around(Pair first, Aim aim) {
        Map<Pair, Aim> aims = new LinkedHashMap<>(Map.of(first, aim));
        if (sharesHold(first, aim)) {
            String held = first.held(aim);
            pairs.values().stream()
                    .filter(pair -> pair != first
                            && pair.tools.contains(held)
                            && pair.owed.contains(pair.holding(held, aim))
                            && sharesHold(pair, pair.holding(held, aim)))
                    .forEach(pair -> {
                        if (hasRoom(aims.keySet(), pair, held)) {
                            aims.put(pair, pair.holding(held, aim));
                        }
                    });
            return new Batch(
                    aims.keySet().stream()
                            .flatMap(pair -> pair.tools.stream())
                            .distinct()
                            .sorted()
                            .toList(),
                    aims);
        }
        List<String> tools = alone(first, aim) ? first.tools : cover(first, aim);
        owing(aim)
                .filter(pair -> tools.size() > 2 && !pair.self() && tools.containsAll(pair.tools))
                .forEach(pair -> aims.put(pair, aim));
        return new Batch(tools, aims);
    }

    /** For a further rival in a hold. Reads cannot undo each other, so only writes count against the smaller limit. */
    private boolean hasRoom(Set<Pair> sharing, Pair further, String held) {
        Predicate<Pair> rivalWrites = pair -> pair.tools.stream().anyMatch(writes.and(tool -> !tool.equals(held)));
        return sharing.size() < WIDEST / 2
                && (!rivalWrites.test(further)
                        || sharing.stream().filter(rivalWrites).count() < MOST_WRITES_IN_A_HOLD);
    }

    private Stream<Pair> owing(Aim aim) {
        return pairs.values().stream().filter(pair -> pair.owed.contains(aim));
    }

    /** The pair, and then whichever tool adds most pairs that owe this aim. */
    private List<String> cover(Pair first, Aim aim) {
        Predicate<String> welcome = first.atomic
                ? atomic
                : tool -> !takingSamples.contains(tool) && (atomic.test(tool) || !amongAtomicTools(first));
        List<Pair> wanting = owing(aim).filter(pair -> !alone(pair, aim)).toList();
        SortedSet<String> chosen = new TreeSet<>(first.tools);
        while (chosen.size() < width(first)) {
            Map<String, Long> gains = wanting.stream()
                    .filter(pair -> chosen.contains(pair.tools.get(0)) != chosen.contains(pair.tools.get(1)))
                    .map(pair -> pair.tools.get(chosen.contains(pair.tools.get(0)) ? 1 : 0))
                    .collect(Collectors.groupingBy(tool -> tool, TreeMap::new, Collectors.counting()));
            Optional<String> best = gains.entrySet().stream()
                    .filter(gain -> welcome.test(gain.getKey())
                            && chosen.stream().noneMatch(tool -> unsafe(tool, gain.getKey())))
                    .max(Map.Entry.comparingByValue())
                    .map(Map.Entry::getKey);
            if (best.isEmpty()) {
                break;
            }
            chosen.add(best.get());
        }
        return List.copyOf(chosen);
    }

    /**
     * One call that waits among atomic ones takes effect as it is sent or as it ends, and those two orders are tried. Several
     * may do so in any order. So after a first miss the other waiting tools are left out, and only then is the batch halved.
     */
    private boolean amongAtomicTools(Pair pair) {
        return pair.halvings > 0 && !pair.atomic && pair.tools.stream().anyMatch(atomic);
    }

    private int width(Pair pair) {
        return WIDEST >> (amongAtomicTools(pair) ? pair.halvings - 1 : pair.halvings);
    }

    /** After a batch of so many calls has left it unjudged. */
    void narrow(Pair pair, int calls) {
        pair.halvings++;
        while (width(pair) >= calls && !(pair.halvings == 1 && amongAtomicTools(pair))) {
            pair.halvings++;
        }
    }

    /** Two tools that are each unsafe with themselves would only spoil a batch. */
    boolean alone(Pair pair, Aim way) {
        return pair.self()
                || !way.point().isEmpty()
                || width(pair) <= PairRaces.NARROW
                || (!pair.atomic && pair.tools.stream().anyMatch(takingSamples::contains))
                || pair.tools.stream().allMatch(tool -> unsafe(tool, tool));
    }

    /** While a tool with many rivals is held, several of them pass, one after the other. */
    private boolean sharesHold(Pair pair, Aim way) {
        return !pair.self()
                && !way.point().isEmpty()
                && hasManyRivals(pair.held(way))
                && !pair.heldAlone
                && pair.tools.stream().noneMatch(tool -> takingSamples.contains(tool) && !tool.equals(pair.held(way)));
    }

    /** A batch covers about a quarter of the pairs that its width allows. */
    int pairsInATry(Pair pair, Aim way) {
        if (sharesHold(pair, way)) {
            return MOST_WRITES_IN_A_HOLD;
        }
        return alone(pair, way) ? 1 : Math.max(1, Math.min(pairs.size(), width(pair) * width(pair)) / 8);
    }

    boolean hasManyRivals(String tool) {
        return rivalsOf.getOrDefault(tool, 0) > FEW_RIVALS;
    }

    boolean unsafe(String one, String other) {
        Pair pair = pairs.get(Pairs.pair(one, other));
        return pair != null && pair.failed;
    }
}
