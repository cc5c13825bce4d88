package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.model.CallClass;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.scenario.Scenario;
import java.util.List;
import java.util.function.Function;
import net.jqwik.api.Arbitrary;

/** Any batch with any id scheme, fault and awkward peer of the chosen workloads. It finds what no aimed shape has thought of. */
public record Combinations(List<Workload> chosen) {
    public List<Variation> variations(ServerModel model) {
        return chosen.stream()
                .flatMap(workload -> workload.variations(model).stream())
                .toList();
    }

    /** Those that a workload gets beside its own. */
    public List<Generator> generators(Workload workload, ServerModel model) {
        List<Variation> variations = variations(model);
        StateFacts facts = model.state();
        if (workload instanceof StateRaces && facts.resettable() && !variations.isEmpty()) {
            StateScenarios scenarios = new StateScenarios(model);
            return List.of(Generator.inTurn(
                            "combined",
                            turn -> Draw.either(
                                            0.5,
                                            new PairRaces(model).sameTool(facts.provenWriters(), turn),
                                            scenarios.severalTools(turn))
                                    .flatMap(scenario -> Variation.any(variations, 0.6, scenario)))
                    // A fault cannot land inside a call that never yields.
                    .tries(
                            facts.provenWriters().stream()
                                            .allMatch(
                                                    writer -> facts.traces().classOf(writer.tool()) == CallClass.ATOMIC)
                                    ? 1
                                    : 5));
        }
        // Its own variation always, and those of the other layers at times.
        Arbitrary<Scenario> batch = new Batches(model, workload.name()).mixed(2, 8);
        List<Arbitrary<Scenario>> combined = workload.variations(model).stream()
                .map(own -> batch.flatMap(scenario -> Variation.any(
                                variations.stream()
                                        .filter(other -> other.layer().compareTo(own.layer()) < 0)
                                        .toList(),
                                0.5,
                                scenario))
                        .flatMap(own.apply())
                        .flatMap(scenario -> Variation.any(
                                variations.stream()
                                        .filter(other -> other.layer().compareTo(own.layer()) > 0)
                                        .toList(),
                                0.5,
                                scenario)))
                .toList();
        return combined.isEmpty()
                ? List.of()
                : List.of(Generator.of("combined", Draw.oneOf(combined).flatMap(Function.identity())));
    }
}
