package dev.mcprace.workload;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.ModelMapping;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Long histories of the operations that the user has mapped onto a model. */
final class ModelHistories {
    private static final int ROUNDS = 25;

    private ModelHistories() {}

    static Scenario plan(Planner planner, ServerModel model) {
        ModelMapping mapping = requireNonNull(model.profiles().hints().model());
        List<ModelMapping.Mapped> operations = List.copyOf(mapping.operations().values());
        List<String> keys = List.of(Markers.next(planner.random()), Markers.next(planner.random()));
        List<String> values = Stream.generate(() -> Markers.next(planner.random()))
                .limit(mapping.name().equals("queue") ? 1000 : 4)
                .toList();
        int connections = model.endpoint().manyClients() ? 3 : 1;
        List<Step> steps = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            // Every order of overlapping appends or enqueues is another state, so few of those overlap.
            int width = planner.between(2, mapping.name().matches("queue|text-map") ? 3 : 6);
            steps.add(new Step.Send(
                    IntStream.range(0, width)
                            .mapToObj(i -> call(planner, model, planner.oneOf(operations), keys, values)
                                    .on(i % connections))
                            .toList(),
                    Step.Packing.SEPARATE,
                    planner.oneOf(List.of(0L, 200L, 1000L))));
            steps.add(new Step.Await());
        }
        return planner.scenario(StateScenarios.NAME, steps)
                .judgedBy(Oracle.MODEL)
                .starting(start -> start.pristine(true));
    }

    private static Call call(
            Planner planner, ServerModel model, ModelMapping.Mapped mapped, List<String> keys, List<String> values) {
        Tool tool = model.endpoint().catalog().tool(mapped.tool()).orElseThrow();
        Optional<CallTemplate> known = model
                .where(template -> template.callsTool()
                        && template.params().path("name").asText().equals(mapped.tool()))
                .stream()
                .findFirst();
        ObjectNode arguments = known.map(template ->
                        template.params().withObjectProperty("arguments").deepCopy())
                .orElse(Json.object());
        BiConsumer<String, List<String>> choose = (field, pool) -> {
            boolean numeric = tool.inputSchema()
                    .path("properties")
                    .path(field)
                    .path("type")
                    .asText()
                    .matches("integer|number");
            if (!field.isEmpty()) {
                arguments.set(
                        field, Json.tree(numeric ? (Object) planner.between(1, pool.size()) : planner.oneOf(pool)));
            }
        };
        choose.accept(mapped.key(), keys);
        choose.accept(mapped.value(), values);
        choose.accept(mapped.expected(), values);
        arguments.setAll(mapped.arguments());
        return new Call(
                planner.label(),
                0,
                null,
                "tools/call",
                Json.object("name", mapped.tool(), "arguments", arguments),
                Map.of(),
                new Call.Solo(known.map(CallTemplate::millis).orElse(100L), false, true));
    }
}
