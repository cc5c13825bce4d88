package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.history.History;
import dev.mcprace.scenario.Scenario;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitrary;

/**
 * One shape of scenario, and what a pass needs of it.
 *
 * @param batchArrays whether it sends JSON-RPC batch arrays
 * @param tries how many of its scenarios have to hold: one for each case that it goes through, or a sample
 * @param condition what a run has to reach, to count as a try
 * @param moot what a run shows if further tries could show no more
 * @param retry the scenario for a second attempt, where the first could not be judged
 * @param scenarios by turn, so that each tool comes up before any comes up twice
 */
public record Generator(
        String name,
        boolean batchArrays,
        int tries,
        Predicate<History> condition,
        Predicate<History> moot,
        UnaryOperator<Scenario> retry,
        LongFunction<Arbitrary<Scenario>> scenarios) {
    public static Generator of(String name, Arbitrary<Scenario> scenarios) {
        return inTurn(name, turn -> scenarios);
    }

    static Generator inTurn(String name, LongFunction<Arbitrary<Scenario>> scenarios) {
        return new Generator(name, false, 1, history -> true, history -> false, UnaryOperator.identity(), scenarios);
    }

    Generator withBatchArrays() {
        return new Generator(name, true, tries, condition, moot, retry, scenarios);
    }

    public Generator tries(int needed) {
        return new Generator(name, batchArrays, needed, condition, moot, retry, scenarios);
    }

    Generator until(Predicate<History> reached) {
        return new Generator(name, batchArrays, tries, reached, moot, retry, scenarios);
    }

    Generator unless(Predicate<History> shown) {
        return new Generator(name, batchArrays, tries, condition, shown, retry, scenarios);
    }

    Generator retrying(UnaryOperator<Scenario> change) {
        return new Generator(name, batchArrays, tries, condition, moot, change, scenarios);
    }

    public Scenario draw(long turn, long seed) {
        return Draw.one(scenarios.apply(turn), seed);
    }
}
