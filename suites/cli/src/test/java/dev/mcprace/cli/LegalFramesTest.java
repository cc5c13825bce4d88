package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.Settings;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.catalog.Schemas;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.history.Transport;
import dev.mcprace.learn.Discovery;
import dev.mcprace.learn.Survey;
import dev.mcprace.report.Stored;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.target.RealWorld;
import dev.mcprace.target.SystemClock;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.Endpoint;
import dev.mcprace.workload.Planner;
import dev.mcprace.workload.ServerModel;
import dev.mcprace.workload.Workloads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every frame that is meant to be legal fits the official schema of its revision. */
class LegalFramesTest {
    @ParameterizedTest
    @EnumSource(Revision.class)
    void framesOfEveryArmFitTheOfficialSchema(Revision revision) {
        JsonNode official =
                Json.parse(Stored.text(Fixtures.sharedData("mcp-schema").resolve(revision + ".json")));
        Settings settings = Fixtures.settings(
                "http --twin shared-buffer --twin answers-in-order --twin shared-subscriptions --twin shared-task-input",
                "all",
                revision.toString(),
                60,
                10);
        List<History> histories = new ArrayList<>();
        try (ServerRunner stage =
                new ServerRunner(RealWorld.INSTANCE, settings.target(), Transport.HTTP, settings.timeouts())) {
            Endpoint endpoint = new Discovery(stage, settings.timeouts(), revision).first();
            Profiles profiles = Profiles.of(endpoint.catalog().tools());
            Function<Scenario, Run> runner = scenario -> {
                stage.renewSessions();
                Run run = stage.run(scenario, profiles, Patience.BRIEF);
                histories.add(run.history());
                return run;
            };
            ServerModel model = new Survey(endpoint, settings.policy(), settings.target(), profiles, runner, 1)
                    .perform(
                            "ping",
                            List.of(),
                            List.of(),
                            SystemClock.INSTANCE.in(60_000),
                            SystemClock.INSTANCE.in(60_000),
                            looks -> false);
            // Those two send nothing new, and take most of the time.
            Workloads.in(Set.of()).stream()
                    .filter(workload -> !workload.name().matches("freezes|state"))
                    .flatMap(workload -> workload.arms(model).stream())
                    .filter(arm -> !arm.name().equals("1 and 1.0"))
                    .forEach(arm -> assertThat(runner.apply(arm.plan().apply(new Planner(1, revision)))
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
