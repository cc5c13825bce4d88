package dev.mcprace.campaign;

import dev.mcprace.confirm.Tester;
import dev.mcprace.model.ServerModel;
import dev.mcprace.run.Runner;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.Combinations;
import dev.mcprace.workload.Generator;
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
    private static final double HEAD_START = 0.003;

    /** What a workload's generators have had together. Each of ten slow ones must not get a turn before a quick workload has one. */
    private static final class Share {
        private double weight;
        private double nanos;
    }

    /** One generator's turn. */
    static final class Turn {
        private final String workload;
        private final Share share;
        private final Generator generator;
        private double cost;
        private long taken;

        Turn(String workload, Share share, Generator generator) {
            this.share = share;
            this.workload = workload;
            this.generator = generator;
        }

        String workload() {
            return workload;
        }

        String name() {
            return workload + " (" + generator.name() + ")";
        }

        void drop() {
            cost = Double.POSITIVE_INFINITY;
        }

        /** A generator that only shows a known finding again has less to give. */
        void charge(long nanos, boolean showedKnownFinding) {
            cost += nanos / generator.weight() * (showedKnownFinding ? SETTLED_DISCOUNT : 1);
            share.nanos += nanos;
        }
    }

    final ServerModel model;
    final Tester tester;
    private final long seed;
    private final Shard shard;
    private final List<Turn> turns = new ArrayList<>();

    Schedule(List<Workload> workloads, ServerModel model, Runner runner, Settings settings) {
        this.model = model;
        this.tester = new Tester(runner, model.profiles());
        this.seed = settings.seed();
        this.shard = settings.shard();
        Combinations combinations = new Combinations(workloads);
        for (Workload workload : workloads) {
            Share share = new Share();
            Stream.concat(workload.generators(model).stream(), combinations.generators(workload, model).stream())
                    .filter(generator ->
                            generator.batchArrays() || !model.endpoint().onlyBatches())
                    .forEach(generator -> {
                        share.weight += generator.weight();
                        turns.add(new Turn(workload.name(), share, generator));
                    });
        }
        // One turn of each can outlast a short budget, so the heavy ones get a head start, and then the early ones go.
        turns.sort(Comparator.comparing((Turn turn) -> !(turn.generator.early() && turn.generator.weight() >= HEAVY))
                .thenComparingDouble(turn -> -turn.generator.weight()));
        turns.forEach(turn -> turn.cost = Math.min((double) settings.time().toNanos(), 60e9)
                * HEAD_START
                * (turn.generator.weight() >= HEAVY ? 0 : turn.generator.early() ? 1 : 1.5));
    }

    Set<String> workloads() {
        return turns.stream().map(Turn::workload).collect(Collectors.toSet());
    }

    /** The heavy and the early ones, or else the rest. */
    List<Turn> turns(boolean urgent) {
        return turns.stream()
                .filter(turn -> urgent == (turn.generator.weight() >= HEAVY || turn.generator.early()))
                .toList();
    }

    Optional<Turn> next() {
        return turns.stream()
                .min(Comparator.comparingDouble(
                                (Turn turn) -> Math.max(turn.cost, turn.share.nanos / turn.share.weight))
                        .thenComparingDouble(turn -> turn.cost));
    }

    /** A generator's n-th scenario depends on the seed, the model and n, and not on how time was shared. */
    Scenario plan(Turn turn) {
        long n = shard.nth(turn.taken++);
        long own = new SplittableRandom(seed + (turn.name() + model.endpoint().revision()).hashCode()).nextLong();
        return Workloads.finished(turn.generator.draw(n, own + n), model.endpoint());
    }
}
