package dev.mcprace.campaign;

import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.PairRaces;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Chooses the tools that are raced next, from the pairs that are open. Pairs grow as the square, so many go into one
 * batch. A batch that no likely order explains is split until every order can be tried.
 */
final class PairSearch implements Source {
    private static final int WIDEST = 24;
    private static final int MOST_AT_ONCE = 60;
    private static final int MOST_PARTS = 30;
    private static final int MOST_MISSES_IN_A_CROWD = 4;
    private static final int MOST_MISSES = 16;

    private final PairRaces races;
    private final Duties duties;
    private final Shard shard;
    private final Deque<List<String>> parts = new ArrayDeque<>();
    private final Map<List<String>, Integer> fruitless = new HashMap<>();
    private final Map<List<String>, Integer> narrowTries = new HashMap<>();
    private List<String> planned = List.of();
    private final Set<List<String>> unsafe = new HashSet<>();
    private boolean cautious;
    private boolean splitting;
    private int width = WIDEST;

    PairSearch(ServerModel model, Duties duties, Shard shard) {
        this.races = new PairRaces(model);
        this.duties = duties;
        this.shard = shard;
    }

    private List<Duty> open() {
        return duties.pending(shard)
                .filter(duty -> duty.kind() == Duty.Kind.PAIR)
                .toList();
    }

    @Override
    public boolean owing() {
        return !parts.isEmpty() || duties.pending(shard).anyMatch(duty -> duty.kind() == Duty.Kind.PAIR);
    }

    @Override
    public boolean urgent() {
        return open().stream().anyMatch(this::isSelfPair);
    }

    @Override
    public boolean endless() {
        return false;
    }

    @Override
    public Scenario plan(long n, long seed) {
        splitting = !parts.isEmpty();
        planned = splitting ? parts.pop() : cover(new Random(seed));
        return races.draw(planned, seed);
    }

    /** The pair with fewest tries, and then whichever tool adds most. A pair that keeps failing in a crowd goes alone. */
    private List<String> cover(Random random) {
        List<Duty> open = new ArrayList<>(open());
        Collections.shuffle(open, random);
        List<String> twice = withThemselves(open);
        if (!twice.isEmpty()) {
            return twice;
        }
        List<String> first = Collections.min(open, Comparator.comparingInt(duty -> duty.done() + misses(duty)))
                .names();
        Set<List<String>> left = open.stream().map(Duty::names).collect(Collectors.toSet());
        List<String> tools =
                open.stream().flatMap(duty -> duty.names().stream()).distinct().toList();
        List<String> chosen = new ArrayList<>(first);
        left.remove(first);
        while (chosen.size() < width && fruitless.getOrDefault(first, 0) < MOST_MISSES_IN_A_CROWD) {
            ToLongFunction<String> gain = tool -> spoils(tool, chosen)
                    ? 0
                    : chosen.stream()
                            .filter(other -> left.contains(Pairs.pair(tool, other)))
                            .count();
            String best = Collections.max(tools, Comparator.comparingLong(gain));
            if (gain.applyAsLong(best) == 0) {
                // It gains once its partner follows.
                Optional<Duty> apart = open.stream()
                        .filter(duty -> left.contains(duty.names())
                                && duty.names().stream().noneMatch(tool -> spoils(tool, chosen)))
                        .findFirst();
                if (apart.isEmpty() || chosen.size() + 2 > width) {
                    break;
                }
                best = apart.get().names().stream()
                        .filter(tool -> !chosen.contains(tool))
                        .findFirst()
                        .orElseThrow();
            }
            String next = best;
            chosen.forEach(other -> left.remove(Pairs.pair(next, other)));
            chosen.add(next);
        }
        return chosen;
    }

    private boolean isSelfPair(Duty duty) {
        return duty.names().get(0).equals(duty.names().get(1));
    }

    private int misses(Duty pair) {
        return fruitless.getOrDefault(pair.names(), 0);
    }

    private boolean spoils(String tool, List<String> batch) {
        return batch.stream().anyMatch(other -> unsafe.contains(Pairs.pair(tool, other)));
    }

    /** While many pairs are open, or each is slow to judge, each tool meets itself first. Its neighbours there are tried as well. */
    private List<String> withThemselves(List<Duty> open) {
        List<Duty> selves = open.stream()
                .filter(this::isSelfPair)
                .sorted(Comparator.comparingInt(duty -> duty.done() + misses(duty)))
                .toList();
        if (!selves.isEmpty() && misses(selves.get(0)) >= MOST_MISSES_IN_A_CROWD / 2) {
            return selves.get(0).names();
        }
        return open.size() <= MOST_AT_ONCE && !cautious
                ? List.of()
                : selves.stream()
                        .filter(duty -> misses(duty) < MOST_MISSES_IN_A_CROWD / 2)
                        .limit(width / 2)
                        .flatMap(duty -> duty.names().stream())
                        .toList();
    }

    @Override
    public void ran(Optional<Trial> trial) {
        boolean unexplained = trial.filter(made -> made.scenario().oracle() == Oracle.LIKELY_ORDERS
                        && made.evidence().comparison() == null)
                .isPresent();
        Set<List<String>> raced = trial.map(PairSearch::raced).orElse(Set.of());
        if (cautious
                && planned.size() <= PairRaces.NARROW
                && trial.filter(made -> made.suspicions().isEmpty()).isPresent()) {
            width = Math.min(WIDEST, width + 1);
        } else if (!splitting && planned.size() > PairRaces.NARROW) {
            // A server that refuses overlap lets only one call of a batch succeed.
            width = raced.size() < planned.size() / 2
                    ? Math.max(PairRaces.NARROW, planned.size() * 2 / 3)
                    : Math.min(WIDEST, width + 2);
        }
        // Splitting pays for finding one pair among many, and not while each tool has yet to meet itself.
        if (unexplained && (cautious || urgent())) {
            cautious = true;
            width = Math.max(2, planned.size() / 4);
            return;
        }
        if (unexplained) {
            split(planned);
            return;
        }
        if (planned.size() <= PairRaces.NARROW) {
            pairsOf(planned).forEach(pair -> narrowTries.merge(pair, 1, Integer::sum));
        }
        pairsOf(planned).stream().filter(pair -> !raced.contains(pair)).forEach(pair -> {
            int misses = fruitless.merge(
                    pair,
                    1,
                    (known, one) -> planned.size() > 2
                            ? Math.max(known, Math.min(known + 1, MOST_MISSES_IN_A_CROWD))
                            : known + 1);
            if (misses >= MOST_MISSES) {
                duties.change(Duty.Kind.PAIR, pair, duty -> duty.unjudged(trial));
            }
        });
    }

    /** Batches would keep failing for the same cause, so they start again from two tools, and grow while they are clean. */
    @Override
    public void failed(Trial trial) {
        cautious = true;
        width = 2;
        parts.clear();
        if (planned.size() == 2) {
            unsafe.addAll(pairsOf(planned));
        }
    }

    private static Set<List<String>> pairsOf(List<String> tools) {
        Set<List<String>> pairs = new LinkedHashSet<>();
        for (int i = 0; i < tools.size(); i++) {
            for (int j = 0; j < i; j++) {
                pairs.add(Pairs.pair(tools.get(i), tools.get(j)));
            }
        }
        return pairs;
    }

    /** Every two quarters together, so that each pair is in one of the parts. */
    private void split(List<String> tools) {
        for (int one = 0; one < 4; one++) {
            for (int other = 0; other < one; other++) {
                Set<Integer> quarters = Set.of(one, other);
                List<String> part = IntStream.range(0, tools.size())
                        .filter(i -> quarters.contains(i % 4))
                        .mapToObj(tools::get)
                        .sorted()
                        .toList();
                boolean due = pairsOf(part).stream()
                        .anyMatch(pair -> duties.find(Duty.Kind.PAIR, pair).isPresent()
                                && narrowTries.getOrDefault(pair, 0) < Duty.PAIR_TRIES);
                if (due && !parts.contains(part)) {
                    parts.push(part);
                }
            }
        }
        while (parts.size() > MOST_PARTS) {
            parts.removeLast();
        }
    }

    /**
     * The pairs that this trial has tried: their calls overlapped, the state was judged, and they did something. Of two or
     * three calls, or of two alike, one may rightly lose to the other.
     */
    static Set<List<String>> raced(Trial trial) {
        Scenario scenario = trial.scenario();
        Set<List<String>> pairs = new HashSet<>();
        if (trial.evidence().comparison() == null
                || scenario.disturbs()
                || scenario.start().twoProcesses()) {
            return pairs;
        }
        Map<Exchange, Call> calls = new LinkedHashMap<>();
        scenario.burst()
                .forEach(call -> trial.evidence().ledger().find(call.label()).ifPresent(made -> calls.put(made, call)));
        calls.forEach((made, call) -> calls.forEach((rival, other) -> {
            boolean contest = calls.size() <= PairRaces.NARROW || call.tool().equals(other.tool());
            if (!made.equals(rival)
                    && made.overlaps(rival)
                    && made.accepted()
                    && call.solo().writes()
                    && (rival.accepted() || contest)) {
                pairs.add(Pairs.pair(call.tool(), other.tool()));
            }
        }));
        return pairs;
    }
}
