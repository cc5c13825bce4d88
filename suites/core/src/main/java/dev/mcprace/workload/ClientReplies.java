package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Replies out of order, joined, split, late, repeated or for unknown ids; progress; rounds; a tool list that changes. */
final class ClientReplies implements Workload {
    @Override
    public String name() {
        return "replies";
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        List<Arm> arms = new ArrayList<>(List.of(
                Arm.of("out of order", 2, this::outOfOrder),
                Arm.of("bursts", 3, this::bursts),
                Arm.early("progress", 1, this::progress),
                Arm.early("tool list", 0.5, this::toolList),
                Arm.of("late", 0.5, this::late),
                Arm.of("unasked", 0.5, this::unasked)));
        if (model.endpoint().revision().stateless()) {
            arms.add(Arm.of("rounds", 2, this::rounds));
        }
        return arms;
    }

    private Scenario outOfOrder(Planner planner) {
        Script script = new Script(planner);
        Step.Framing framing = planner.oneOf(List.of(Step.Framing.values()));
        List<Call> calls = script.echoes(planner.between(2, framing == Step.Framing.SPLIT ? 4 : 16));
        return script.send(calls)
                .serve(Script.cues(Cue.Kind.REPLY, script.shuffled(calls)), framing)
                .as(this);
    }

    /** Large calls take several writes, which another caller's frame can get between. */
    private Scenario bursts(Planner planner) {
        Script script = new Script(planner);
        if (planner.chance(0.2)) {
            return script.send(Stream.generate(() -> script.padded(80_000))
                            .limit(4)
                            .toList())
                    .as(this);
        }
        for (int round = 0; round < 4; round++) {
            script.send(script.echoes(16)).await();
        }
        return script.as(this);
    }

    /** The first step comes alone, which shows that the driver reports progress at all. */
    private Scenario progress(Planner planner) {
        Script script = new Script(planner);
        List<Call> calls = script.echoes(planner.between(1, 3));
        return script.send(calls)
                .serve(Script.cues(Cue.Kind.PROGRESS, script.shuffled(calls)), Step.Framing.APART)
                .serve(
                        Stream.of(Cue.Kind.PROGRESS, Cue.Kind.REPLY)
                                .flatMap(kind -> Script.cues(kind, calls).stream())
                                .toList(),
                        Step.Framing.JOINED)
                .as(this);
    }

    /** The second call is the fence: by its end, a refetch that began at the notice has been answered. */
    private Scenario toolList(Planner planner) {
        Script script = new Script(planner);
        Call change = script.echo();
        return script.send(planner.plain("tools/list", Json.object()))
                .await()
                .send(change)
                .serve(Cue.Kind.CHANGE_TOOLS, change)
                .await()
                .send(script.echo())
                .await()
                .then(new Step.Pause(20))
                .send(planner.plain("tools/list", Json.object()))
                .as(this);
    }

    private Scenario late(Planner planner) {
        Script script = new Script(planner);
        Call expired = script.withDeadline();
        return script.send(expired)
                .serve(Cue.Kind.WITHHOLD, expired)
                .await()
                .hold(script.echo())
                .serve(Cue.Kind.REPLY, expired)
                .as(this);
    }

    private Scenario unasked(Planner planner) {
        Script script = new Script(planner);
        List<Call> calls = script.echoes(2);
        String first = calls.get(0).label();
        return script.send(calls)
                .serve(
                        planner.chance(0.5)
                                ? List.of(new Cue(Cue.Kind.STRAY, first))
                                : List.of(new Cue(Cue.Kind.REPLY, first), new Cue(Cue.Kind.REPEAT, first)),
                        planner.oneOf(List.of(Step.Framing.APART, Step.Framing.JOINED)))
                .as(this);
    }

    private Scenario rounds(Planner planner) {
        Script script = new Script(planner);
        List<Call> calls = script.echoes(planner.between(2, 6)).stream()
                .map(call -> call.taking(300))
                .toList();
        return script.send(calls)
                .serve(Script.cues(Cue.Kind.INPUT_REQUIRED, script.shuffled(calls)), Step.Framing.JOINED)
                .as(this);
    }
}
