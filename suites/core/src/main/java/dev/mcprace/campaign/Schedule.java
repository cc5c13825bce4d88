package dev.mcprace.campaign;

import dev.mcprace.confirm.Tester;
import dev.mcprace.model.ServerModel;
import dev.mcprace.run.Runner;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.Combinations;
import dev.mcprace.workload.StateScenarios;
import dev.mcprace.workload.Workload;
import dev.mcprace.workload.Workloads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shares time between the generators of one server model: the one that has had least for its weight goes next. */
final class Schedule {
    private static final double SETTLED_DISCOUNT = 8;
    private static final double HEAVY = 2;
    private static final double PAIRS_WEIGHT = 30;
    private static final double URGENT_SHARE = 0.7;
    private static final double HEAD_START = 0.003;

    /** What a workload's generators have had together. Each of ten slow ones must not get a turn before a quick workload has one. */
    private static final class Share {
        private double weight;
        private double nanos;
    }

    /** One source's turn. */
    static final class Turn {
        final Source source;
        private final String workload;
        private final String shape;
        private final Share share;
        private final double weight;
        private final boolean early;
        private double cost;
        private long nanos;
        private long taken;

        Turn(String workload, String shape, Share share, double weight, boolean early, Source source) {
            this.workload = workload;
            this.shape = shape;
            this.share = share;
            this.weight = weight;
            this.early = early;
            this.source = source;
            share.weight += weight;
        }

        String workload() {
            return workload;
        }

        String name() {
            return workload + " (" + shape + ")";
        }

        void drop() {
            cost = Double.POSITIVE_INFINITY;
        }

        /** A generator that only shows a known finding again has less to give. */
        void charge(long nanos, boolean showedKnownFinding) {
            cost += nanos / weight * (showedKnownFinding ? SETTLED_DISCOUNT : 1);
            share.nanos += nanos;
            this.nanos += nanos;
        }
    }

    final ServerModel model;
    final Tester tester;
    private final long seed;
    private final Shard shard;
    private final List<Turn> turns = new ArrayList<>();
    private final List<Turn> waiting = new ArrayList<>();
    /** What the optional workloads would like to do, which a pass does not need. */
    private final Duties extras = new Duties();

    Schedule(List<Workload> workloads, ServerModel model, Runner runner, Settings settings, Duties duties) {
        this.model = model;
        this.tester = new Tester(runner, model.profiles());
        this.seed = settings.seed();
        this.shard = settings.shard();
        boolean first = duties.all().stream().noneMatch(duty -> duty.kind() == Duty.Kind.PROBE);
        Combinations combinations = new Combinations(workloads);
        for (Workload workload : workloads) {
            boolean optional = workload.onlyWarns()
                    && !settings.suites().contains(workload.name())
                    && !settings.grading().raises(workload.name());
            if (workload.onlyWarns() && !first) {
                continue;
            }
            Share share = new Share();
            Stream.concat(workload.generators(model).stream(), combinations.generators(workload, model).stream())
                    .filter(generator ->
                            generator.batchArrays() || !model.endpoint().onlyBatches())
                    .forEach(generator -> (optional ? waiting : turns)
                            .add(new Turn(
                                    workload.name(),
                                    generator.name(),
                                    share,
                                    generator.weight(),
                                    generator.early(),
                                    new Probe(
                                            workload.name(),
                                            generator,
                                            model.endpoint().revision(),
                                            first,
                                            optional ? extras : duties,
                                            shard))));
            if (workload.name().equals(StateScenarios.NAME)
                    && !model.state().writers().isEmpty()) {
                turns.add(new Turn(
                        workload.name(), "pairs", share, PAIRS_WEIGHT, false, new PairSearch(model, duties, shard)));
            }
        }
        // One turn of each can outlast a short budget, so the heavy ones get a head start, and then the early ones go.
        turns.sort(Comparator.comparing((Turn turn) -> !(turn.early && turn.weight >= HEAVY))
                .thenComparingDouble(turn -> -turn.weight));
        turns.forEach(turn -> turn.cost = Math.min((double) settings.time().toNanos(), 60e9)
                * HEAD_START
                * (turn.weight >= HEAVY ? 0 : turn.early ? 1 : 1.5));
    }

    void admitOptional() {
        turns.addAll(waiting);
        waiting.clear();
    }

    List<String> unfinishedOptional() {
        return extras.gaps(shard).stream().map(Gap::subject).toList();
    }

    Set<String> workloads() {
        return Stream.concat(turns.stream(), waiting.stream())
                .map(Turn::workload)
                .collect(Collectors.toSet());
    }

    /** The heavy and the early ones, or else the rest. */
    List<Turn> turns(boolean urgent) {
        return turns.stream()
                .filter(turn -> urgent == (turn.weight >= HEAVY || turn.early))
                .toList();
    }

    boolean urgent() {
        return turns.stream().anyMatch(turn -> turn.source.urgent());
    }

    boolean owing() {
        return turns.stream().anyMatch(turn -> turn.source.owing());
    }

    Optional<Turn> next(boolean onlyOwing) {
        long spent = turns.stream().mapToLong(turn -> turn.nanos).sum();
        return turns.stream()
                .filter(turn -> turn.source.urgent() && turn.nanos < spent * URGENT_SHARE)
                .findFirst()
                .or(() -> leastServed(onlyOwing));
    }

    private Optional<Turn> leastServed(boolean onlyOwing) {
        return turns.stream()
                .filter(turn -> turn.source.owing() || (!onlyOwing && turn.source.endless()))
                .min(Comparator.comparingDouble(
                                (Turn turn) -> Math.max(turn.cost, turn.share.nanos / turn.share.weight))
                        .thenComparingDouble(turn -> turn.cost));
    }

    /** A generator's n-th scenario depends on the seed, the model and n, and not on how time was shared. */
    Scenario plan(Turn turn) {
        long n = shard.nth(turn.taken++);
        long own = new SplittableRandom(seed + (turn.name() + model.endpoint().revision()).hashCode()).nextLong();
        return Workloads.finished(turn.source.plan(n, own + n), model, own + n);
    }
}
