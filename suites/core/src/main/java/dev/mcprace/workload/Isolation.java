package dev.mcprace.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Progress, logs, subscriptions and tasks stay with their owner, and a ping is answered beside a slow call. */
final class Isolation implements Workload {
    private static final String NAME = "isolation";
    private static final long SLOW_MILLIS = 500;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Arm> arms =
                new ArrayList<>(List.of(Arm.early("progress and logs", 0.8, planner -> chatter(planner, model))));
        List<CallTemplate> slow = model.where(template -> template.callsTool() && template.millis() >= SLOW_MILLIS);
        if (!slow.isEmpty()
                && !model.where(template -> template.method().equals("ping")).isEmpty()) {
            arms.add(Arm.early(
                    "ping",
                    0.1,
                    planner -> planner.scenario(
                            NAME,
                            Step.Send.of(planner.call(planner.inTurn(slow))),
                            new Step.Pause(80),
                            Step.Send.of(planner.plain("ping", Json.object())))));
        }
        JsonNode capabilities = endpoint.catalog().capabilities();
        boolean subscribable = capabilities.at("/resources/subscribe").asBoolean();
        if (endpoint.revision().stateless()
                && (subscribable
                        || capabilities.findValues("listChanged").stream().anyMatch(JsonNode::asBoolean))) {
            arms.add(Arm.early("listen", 0.4, planner -> listen(planner, model)));
        } else if (subscribable
                && endpoint.sessions()
                && endpoint.manyClients()
                && uri(endpoint).isPresent()) {
            arms.add(Arm.early("subscribe", 0.4, planner -> subscribe(planner, model)));
        }
        if (!model.having(CallTemplate.Trait.TASK).isEmpty()) {
            arms.add(Arm.early("tasks", 0.6, planner -> tasks(planner, model)));
        }
        return arms;
    }

    private static Optional<String> uri(Endpoint endpoint) {
        return endpoint.catalog().resources().stream()
                .map(resource -> resource.path("uri").asText())
                .filter(Policy::mayRead)
                .findFirst();
    }

    /** Two clients talk and a third only listens, so whatever reaches the third is someone else's. */
    private static Scenario chatter(Planner planner, ServerModel model) {
        Endpoint endpoint = model.endpoint();
        int clients = endpoint.manyClients() ? 3 : 1;
        List<Step> steps = new ArrayList<>();
        boolean setsLevel = !endpoint.revision().stateless()
                && endpoint.catalog().capabilities().has("logging");
        steps.add(Step.Send.together(IntStream.range(0, clients)
                .mapToObj(client -> (setsLevel
                                ? planner.plain("logging/setLevel", Json.object("level", "debug"))
                                : planner.plain("tools/list", Json.object()))
                        .on(client))
                .toList()));
        List<Call> calls = Peers.calls(planner, planner.inTurn(model.talkative()), 4);
        steps.addAll(List.of(
                new Step.Await(),
                new Step.Send(
                        IntStream.range(0, calls.size())
                                .mapToObj(i -> {
                                    Call call = Peers.withProgress(planner, calls.get(i))
                                            .on(i % Math.min(2, clients));
                                    return endpoint.revision().stateless() && i % 2 == 0
                                            ? call.withMeta(Envelope.META + "logLevel", "debug")
                                            : call;
                                })
                                .toList(),
                        Step.Packing.SEPARATE,
                        planner.oneOf(List.of(0L, 2000L))),
                new Step.Await(),
                new Step.Pause(10)));
        return planner.scenario(NAME, steps);
    }

    private static List<Step> stir(Planner planner, ServerModel model) {
        return List.of(
                Step.Send.together(Stream.generate(() -> planner.call(model.quickTools()))
                        .limit(model.quickTools().get(0).millis() > 250 ? 1 : 6)
                        .toList()),
                new Step.Await(),
                new Step.Pause(40));
    }

    private static Scenario subscribe(Planner planner, ServerModel model) {
        List<Step> steps = new ArrayList<>(List.of(
                Step.Send.of(
                        planner.plain(
                                "resources/subscribe",
                                Json.object("uri", uri(model.endpoint()).orElseThrow())),
                        planner.plain("tools/list", Json.object()).on(1)),
                new Step.Await()));
        steps.addAll(stir(planner, model));
        return planner.scenario(NAME, steps);
    }

    private static Scenario listen(Planner planner, ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Call> listens = List.of(
                planner.plain(
                        "subscriptions/listen",
                        Json.object(
                                "notifications",
                                Json.object(
                                        "resourceSubscriptions",
                                        uri(endpoint).stream().toList(),
                                        "resourcesListChanged",
                                        true))),
                planner.plain(
                                "subscriptions/listen",
                                Json.object("notifications", Json.object("toolsListChanged", true)))
                        .on(endpoint.manyClients() ? 1 : 0));
        List<Step> steps =
                new ArrayList<>(List.of(Step.Send.together(listens), new Step.Pause(planner.oneOf(List.of(0L, 30L)))));
        steps.addAll(stir(planner, model));
        listens.forEach(
                call -> steps.add(endpoint.streamPerCall() ? new Step.Drop(call.label()) : Step.Cancel.of(call)));
        return planner.scenario(NAME, steps);
    }

    private static Scenario tasks(Planner planner, ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Call> calls = Peers.calls(planner, planner.pick(model.having(CallTemplate.Trait.TASK)), 6);
        List<Step> steps = new ArrayList<>(List.of(
                Step.Send.together(IntStream.range(0, calls.size())
                        .mapToObj(i -> calls.get(i).on(endpoint.manyClients() ? i % 2 : 0))
                        .toList()),
                new Step.Await()));
        if (endpoint.manyClients()
                && endpoint.sessions()
                && endpoint.catalog().capabilities().path("tasks").has("list")) {
            steps.add(Step.Send.of(planner.plain("tasks/list", Json.object()).on(2)));
        }
        return planner.scenario(NAME, steps);
    }
}
