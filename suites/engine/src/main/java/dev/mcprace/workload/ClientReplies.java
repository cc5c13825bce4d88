package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Replies out of order, joined, split, late, repeated or for unknown ids; progress; rounds; a tool list that changes. */
final class ClientReplies implements Workload {
    @Override
    public String name() {
        return "replies";
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Arbitrary<Script> scripts = Script.any(model);
        Arbitrary<Step.Framing> anyFraming = Draw.oneOf(List.of(Step.Framing.values()));
        Arbitrary<Step.Framing> wholeFrames = Draw.oneOf(List.of(Step.Framing.APART, Step.Framing.JOINED));
        List<Generator> all = new ArrayList<>(List.of(
                Generator.of(
                                "out of order",
                                Combinators.combine(scripts, anyFraming, Draw.between(2, 16))
                                        .as(this::outOfOrder))
                        .tries(6),
                Generator.of(
                                "bursts",
                                Combinators.combine(scripts, Draw.chance(0.2)).as(this::bursts))
                        .tries(9),
                Generator.of(
                                "progress",
                                Combinators.combine(scripts, Draw.between(1, 3)).as(this::progress))
                        .tries(3),
                Generator.of("tool list", scripts.map(this::toolList)).tries(2),
                Generator.of("late", scripts.map(this::late)).tries(2),
                Generator.of(
                                "unasked",
                                Combinators.combine(scripts, Draw.chance(0.5), wholeFrames)
                                        .as(this::unasked))
                        .tries(2)));
        if (model.endpoint().revision().stateless()) {
            all.add(Generator.of(
                            "rounds",
                            Combinators.combine(scripts, Draw.between(2, 6)).as(this::rounds))
                    .tries(6));
        }
        return all;
    }

    private Scenario outOfOrder(Script script, Step.Framing framing, int count) {
        List<Call> calls = script.echoes(framing == Step.Framing.SPLIT ? Math.min(4, count) : count);
        return script.send(calls)
                .serve(Script.cues(Cue.Kind.REPLY, script.shuffled(calls)), framing)
                .as(this);
    }

    /** Large calls take several writes, which another caller's frame can get between. */
    private Scenario bursts(Script script, boolean large) {
        if (large) {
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
    private Scenario progress(Script script, int count) {
        List<Call> calls = script.echoes(count);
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
    private Scenario toolList(Script script) {
        Call change = script.echo();
        return script.send(script.plain("tools/list"))
                .await()
                .send(change)
                .serve(Cue.Kind.CHANGE_TOOLS, change)
                .await()
                .send(script.echo())
                .await()
                .then(new Step.Pause(20))
                .send(script.plain("tools/list"))
                .as(this);
    }

    private Scenario late(Script script) {
        Call expired = script.withDeadline();
        return script.send(expired)
                .serve(Cue.Kind.WITHHOLD, expired)
                .await()
                .hold(script.echo())
                .serve(Cue.Kind.REPLY, expired)
                .as(this);
    }

    private Scenario unasked(Script script, boolean stray, Step.Framing framing) {
        List<Call> calls = script.echoes(2);
        String first = calls.get(0).label();
        return script.send(calls)
                .serve(
                        stray
                                ? List.of(new Cue(Cue.Kind.STRAY, first))
                                : List.of(new Cue(Cue.Kind.REPLY, first), new Cue(Cue.Kind.REPEAT, first)),
                        framing)
                .as(this);
    }

    private Scenario rounds(Script script, int count) {
        List<Call> calls =
                script.echoes(count).stream().map(call -> call.taking(300)).toList();
        return script.send(calls)
                .serve(Script.cues(Cue.Kind.INPUT_REQUIRED, script.shuffled(calls)), Step.Framing.JOINED)
                .as(this);
    }
}
