package dev.mcprace.campaign;

import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.Aim;
import dev.mcprace.workload.PairAims;
import dev.mcprace.workload.PairRaces;
import dev.mcprace.workload.Preemptions;
import dev.mcprace.workload.StateScenarios;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Races each conflicting pair in each way that its duty lists. Pairs grow as the square, so those
 * that owe the same way share a batch. A pair that a batch leaves unjudged gets one of half the width next time.
 */
final class PairSearch implements Source {

    /** Tries of a pair alone, in a row, after which it is given up. */
    private static final int MOST_MISSES = 16;

    private static final int SHARE_WITH_ITSELF = 2;
    private static final int LIKELIEST_WAYS = 6;

    /** A tool with more rivals than this is held once for several of them. */
    private static final int FEW_RIVALS = 8;
    /** The writes of more rivals could undo each other. */
    private static final int MOST_RIVALS_IN_A_HOLD = 5;

    private final PairRaces races;
    private final PairAims aims;
    private final boolean cheapResets;
    private final Duties duties;
    private final Shard shard;

    private final Map<List<String>, Pair> pairs = new LinkedHashMap<>();
    private final Map<String, Integer> rivalsOf = new HashMap<>();
    private final AtomicPairs atomicPairs;
    private final Map<Pair, Aim> planned = new LinkedHashMap<>();

    /** Whether the planned calls are made in turn under the hook, in place of their race. */
    private boolean tracing;

    private int spareRounds;
    private long callsWithItself;
    private long callsWithOthers;

    /**
     * Each shard takes its share of a pair's aims.
     *
     * @param cheapResets whether a trace is spared a cold start, which costs more than a race in lockstep does
     */
    PairSearch(ServerModel model, Duties duties, Shard shard, boolean cheapResets) {
        this.cheapResets = cheapResets;
        this.races = new PairRaces(model);
        this.aims = new PairAims(model);
        this.duties = duties;
        this.shard = shard;
        this.atomicPairs = new AtomicPairs(pairs.values(), duties, shard);
        for (Duty duty : duties.all()) {
            if (duty.kind() == Duty.Kind.PAIR && duty.obstacle() == Duty.Obstacle.TIME) {
                Pair pair = Pair.of(duty.names(), aims);
                pair.owe(duties, shard);
                pair.failed = pair.owed.isEmpty();
                pairs.put(pair.tools, pair);
                pair.tools.stream().filter(tool -> !pair.self()).forEach(tool -> rivalsOf.merge(tool, 1, Integer::sum));
            }
        }
    }

    private Stream<Pair> open() {
        return pairs.values().stream().filter(pair -> !pair.owed.isEmpty());
    }

    @Override
    public String workload() {
        return StateScenarios.NAME;
    }

    @Override
    public String shape() {
        return "pairs";
    }

    @Override
    public int openDuties() {
        return spareRounds > 0 ? 0 : (int) open().count();
    }

    @Override
    public long triesLeft() {
        return spareRounds > 0
                ? 0
                : (long) Math.ceil(open().flatMapToDouble(
                                pair -> pair.owed.stream().mapToDouble(way -> 1.0 / pairsInATry(pair, way)))
                        .sum());
    }

    /** A batch covers about a quarter of the pairs that its width allows. */
    private int pairsInATry(Pair pair, Aim way) {
        if (sharesHold(pair, way)) {
            return MOST_RIVALS_IN_A_HOLD;
        }
        return alone(pair, way) ? 1 : Math.max(1, Math.min(pairs.size(), pair.width() * pair.width()) / 8);
    }

    @Override
    public boolean untried() {
        return open().anyMatch(pair -> pair.self() && pair.done + pair.misses == 0);
    }

    @Override
    public boolean endless() {
        return pairs.values().stream().anyMatch(pair -> !pair.failed && pair.misses < MOST_MISSES);
    }

    @Override
    public Scenario plan(long seed) {
        if (open().findAny().isEmpty()) {
            addSpareRound();
        }
        Pair first = next();
        Aim aim = first.owed.iterator().next();
        Aim varied = aim.after(first.misses, first.refusals);
        planned.clear();
        planned.put(first, aim);
        List<String> tools;
        if (sharesHold(first, aim)) {
            String held = first.held(aim);
            open().filter(pair -> pair != first
                            && pair.tools.contains(held)
                            && pair.owed.contains(pair.holding(held, aim))
                            && sharesHold(pair, pair.holding(held, aim)))
                    .limit(MOST_RIVALS_IN_A_HOLD - 1)
                    .forEach(pair -> planned.put(pair, pair.holding(held, aim)));
            tools = planned.keySet().stream()
                    .flatMap(pair -> pair.tools.stream())
                    .distinct()
                    .sorted()
                    .toList();
        } else {
            tools = alone(first, aim) ? first.tools : cover(first, aim);
            open().filter(pair -> tools.size() > 2
                            && !pair.self()
                            && tools.containsAll(pair.tools)
                            && pair.owed.contains(aim))
                    .forEach(pair -> planned.put(pair, aim));
        }
        Scenario race = races.draw(
                tools,
                first.held(aim),
                varied,
                seed + Objects.hash(tools, varied.keys().name(), varied.round()));
        tracing = cheapResets
                && spareRounds == 0
                && first.traceSuffices()
                && race.start().pristine();
        return tracing ? Preemptions.traced(race) : race;
    }

    /** While a tool with many rivals is held, several of them pass, one after the other. */
    private boolean sharesHold(Pair pair, Aim way) {
        return !pair.self() && !way.point().isEmpty() && hasManyRivals(pair.held(way)) && !pair.heldAlone;
    }

    private boolean hasManyRivals(String tool) {
        return rivalsOf.getOrDefault(tool, 0) > FEW_RIVALS;
    }

    /**
     * Most races need only one tool, and pairs of two grow as the square, so a tool with itself gets most of the calls. After
     * its likeliest ways it is finished before the next, so that a run which is cut short has settled some.
     */
    private Pair next() {
        boolean self = untried() || callsWithItself <= SHARE_WITH_ITSELF * callsWithOthers;
        return open().min(Comparator.comparing((Pair pair) -> pair.self() != self)
                        .thenComparingInt(pair -> pair.self()
                                ? Math.min(LIKELIEST_WAYS, pair.done + pair.misses)
                                : pair.done + pair.misses)
                        .thenComparingInt(pair -> pair.self() && pair.done + pair.misses >= LIKELIEST_WAYS
                                ? pair.owed.size() + pair.misses
                                : 0))
                .orElseThrow();
    }

    /** The same ways again, with other calls. */
    private void addSpareRound() {
        spareRounds++;
        for (Pair pair : pairs.values()) {
            int rounds = pair.aims.stream().mapToInt(Aim::round).max().orElse(0) + 1;
            pair.aims.stream()
                    .filter(way -> !pair.failed && pair.misses < MOST_MISSES)
                    .forEach(way -> pair.owed.add(
                            new Aim(way.keys(), way.reversed(), way.round() + spareRounds * rounds, way.point())));
        }
    }

    /** Two tools that are each unsafe with themselves would only spoil a batch. */
    private boolean alone(Pair pair, Aim way) {
        return pair.self()
                || !way.point().isEmpty()
                || pair.width() <= PairRaces.NARROW
                || pair.tools.stream().allMatch(tool -> unsafe(tool, tool));
    }

    private static boolean someWriteWorked(Pair pair, Trial trial) {
        return trial.scenario().burst().stream()
                .filter(call -> call.solo().writes() && pair.tools.contains(call.tool()))
                .anyMatch(call -> trial.evidence()
                        .ledger()
                        .find(call.label())
                        .filter(Exchange::accepted)
                        .isPresent());
    }

    private static boolean allWorked(Pair pair, Trial trial) {
        return trial
                .evidence()
                .exchanges(Call.labels(trial.scenario().burst().stream()
                        .filter(call -> pair.tools.contains(call.tool()))
                        .toList()))
                .stream()
                .allMatch(Exchange::accepted);
    }

    private boolean unsafe(String one, String other) {
        Pair pair = pairs.get(Pairs.pair(one, other));
        return pair != null && pair.failed;
    }

    /** The pair, and then whichever tool adds most pairs that owe this aim. Atomic tools keep to themselves. */
    private List<String> cover(Pair first, Aim aim) {
        List<Pair> wanting = open().filter(
                        pair -> pair.owed.contains(aim) && !alone(pair, aim) && (pair.atomic || !first.atomic))
                .toList();
        SortedSet<String> chosen = new TreeSet<>(first.tools);
        while (chosen.size() < first.width()) {
            Map<String, Long> gains = wanting.stream()
                    .filter(pair -> chosen.contains(pair.tools.get(0)) != chosen.contains(pair.tools.get(1)))
                    .map(pair -> pair.tools.get(chosen.contains(pair.tools.get(0)) ? 1 : 0))
                    .collect(Collectors.groupingBy(tool -> tool, TreeMap::new, Collectors.counting()));
            Optional<String> best = gains.entrySet().stream()
                    .filter(gain -> chosen.stream().noneMatch(tool -> unsafe(tool, gain.getKey())))
                    .max(Map.Entry.comparingByValue())
                    .map(Map.Entry::getKey);
            if (best.isEmpty()) {
                break;
            }
            chosen.add(best.get());
        }
        return List.copyOf(chosen);
    }

    @Override
    public void ran(Trial trial, Findings.Standing standing) {
        if (tracing) {
            planned.forEach((pair, aim) -> traced(pair, aim, trial));
        } else {
            raced(trial, standing);
        }
        if (spareRounds == 0) {
            atomicPairs.settle();
        }
    }

    /** Calls that each run in one slice have no other schedule than in turn. Any doubt of that is left to their race. */
    private void traced(Pair pair, Aim aim, Trial trial) {
        List<Call> calls = trial.scenario().burst();
        pair.traceFailed = !trial.suspicions().isEmpty()
                || !trial.complete()
                || trial.unknown().isPresent()
                || !someWriteWorked(pair, trial)
                || !calls.stream()
                        .allMatch(call ->
                                aims.inOneSlice(trial.evidence().history().traceOf(call.label())));
        if (!pair.traceFailed) {
            pair.paid(aim, duties, shard);
        }
    }

    private void raced(Trial trial, Findings.Standing standing) {
        boolean alone = planned.size() == 1
                && trial.scenario().burst().stream().map(Call::tool).distinct().count() <= 2;
        int calls = trial.scenario().calls().size();
        boolean self = planned.keySet().stream().allMatch(Pair::self);
        callsWithItself += self ? calls : 0;
        callsWithOthers += self ? 0 : calls;
        Set<List<String>> raced = standing == Findings.Standing.CLEAR ? Pairs.raced(trial) : Set.of();
        boolean held = standing == Findings.Standing.CLEAR && trial.unknown().isEmpty();
        // Where a tool that can interleave is in the batch, the atomic ones get another try by themselves.
        if (!held && !planned.keySet().stream().allMatch(pair -> pair.atomic)) {
            planned.keySet().forEach(pair -> pair.unexplained = true);
            planned.keySet().removeIf(pair -> pair.atomic);
        }
        for (Map.Entry<Pair, Aim> entry : planned.entrySet()) {
            Pair pair = entry.getKey();
            Aim aim = entry.getValue();
            pair.unexplained = !held;
            if ((standing == Findings.Standing.FAILED || standing == Findings.Standing.TOLERATED) && alone) {
                // More tries could only show again that the two are unsafe together.
                pair.failed = true;
                pair.owed.clear();
                duties.change(Duty.Kind.PAIR, pair.tools, Duty::closed);
                if (standing == Findings.Standing.FAILED && pair.self() && hasManyRivals(pair.tools.get(0))) {
                    open().filter(rival -> rival.tools.contains(pair.tools.get(0)))
                            .forEach(rival -> rival.spare(pair.tools.get(0), duties, shard));
                }
            } else if (!alone && !aim.point().isEmpty() && !(raced.contains(pair.tools) && allWorked(pair, trial))) {
                // Another rival may be what turned it away.
                pair.heldAlone = true;
            } else if (raced.contains(pair.tools)
                    || (held && pair.burstOnlyChecks && aim.point().isEmpty() && someWriteWorked(pair, trial))) {
                pair.paid(aim, duties, shard);
                pair.halvings -= alone || pair.halvings == 0 ? 0 : 1;
                if (alone && !aim.point().isEmpty() && trial.suspicions().isEmpty() && allWorked(pair, trial)) {
                    pair.rejoin();
                }
            } else if (!alone) {
                pair.halvings++;
            } else if (++pair.misses >= MOST_MISSES) {
                pair.owed.clear();
                duties.change(Duty.Kind.PAIR, pair.tools, duty -> duty.unjudged(trial));
            } else if (standing == Findings.Standing.CLEAR && trial.unknown().isEmpty()) {
                pair.refusals++;
            }
        }
    }

    /** This tool was taken for atomic and has now yielded. */
    void promoted(String tool) {
        if (spareRounds == 0) {
            atomicPairs.promoted(tool);
        }
    }
}
