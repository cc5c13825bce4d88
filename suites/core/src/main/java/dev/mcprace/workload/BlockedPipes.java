package dev.mcprace.workload;

import dev.mcprace.history.Action;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A client that stops reading, hangs up, or sends its bytes in awkward pieces. */
final class BlockedPipes implements Workload {
    private static final String NAME = "pipes";
    private static final long PIPE_BYTES = 250_000;
    private static final long SOCKET_BYTES = 6_000_000;
    private static final int MOST_CALLS = 400;
    private static final Step RESUME = new Step.Act(Action.RESUME, 0);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Arm> arms = new ArrayList<>(List.of(
                Arm.early("stall", 0.9, planner -> stall(planner, model)),
                Arm.early("split", 0.5, planner -> split(planner, model))));
        if (endpoint.launched()) {
            arms.add(Arm.of("unread stderr", 0.15, planner -> unreadStderr(planner, model)));
        }
        if (endpoint.transport() == Transport.STDIO) {
            arms.add(Arm.early("closed read end", 0.15, planner -> closedReadEnd(planner, model)));
            arms.add(Arm.of("end of input", 0.2, planner -> endOfInput(planner, model)));
        }
        return arms;
    }

    /** Calls whose replies fill the buffers soonest. On Streamable HTTP each reply has buffers of its own. */
    private static List<Call> flood(Planner planner, ServerModel model) {
        Transport transport = model.endpoint().transport();
        CallTemplate largest = model.templates().stream()
                .filter(template -> !template.solo().writes()
                        && !template.is(CallTemplate.Trait.TASK)
                        && !template.is(CallTemplate.Trait.ASKS))
                .max(Comparator.comparingDouble(template ->
                        template.replyBytes() / (transport == Transport.HTTP ? 1 : template.millis() + 5.0)))
                .orElseThrow();
        long wanted = transport == Transport.HTTP
                ? 2
                : (transport == Transport.STDIO ? PIPE_BYTES : SOCKET_BYTES) / Math.max(1, largest.replyBytes()) + 2;
        return Peers.calls(planner, largest, (int) Math.min(transport == Transport.STDIO ? MOST_CALLS : 64, wanted));
    }

    private static Scenario stall(Planner planner, ServerModel model) {
        List<Step> steps = new ArrayList<>(List.of(
                new Step.Act(Action.STALL, 0),
                Step.Send.together(flood(planner, model)),
                new Step.AwaitBlocked(),
                Step.Send.together(Peers.quick(planner, model, 8)),
                new Step.Pause(planner.oneOf(List.of(50L, 250L)))));
        if (model.endpoint().manyClients()) {
            steps.addAll(List.of(Step.Send.together(Peers.on(1, Peers.quick(planner, model, 2))), new Step.Await()));
        }
        steps.add(RESUME);
        return planner.scenario(NAME, steps);
    }

    private static Scenario unreadStderr(Planner planner, ServerModel model) {
        return planner.scenario(
                NAME,
                new Step.Act(Action.STALL_STDERR, 0),
                Step.Send.together(Peers.calls(planner, planner.pick(model.quickTools()), 64)),
                new Step.Await(),
                RESUME);
    }

    private static Scenario endOfInput(Planner planner, ServerModel model) {
        return planner.scenario(
                NAME,
                new Step.Act(Action.STALL, 0),
                Step.Send.together(flood(planner, model)),
                new Step.AwaitBlocked(),
                Step.Send.of(planner.call(model.windows())),
                new Step.Act(Action.CLOSE_INPUT, 0),
                new Step.Pause(50),
                RESUME);
    }

    /** A read that was under way keeps the pipe open for one more write, so a second call follows. */
    private static Scenario closedReadEnd(Planner planner, ServerModel model) {
        Call running = planner.call(model.windows());
        return planner.scenario(
                NAME,
                Step.Send.of(running),
                new Step.Act(Action.CLOSE_OUTPUT, 0),
                Peers.outlast(running),
                Step.Send.of(planner.call(model.telltales())));
    }

    /** The last request stops part way, at any byte, while replies to the others go out. */
    private static Scenario split(Planner planner, ServerModel model) {
        List<Call> calls = new ArrayList<>(Peers.calls(
                planner,
                planner.pick(planner.chance(0.5) ? model.windows() : model.telltales()),
                planner.between(1, 3)));
        long holdMillis = Math.min(1500, calls.get(0).solo().millis() * 3 / 2 + 30);
        calls.add(planner.call(model.telltales()));
        return planner.scenario(
                NAME,
                new Step.Send(
                        calls,
                        Step.Packing.SEPARATE,
                        holdMillis * 1000,
                        planner.between(1, 999) / 1000.0,
                        Step.Lead.NONE));
    }
}
