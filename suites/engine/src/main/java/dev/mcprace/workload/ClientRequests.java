package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.generate.Draw;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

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
    public List<Generator> generators(ServerModel model) {
        Arbitrary<Script> scripts = Script.any(model);
        if (model.endpoint().revision().stateless()) {
            return List.of();
        }
        List<Generator> all = new ArrayList<>(List.of(
                Generator.of(
                                "same id",
                                Combinators.combine(scripts, Draw.between(1, 4)).as(this::sameId))
                        .tries(6),
                Generator.of(
                                "unknown method",
                                scripts.map(script -> asking(script, ClientCalls.UNKNOWN_METHOD, List.of())))
                        .tries(2),
                Generator.of("odd ids", scripts.map(script -> asking(script, "ping", ODD_IDS))),
                Generator.of(
                        "invalid ids",
                        Combinators.combine(scripts, Draw.oneOf(List.of("ping", ClientCalls.UNKNOWN_METHOD)))
                                .as(this::invalidIds)),
                Generator.of("large id", scripts.map(script -> asking(script, "ping", List.of("9007199254740993"))))));
        if (model.endpoint().catalog().capabilities().has("sampling")) {
            all.add(Generator.of("slow callback", scripts.map(this::slowCallback))
                    .tries(2));
        }
        return all;
    }

    private Scenario sameId(Script script, int count) {
        List<Call> calls = script.echoes(count);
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

    private Scenario asking(Script script, String method, List<String> ids) {
        return script.hold(script.echo()).send(requests(script, method, ids)).as(this);
    }

    /** No answer is due, so a valid ping is the fence. */
    private Scenario invalidIds(Script script, String method) {
        return script.hold(script.echo())
                .send(requests(script, method, INVALID_IDS))
                .send(script.request("ping", Json.object()))
                .as(this);
    }

    private Scenario slowCallback(Script script) {
        Call unrelated = script.echo();
        return script.hold(script.echo())
                .hold(unrelated)
                .send(script.request(ClientCalls.SAMPLING, ClientCalls.sampling(script.marker(), CALLBACK_MILLIS))
                        .taking(CALLBACK_MILLIS))
                .then(new Step.Pause(30))
                .serve(Cue.Kind.REPLY, unrelated)
                .as(this);
    }
}
