package dev.mcprace.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.history.Action;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;

/** Builds a scenario in which we play the server. */
final class Script {
    private static final long DEADLINE_MILLIS = 200;

    private final Planner planner;
    private final List<Step> steps = new ArrayList<>();

    private Script(Planner planner) {
        this.planner = planner;
    }

    /** Empty ones, each with markers of its own. */
    static Arbitrary<Script> any(ServerModel model) {
        return new Batches(model, "").planners().map(Script::new);
    }

    String marker() {
        return planner.marker();
    }

    /** An operation of the driver that is no tool call. */
    Call plain(String method) {
        return planner.plain(method, Json.object());
    }

    Call echo() {
        return ClientCalls.echo(planner.label(), planner.random());
    }

    List<Call> echoes(int count) {
        return Stream.generate(this::echo).limit(count).toList();
    }

    Call padded(int bytes) {
        Call call = echo();
        return call.withParams(call.params().put(Cue.PADDING, bytes));
    }

    Call withDeadline() {
        Call call = echo();
        return call.withParams(call.params().put(Cue.TIMEOUT, DEADLINE_MILLIS)).taking(DEADLINE_MILLIS);
    }

    /** A request of ours to the client. */
    Call request(String method, ObjectNode params) {
        return planner.plain(method, params).on(Call.WIRE);
    }

    static List<Cue> cues(Cue.Kind kind, List<Call> calls) {
        return calls.stream().map(call -> new Cue(kind, call.label())).toList();
    }

    List<Call> shuffled(List<Call> calls) {
        List<Call> copy = new ArrayList<>(calls);
        Collections.shuffle(copy, planner.random());
        return copy;
    }

    Script send(Call... calls) {
        return send(List.of(calls));
    }

    Script send(List<Call> calls) {
        return then(Step.Send.together(calls));
    }

    /** Sends a call, and waits until we hold it. */
    Script hold(Call call) {
        return send(call).serve(Cue.Kind.EXPECT, call);
    }

    Script serve(Cue.Kind kind, Call call) {
        return serve(cues(kind, List.of(call)), Step.Framing.APART);
    }

    Script serve(List<Cue> cues, Step.Framing framing) {
        return then(new Step.Serve(cues, framing));
    }

    Script act(Action action) {
        return then(new Step.Act(action, Call.WIRE));
    }

    Script await() {
        return then(new Step.Await());
    }

    Script then(Step step) {
        steps.add(step);
        return this;
    }

    Scenario as(Workload workload) {
        return planner.scenario(workload.name(), steps).judgedBy(Oracle.CLIENT);
    }
}
