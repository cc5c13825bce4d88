package dev.mcprace.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.generate.Draw;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;

/** Progress, logs, subscriptions and tasks stay with their owner, and a ping is answered beside a slow call. */
final class Isolation implements Workload {
    private static final long SLOW_MILLIS = 500;
    private static final int LEAST_CALLS = 6;
    private static final int MOST_CALLS = 24;

    @Override
    public String name() {
        return "isolation";
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        Batches batches = new Batches(model, name());
        List<Generator> all = new ArrayList<>();
        all.add(Generator.inTurn(
                        "progress and logs",
                        turn -> batches.of(Batches.inTurn(model.talkative(), turn), 4)
                                .flatMap(scenario -> batches.spread(scenario, List.of(2)))
                                .flatMap(Batches::staggered)
                                .map(scenario -> talking(scenario, endpoint)))
                .tries(2));
        List<CallTemplate> slow = model.where(template -> template.callsTool() && template.millis() >= SLOW_MILLIS);
        if (!slow.isEmpty()
                && !model.where(template -> template.method().equals("ping")).isEmpty()) {
            all.add(Generator.inTurn(
                    "ping",
                    turn -> batches.of(Batches.inTurn(slow, turn), 1)
                            .map(scenario -> scenario.around(
                                    List.of(),
                                    List.of(
                                            new Step.Pause(80),
                                            Step.Send.of(Call.plain("ping", 0, "ping", Json.object())))))));
        }
        JsonNode capabilities = endpoint.catalog().capabilities();
        boolean subscribable = capabilities.at("/resources/subscribe").asBoolean();
        // Any one tool may be the one that notifies, so each comes up before any does twice.
        List<List<CallTemplate>> tools = CallTemplate.byTool(model.quickTools());
        int calls = model.quickTools().get(0).millis() > 250
                ? 1
                : Math.max(LEAST_CALLS, Math.min(MOST_CALLS, tools.size()));
        Arbitrary<Scenario> activity = Draw.shuffled(tools)
                .flatMap(order -> batches.each(IntStream.range(0, calls)
                        .mapToObj(n -> Batches.anyOf(order.get(n % order.size())))
                        .toList()))
                .map(scenario -> scenario.around(List.of(), List.of(new Step.Await(), new Step.Pause(40))));
        if (endpoint.revision().stateless()
                && (subscribable
                        || capabilities.findValues("listChanged").stream().anyMatch(JsonNode::asBoolean))) {
            // Calls that overtake the subscriptions notify nobody, so the try that a pass needs comes after them.
            all.add(Generator.inTurn(
                    "listen", turn -> activity.map(scenario -> listening(scenario, endpoint, turn % 2 == 0 ? 30 : 0))));
        } else if (subscribable
                && endpoint.sessions()
                && endpoint.manyClients()
                && uri(endpoint).isPresent()) {
            all.add(Generator.of(
                    "subscribe",
                    activity.map(scenario -> after(
                            scenario,
                            List.of(
                                    Call.plain(
                                            "subscribe",
                                            0,
                                            "resources/subscribe",
                                            Json.object("uri", uri(endpoint).orElseThrow())),
                                    Call.plain("list", 1, "tools/list", Json.object()))))));
        }
        if (!model.having(CallTemplate.Trait.TASK).isEmpty()) {
            boolean listed = endpoint.manyClients()
                    && endpoint.sessions()
                    && capabilities.path("tasks").has("list");
            all.add(Generator.of(
                            "tasks",
                            batches.of(Batches.anyOf(model.having(CallTemplate.Trait.TASK)), 6)
                                    .flatMap(scenario -> batches.spread(scenario, List.of(2)))
                                    .map(scenario -> scenario.observing(
                                            listed
                                                    ? List.of(Step.Send.of(
                                                            Call.plain("list", 2, "tasks/list", Json.object())))
                                                    : List.of())))
                    .tries(2));
        }
        return all;
    }

    private static Optional<String> uri(Endpoint endpoint) {
        return endpoint.catalog().resources().stream()
                .map(resource -> resource.path("uri").asText())
                .filter(Policy::mayRead)
                .findFirst();
    }

    /** With these calls at the end of its set-up. */
    private static Scenario after(Scenario scenario, List<Call> calls) {
        return scenario.settingUp(Stream.concat(scenario.setUp().stream(), Stream.of(Step.Send.together(calls)))
                .toList());
    }

    /** Two clients talk and a third only listens, so whatever reaches the third is someone else's. */
    private static Scenario talking(Scenario scenario, Endpoint endpoint) {
        boolean stateless = endpoint.revision().stateless();
        boolean setsLevel = !stateless && endpoint.catalog().capabilities().has("logging");
        List<Call> arrivals = IntStream.range(0, endpoint.manyClients() ? 3 : 1)
                .mapToObj(client -> Call.plain(
                        "join" + client,
                        client,
                        setsLevel ? "logging/setLevel" : "tools/list",
                        setsLevel ? Json.object("level", "debug") : Json.object()))
                .toList();
        return Batches.mapBurst(
                        after(scenario, arrivals),
                        (call, i) -> Batches.withProgress(
                                stateless && i % 2 == 0 ? call.withMeta(Envelope.META + "logLevel", "debug") : call))
                .observing(List.of(new Step.Pause(10)));
    }

    private static Scenario listening(Scenario scenario, Endpoint endpoint, long headStartMillis) {
        ObjectNode resources =
                Json.object("resourceSubscriptions", uri(endpoint).stream().toList(), "resourcesListChanged", true);
        List<Call> listens = List.of(
                Call.plain("resources", 0, "subscriptions/listen", Json.object("notifications", resources)),
                Call.plain(
                        "tools",
                        endpoint.manyClients() ? 1 : 0,
                        "subscriptions/listen",
                        Json.object("notifications", Json.object("toolsListChanged", true))));
        return scenario.around(
                List.of(Step.Send.together(listens), new Step.Pause(headStartMillis)),
                listens.stream()
                        .<Step>map(
                                call -> endpoint.streamPerCall() ? new Step.Drop(call.label()) : Step.Cancel.of(call))
                        .toList());
    }
}
