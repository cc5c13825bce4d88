package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.scenario.Scenario;
import java.util.List;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Something that can be done to any scenario whose overlapping part is one burst. Layers are applied in their order. */
public record Variation(Layer layer, Function<Scenario, Arbitrary<Scenario>> apply) {
    public enum Layer {
        /** Which ids the calls have. */
        IDS,
        /** What happens to them in mid-flight. */
        FAULT,
        /** How we read and answer meanwhile. */
        PEER
    }

    /** The scenario with at most one variation of each layer, each layer with this chance. */
    public static Arbitrary<Scenario> any(List<Variation> variations, double chance, Scenario scenario) {
        Arbitrary<Scenario> varied = Arbitraries.just(scenario);
        for (Layer layer : Layer.values()) {
            List<Variation> options = variations.stream()
                    .filter(variation -> variation.layer == layer)
                    .toList();
            if (!options.isEmpty()) {
                varied = varied.flatMap(plain -> Draw.either(
                        chance,
                        Draw.oneOf(options).flatMap(variation -> variation.apply.apply(plain)),
                        Arbitraries.just(plain)));
            }
        }
        return varied;
    }
}
