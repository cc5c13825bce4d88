package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.scenario.Scenario;
import java.util.function.LongFunction;
import net.jqwik.api.Arbitrary;

/**
 * One shape of scenario. The campaign shares its time between generators by weight, so that a slow one cannot starve
 * the rest.
 *
 * @param batchArrays whether it sends JSON-RPC batch arrays
 * @param early whether its first scenario tells most of what it can, so that even a short run should get to it
 * @param tries how many of its scenarios a pass needs
 * @param scenarios by turn, so that each tool comes up before any comes up twice
 */
public record Generator(
        String name,
        double weight,
        boolean batchArrays,
        boolean early,
        int tries,
        LongFunction<Arbitrary<Scenario>> scenarios) {

    private static final int TRIES_BY_WEIGHT = 3;

    public static Generator of(String name, double weight, Arbitrary<Scenario> scenarios) {
        return inTurn(name, weight, turn -> scenarios);
    }

    static Generator inTurn(String name, double weight, LongFunction<Arbitrary<Scenario>> scenarios) {
        return new Generator(
                name, weight, false, false, (int) Math.max(1, Math.round(TRIES_BY_WEIGHT * weight)), scenarios);
    }

    Generator runEarly() {
        return new Generator(name, weight, batchArrays, true, tries, scenarios);
    }

    Generator withBatchArrays() {
        return new Generator(name, weight, true, early, tries, scenarios);
    }

    public Generator tries(int needed) {
        return new Generator(name, weight, batchArrays, early, needed, scenarios);
    }

    public Scenario draw(long turn, long seed) {
        return Draw.one(scenarios.apply(turn), seed);
    }
}
