package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.List;

/** Our requests to a client, while it has a call pending. */
final class ClientRequests implements Workload {
    private static final long CALLBACK_MILLIS = 600;
    private static final List<String> ODD_IDS = List.of("0", "-1", "\"\"", "\"7\"", "\"a b\"", "9007199254740991");
    private static final List<String> INVALID_IDS = List.of("true", "{\"x\":1}", "[1]");

    @Override
    public String name() {
        return "server-requests";
    }

    @Override
    public String requirement() {
        return "a revision before 2026-07-28";
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        if (model.endpoint().revision().stateless()) {
            return List.of();
        }
        List<Arm> arms = new ArrayList<>(List.of(
                Arm.of("same id", 2, this::sameId),
                Arm.early("unknown method", 0.5, planner -> asking(planner, ClientCalls.UNKNOWN_METHOD, List.of())),
                Arm.early("odd ids", 0.3, planner -> asking(planner, "ping", ODD_IDS)),
                Arm.early("invalid ids", 0.3, this::invalidIds),
                Arm.of("large id", 0.2, planner -> asking(planner, "ping", List.of("9007199254740993")))));
        if (model.endpoint().catalog().capabilities().has("sampling")) {
            arms.add(Arm.early("slow callback", 0.5, this::slowCallback));
        }
        return arms;
    }

    private Scenario sameId(Planner planner) {
        Script script = new Script(planner);
        List<Call> calls = script.echoes(planner.between(1, 4));
        return script.send(calls)
                .serve(Script.cues(Cue.Kind.SAME_ID, script.shuffled(calls)), Step.Framing.APART)
                .as(this);
    }

    private static List<Call> requests(Script script, String method, List<String> ids) {
        return ids.isEmpty()
                ? List.of(script.request(method, Json.object()))
                : ids.stream()
                        .map(id -> script.request(method, Json.object()).withId(RequestId.of(Json.parse(id))))
                        .toList();
    }

    private Scenario asking(Planner planner, String method, List<String> ids) {
        Script script = new Script(planner);
        return script.hold(script.echo()).send(requests(script, method, ids)).as(this);
    }

    /** No answer is due, so a valid ping is the fence. */
    private Scenario invalidIds(Planner planner) {
        Script script = new Script(planner);
        return script.hold(script.echo())
                .send(requests(script, planner.oneOf(List.of("ping", ClientCalls.UNKNOWN_METHOD)), INVALID_IDS))
                .send(script.request("ping", Json.object()))
                .as(this);
    }

    private Scenario slowCallback(Planner planner) {
        Script script = new Script(planner);
        Call unrelated = script.echo();
        return script.hold(script.echo())
                .hold(unrelated)
                .send(script.request(
                                ClientCalls.SAMPLING,
                                ClientCalls.sampling(Markers.next(planner.random()), CALLBACK_MILLIS))
                        .taking(CALLBACK_MILLIS))
                .then(new Step.Pause(30))
                .serve(Cue.Kind.REPLY, unrelated)
                .as(this);
    }
}
