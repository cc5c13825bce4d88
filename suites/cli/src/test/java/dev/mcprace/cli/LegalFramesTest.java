package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.Settings;
import dev.mcprace.catalog.Schemas;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.learn.Discovery;
import dev.mcprace.learn.Learner;
import dev.mcprace.learn.LearningOptions;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Hints;
import dev.mcprace.model.ServerModel;
import dev.mcprace.report.Stored;
import dev.mcprace.run.Mode;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.simulation.SimulatedWorld;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.Workloads;
import dev.mcprace.world.World;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every frame that is meant to be legal fits the official schema of its revision. */
class LegalFramesTest {
    @ParameterizedTest
    @EnumSource(Revision.class)
    void framesOfEveryGeneratorFitTheOfficialSchema(Revision revision) {
        JsonNode official =
                Json.parse(Stored.text(Fixtures.sharedData("mcp-schema").resolve(revision + ".json")));
        Settings settings = Fixtures.settings(
                "http --twin shared-buffer --twin answers-in-order --twin shared-subscriptions --twin shared-task-input",
                "all",
                revision.toString(),
                60,
                10);
        List<History> histories = new ArrayList<>();
        World world = new SimulatedWorld(1);
        try (ServerRunner runner =
                new ServerRunner(world, settings.target(), settings.timeouts(), run -> histories.add(run.history()))) {
            Endpoint endpoint = new Discovery(runner, settings.timeouts(), revision).first();
            ServerModel model = new Learner(
                            runner,
                            endpoint,
                            new LearningOptions(
                                    settings.policy(), Hints.NONE, List.of(), null, false, Cases.NONE, false),
                            1,
                            (run, profiles) -> {})
                    .learn(Optional.empty(), settings.time(), world.clock().in(settings.time()), (early, millis) -> {})
                    .model();
            Workloads.in(Set.of()).stream()
                    .flatMap(workload -> workload.generators(model).stream())
                    .filter(generator -> !generator.name().equals("1 and 1.0"))
                    .forEach(generator -> assertThat(runner.run(
                                            generator.draw(0, 1),
                                            model.profiles(),
                                            new Mode(WaitLimit.BRIEF, false, true))
                                    .ledger()
                                    .exchanges())
                            .isNotEmpty());
        }

        List<Frame> frames = histories.stream()
                .flatMap(history -> history.all(Event.Sent.class))
                .map(Event.Sent::frame)
                .toList();
        Map<String, JsonNode> schemas = new HashMap<>();
        BiConsumer<String, JsonNode> require = (definition, value) -> assertThat(
                        Schemas.validate(schemas.computeIfAbsent(definition, name -> schemaFor(official, name)), value))
                .as(definition + " " + Text.clip(value.toString(), 300))
                .contains(List.of());
        assertThat(frames).hasSizeGreaterThan(100);
        Set<String> forms = new HashSet<>();
        for (Frame frame : frames.stream()
                .filter(frame -> forms.add(frame.text().replaceAll("zq\\w+|\\d{3,}", "")))
                .toList()) {
            require.accept("JSONRPCMessage", frame.json());
            for (Message message : frame.messages()) {
                // The tasks of 2026-07-28 are an extension, which the core schema does not describe.
                if (message.isRequest()
                        && !(revision.stateless() && message.method().startsWith("tasks/"))) {
                    require.accept("ClientRequest", message.json());
                } else if (message.isNotification()) {
                    require.accept("ClientNotification", message.json());
                } else if (message.json().has("result")) {
                    require.accept(
                            message.result().has("roots")
                                    ? "ListRootsResult"
                                    : message.result().has("action")
                                            ? "ElicitResult"
                                            : message.result().has("model") ? "CreateMessageResult" : "EmptyResult",
                            message.result());
                }
            }
        }
    }

    private static JsonNode schemaFor(JsonNode official, String definition) {
        String folder = official.has("$defs") ? "$defs" : "definitions";
        return Json.object(
                "$schema",
                official.path("$schema"),
                folder,
                official.path(folder),
                "allOf",
                Json.array(Json.object("$ref", "#/" + folder + "/" + definition)));
    }
}
