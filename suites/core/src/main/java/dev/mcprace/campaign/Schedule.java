package dev.mcprace.campaign;

import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.Planner;
import dev.mcprace.workload.ServerModel;
import dev.mcprace.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Shares time between the arms of one lane: the arm that has had least for its weight goes next. */
final class Schedule {
    private static final double SETTLED_DISCOUNT = 8;
    private static final double HEAVY = 2;
    private static final double HEAD_START = 0.003;
    private static final int EXTRA_TURNS = 3;

    /** One arm's turn. */
    static final class Turn {
        private final String workload;
        private final Workload.Arm arm;
        private double cost;
        private long taken;
        private int owed;

        Turn(String workload, Workload.Arm arm) {
            this.workload = workload;
            this.arm = arm;
        }

        String workload() {
            return workload;
        }

        String name() {
            return workload + " (" + arm.name() + ")";
        }

        void drop() {
            cost = Double.POSITIVE_INFINITY;
        }

        /** An arm that only shows a known finding again has less to give. */
        void charge(long nanos, boolean showedKnownFinding) {
            cost += nanos / arm.weight() * (showedKnownFinding ? SETTLED_DISCOUNT : 1);
        }
    }

    private final ServerModel model;
    private final long seed;
    private final Shard shard;
    private final List<Turn> turns = new ArrayList<>();

    Schedule(List<Workload> workloads, ServerModel model, Settings settings) {
        this.shard = settings.shard();
        this.model = model;
        this.seed = settings.seed();
        for (Workload workload : workloads) {
            workload.arms(model).stream()
                    .filter(arm -> arm.usesBatches() || !model.endpoint().onlyBatches())
                    .forEach(arm -> turns.add(new Turn(workload.name(), arm)));
        }
        // One turn of every arm can outlast a short budget, so the heavy arms get a head start, and then the early ones
        // go.
        turns.sort(Comparator.comparing((Turn turn) -> !(turn.arm.early() && turn.arm.weight() >= HEAVY))
                .thenComparingDouble(turn -> -turn.arm.weight()));
        turns.forEach(turn -> turn.cost = Math.min((double) settings.time().toNanos(), 60e9)
                * HEAD_START
                * (turn.arm.weight() >= HEAVY ? 0 : turn.arm.early() ? 1 : 1.5));
    }

    ServerModel model() {
        return model;
    }

    Set<String> workloads() {
        return turns.stream().map(Turn::workload).collect(Collectors.toSet());
    }

    /** The heavy and the early arms, or else the rest. */
    List<Turn> turns(boolean urgent) {
        return turns.stream()
                .filter(turn -> urgent == (turn.arm.weight() >= HEAVY || turn.arm.early()))
                .toList();
    }

    Optional<Turn> next() {
        return turns.stream()
                .min(Comparator.comparing((Turn turn) -> turn.owed == 0).thenComparingDouble(turn -> turn.cost));
    }

    /** The workload's early arms go next, a few times, whatever they have had. */
    void repeatEarlyArms(String workload) {
        turns.stream()
                .filter(turn -> turn.workload.equals(workload) && turn.arm.early())
                .forEach(turn -> turn.owed = EXTRA_TURNS);
    }

    /** The n-th scenario of an arm depends on the seed and n, not on how time was shared. */
    Scenario plan(Turn turn) {
        long armSeed = new SplittableRandom(seed
                        + (turn.workload + turn.arm.name() + model.endpoint().revision()).hashCode())
                .nextLong();
        long n = shard.nth(turn.taken++);
        turn.owed = Math.max(0, turn.owed - 1);
        return turn.arm.plan().apply(new Planner(armSeed + n, model.endpoint().revision()).at(n));
    }
}
