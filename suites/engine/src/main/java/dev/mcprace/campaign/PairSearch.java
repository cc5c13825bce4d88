package dev.mcprace.campaign;

import dev.mcprace.artifact.Samples;
import dev.mcprace.compare.Comparison;
import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Action;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.workload.Aim;
import dev.mcprace.workload.PairAims;
import dev.mcprace.workload.PairRaces;
import dev.mcprace.workload.Preemptions;
import dev.mcprace.workload.StateScenarios;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Races each conflicting pair in each way that its duty lists, and decides what each try has paid for. */
final class PairSearch implements Source {

    /** Tries of a pair alone, in a row, after which it is given up. */
    private static final int MOST_MISSES = 16;

    /** The same for a further rival of a tool that has been given up with two, and so most likely is the cause. */
    private static final int MOST_FURTHER_MISSES = 3;

    /** A wider batch that is not explained says too little of any one of its pairs to put that first. */
    private static final int MOST_LEADS = 24;

    private static final int OTHER_CALLS = 2;
    private static final int SHARE_WITH_ITSELF = 2;
    private static final int LIKELIEST_WAYS = 6;

    private final PairRaces races;
    private final PairAims aims;
    private final LaterPaths laterPaths;
    private final boolean cheapResets;
    private final Duties duties;
    private final Shard shard;

    private final Map<List<String>, Pair> pairs = new LinkedHashMap<>();
    private final AtomicPairs atomicPairs;
    private final PairBatches batches;
    private final UnreachedPoints unreached;
    private final CriticalSections sections;
    private Map<Pair, Aim> planned = new LinkedHashMap<>();

    /** The race whose calls are being made in turn under the hook, in its place. */
    private @Nullable Scenario traced;

    private int spareRounds;
    private boolean anyTwoTried;
    private long callsWithItself;
    private long callsWithOthers;

    /**
     * Each shard takes its share of a pair's aims.
     *
     * @param cheapResets whether a trace is spared a cold start, which costs more than a race in lockstep does
     */
    PairSearch(ServerModel model, Duties duties, Shard shard, LaterPaths laterPaths, boolean cheapResets) {
        this.laterPaths = laterPaths;
        this.cheapResets = cheapResets;
        this.races = new PairRaces(model);
        this.aims = new PairAims(model);
        this.duties = duties;
        this.shard = shard;
        this.unreached = new UnreachedPoints(pairs.values(), duties, shard);
        this.sections = new CriticalSections(model.state().traces(), duties, shard);
        this.atomicPairs = new AtomicPairs(pairs.values(), duties, shard);
        List<Duty> likeliestFirst = duties.all().stream()
                .sorted(Comparator.comparing(duty -> !(duty.kind() == Duty.Kind.PAIR
                        && Set.copyOf(duty.names()).size() == 1
                        && aims.rewritesAFile(duty.names().get(0)))))
                .toList();
        for (Duty duty : likeliestFirst) {
            if (duty.kind() == Duty.Kind.PAIR && duty.obstacle() == Duty.Obstacle.TIME) {
                Pair pair = Pair.of(duty.names(), aims);
                pair.owe(duties, shard);
                pair.failed = pair.owed.isEmpty();
                pairs.put(pair.tools, pair);
            }
        }
        this.batches = new PairBatches(
                pairs,
                tool -> aims.bothAtomic(tool, tool),
                tool -> !model.state().writersOf(tool).isEmpty());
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
                                pair -> pair.owed.stream().mapToDouble(way -> 1.0 / batches.pairsInATry(pair, way)))
                        .sum());
    }

    @Override
    public boolean untried() {
        return anyWriteUntried() || open().anyMatch(pair -> pair.lead || (!pair.self() && !anyTwoTried));
    }

    private boolean anyWriteUntried() {
        return open().anyMatch(pair -> pair.self() && pair.done + pair.misses == 0);
    }

    @Override
    public boolean endless() {
        return pairs.values().stream().anyMatch(pair -> !pair.failed && !pair.givenUp);
    }

    @Override
    public Scenario plan(long seed) {
        if (open().findAny().isEmpty()) {
            addSpareRound();
        }
        Pair first = next();
        Aim aim =
                spareRounds == 0 ? sections.next(first) : first.owed.iterator().next();
        Aim varied = aim.after(first.misses, first.refusals);
        PairBatches.Batch batch = batches.around(first, aim);
        List<String> tools = batch.tools();
        planned = new LinkedHashMap<>(batch.aims());
        Scenario race = races.draw(
                tools,
                first.held(aim),
                varied,
                seed + Objects.hash(tools, varied.keys().name(), varied.round()));
        traced = race.start().pristine() && worthOnlyATrace(first) ? race : null;
        if (traced == null) {
            return race;
        }
        planned.keySet().removeIf(pair -> pair != first && !mayBeTraced(pair));
        return Preemptions.traced(race);
    }

    /** A trace needs no serial runs, and no noise in one tool can spoil it for the others. Few rivals are quickly raced. */
    private boolean worthOnlyATrace(Pair pair) {
        return spareRounds == 0
                && mayBeTraced(pair)
                && (pair.self() ? cheapResets : pair.tools.stream().anyMatch(batches::hasManyRivals));
    }

    private boolean mayBeTraced(Pair pair) {
        return pair.traceSuffices() && pair.tools.stream().noneMatch(tool -> batches.unsafe(tool, tool));
    }

    /**
     * Most races need only one tool, and pairs of two grow as the square, so a tool with itself gets most of the calls. After
     * its likeliest ways it is finished before the next, so that a run which is cut short has settled some. One that was seen
     * to change nothing has its first try, and then waits for the writes.
     */
    private Pair next() {
        boolean self = anyWriteUntried() || (!untried() && callsWithItself <= SHARE_WITH_ITSELF * callsWithOthers);
        return open().min(Comparator.comparing((Pair pair) -> pair.self() != self)
                        .thenComparing(pair -> !pair.lead)
                        .thenComparing(
                                pair -> pair.self() && pair.done + pair.misses > 0 && aims.quiet(pair.tools.get(0)))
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
                    .filter(way -> !pair.failed && !pair.givenUp)
                    .forEach(way -> pair.owed.add(
                            new Aim(way.keys(), way.reversed(), way.round() + spareRounds * rounds, way.point())));
        }
    }

    private static boolean someWriteWorked(Pair pair, Trial trial) {
        return trial.scenario().burst().stream()
                .anyMatch(call -> call.solo().writes() && pair.tools.contains(call.tool()) && worked(call, trial));
    }

    private static boolean worked(Call call, Trial trial) {
        return trial.evidence()
                .ledger()
                .find(call.label())
                .filter(Exchange::accepted)
                .isPresent();
    }

    /** Whether a sample that its calls share was gone at the end. */
    private static boolean tookASample(Trial trial) {
        Comparison compared = trial.evidence().comparison();
        return compared != null
                && trial.scenario().observation().contains(new Step.Look())
                && trial.scenario().burst().stream()
                        .filter(call -> Samples.ownFilesIn(call.params()).isEmpty())
                        .flatMap(call -> Samples.namedIn(call.params()).stream())
                        .map(sample -> ToolFacts.FILE + sample)
                        .anyMatch(sample -> compared.observed().items().keySet().stream()
                                .noneMatch(item -> item.equals(sample) || item.startsWith(sample + "/")));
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

    @Override
    public void ran(Trial trial, Findings.Standing standing) {
        anyTwoTried |= !planned.keySet().stream().allMatch(Pair::self);
        if (traced != null) {
            planned.forEach((pair, aim) -> traced(pair, aim, trial));
            laterPaths.traced(traced, trial);
        } else {
            Map.Entry<Pair, Aim> first = planned.entrySet().iterator().next();
            if (first.getKey().self() && tookASample(trial)) {
                batches.takingSamples.add(first.getKey().tools.get(0));
            }
            boolean asAimed = first.getKey().misses == 0;
            raced(trial, standing);
            if (asAimed && standing == Findings.Standing.CLEAR) {
                noteSection(first.getKey(), first.getValue(), trial);
            }
            boolean held = trial.evidence().history().did(Action.HOLD);
            if (spareRounds == 0
                    && (held
                            || (standing == Findings.Standing.CLEAR
                                    && worked(trial.scenario().burst().get(0), trial)))) {
                unreached.note(first.getKey(), first.getValue(), held);
            }
        }
        if (spareRounds == 0) {
            atomicPairs.settle();
        }
    }

    private void noteSection(Pair pair, Aim way, Trial trial) {
        List<Exchange> burst =
                trial.evidence().exchanges(Call.labels(trial.scenario().burst()));
        if (spareRounds == 0 && CriticalSections.tells(way) && burst.size() == 2 && !pair.owed.contains(way)) {
            sections.note(
                    pair, way, CriticalSections.Meeting.of(trial.evidence().history(), burst.get(0), burst.get(1)));
        }
    }

    /** Calls that each run in one slice have no other schedule than in turn. Any doubt of that is left to their race. */
    private void traced(Pair pair, Aim aim, Trial trial) {
        pair.lead = false;
        boolean atomic = trial.suspicions().isEmpty()
                && trial.complete()
                && trial.unknown().isEmpty()
                && trial.scenario().burst().stream()
                        .filter(call -> pair.tools.contains(call.tool()))
                        .allMatch(call ->
                                aims.inOneSlice(trial.evidence().history().traceOf(call.label())));
        if (atomic && someWriteWorked(pair, trial)) {
            pair.paid(aim, duties, shard);
            atomicPairs.traced(pair);
        } else if (atomic && !batches.alone(pair, aim)) {
            // Another call of the batch may be what turned its write away.
            pair.halvings++;
        } else {
            pair.inDoubt = true;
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
        // What a tool that can interleave has spoiled is not held against the atomic pairs of its batch.
        if (!held && !planned.keySet().stream().allMatch(pair -> pair.atomic)) {
            planned.keySet().removeIf(pair -> pair.atomic);
        }
        for (Map.Entry<Pair, Aim> entry : planned.entrySet()) {
            Pair pair = entry.getKey();
            Aim aim = entry.getValue();
            pair.inDoubt |= !held;
            pair.lead &= pair.done + pair.misses < LIKELIEST_WAYS;
            if ((standing == Findings.Standing.FAILED || standing == Findings.Standing.TOLERATED) && alone) {
                // More tries could only show again that the two are unsafe together.
                pair.failed = true;
                pair.owed.clear();
                duties.change(Duty.Kind.PAIR, pair.tools, Duty::closed);
                if (standing == Findings.Standing.FAILED && pair.self() && batches.hasManyRivals(pair.tools.get(0))) {
                    open().filter(rival -> rival.tools.contains(pair.tools.get(0)))
                            .forEach(rival -> rival.spare(pair.tools.get(0), duties, shard));
                }
            } else if (!alone && !aim.point().isEmpty() && !(raced.contains(pair.tools) && allWorked(pair, trial))) {
                // Another rival may be what turned it away.
                pair.heldAlone = true;
            } else if (alone && held && wasIdle(pair, aim, trial)) {
                pair.misses++;
            } else if (raced.contains(pair.tools)
                    || (held && pair.burstOnlyChecks && aim.point().isEmpty() && someWriteWorked(pair, trial))) {
                pair.paid(aim, duties, shard);
                pair.lead &= !trial.suspicions().isEmpty();
                pair.halvings -= alone || pair.halvings <= 1 ? 0 : 1;
                if (alone && !aim.point().isEmpty() && trial.suspicions().isEmpty() && allWorked(pair, trial)) {
                    pair.rejoin();
                }
            } else if (!alone) {
                batches.narrow(pair, trial.scenario().burst().size());
                pair.lead = trial.unknown().isPresent() && planned.size() <= MOST_LEADS;
            } else if (++pair.misses >= mostMisses(pair)) {
                pair.givenUp = true;
                pair.owed.clear();
                duties.change(Duty.Kind.PAIR, pair.tools, duty -> duty.unjudged(trial));
            } else if (standing == Findings.Standing.CLEAR && trial.unknown().isEmpty()) {
                pair.refusals++;
            }
        }
    }

    /**
     * On records of their own, neither write can rightly turn the other away. So one that was refused had a call which does
     * nothing, and its tool's other calls get a turn.
     */
    private static boolean wasIdle(Pair pair, Aim aim, Trial trial) {
        return aim.keys() == Aim.Keys.APART
                && !aim.point().isEmpty()
                && pair.misses < OTHER_CALLS
                && trial.suspicions().isEmpty()
                && trial.scenario().burst().stream()
                        .allMatch(call -> call.solo().writes())
                && !allWorked(pair, trial);
    }

    private int mostMisses(Pair pair) {
        return pair.tools.stream()
                        .anyMatch(tool -> pairs.values().stream()
                                        .filter(other -> other.givenUp && other.tools.contains(tool))
                                        .count()
                                > 1)
                ? MOST_FURTHER_MISSES
                : MOST_MISSES;
    }

    /** This tool was taken for atomic and has now yielded. */
    void promoted(String tool) {
        if (spareRounds == 0) {
            atomicPairs.promoted(tool);
        }
    }
}
