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
    public List<Arm> arms(Repertoire repertoire) {
        Lane lane = repertoire.lane();
        List<Arm> arms = new ArrayList<>(List.of(
                Arm.early("stall", 0.9, planner -> stall(planner, repertoire)),
                Arm.early("split", 0.5, planner -> split(planner, repertoire))));
        if (lane.launched()) {
            arms.add(Arm.of("unread stderr", 0.15, planner -> unreadStderr(planner, repertoire)));
        }
        if (lane.transport() == Transport.STDIO) {
            arms.add(Arm.early("closed read end", 0.15, planner -> closedReadEnd(planner, repertoire)));
            arms.add(Arm.of("end of input", 0.2, planner -> endOfInput(planner, repertoire)));
        }
        return arms;
    }

    /** Calls whose replies fill the buffers soonest. On Streamable HTTP each reply has buffers of its own. */
    private static List<Call> flood(Planner planner, Repertoire repertoire) {
        Transport transport = repertoire.lane().transport();
        Recipe largest = repertoire.recipes().stream()
                .filter(recipe ->
                        !recipe.solo().writes() && !recipe.is(Recipe.Trait.TASK) && !recipe.is(Recipe.Trait.ASKS))
                .max(Comparator.comparingDouble(
                        recipe -> recipe.replyBytes() / (transport == Transport.HTTP ? 1 : recipe.millis() + 5.0)))
                .orElseThrow();
        long wanted = transport == Transport.HTTP
                ? 2
                : (transport == Transport.STDIO ? PIPE_BYTES : SOCKET_BYTES) / Math.max(1, largest.replyBytes()) + 2;
        return Peers.calls(planner, largest, (int) Math.min(transport == Transport.STDIO ? MOST_CALLS : 64, wanted));
    }

    private static Scenario stall(Planner planner, Repertoire repertoire) {
        List<Step> steps = new ArrayList<>(List.of(
                new Step.Act(Action.STALL, 0),
                Step.Send.together(flood(planner, repertoire)),
                new Step.AwaitBlocked(),
                Step.Send.together(Peers.quick(planner, repertoire, 8)),
                new Step.Pause(planner.oneOf(List.of(50L, 250L)))));
        if (repertoire.lane().manyClients()) {
            steps.addAll(
                    List.of(Step.Send.together(Peers.on(1, Peers.quick(planner, repertoire, 2))), new Step.Await()));
        }
        steps.add(RESUME);
        return planner.scenario(NAME, steps);
    }

    private static Scenario unreadStderr(Planner planner, Repertoire repertoire) {
        return planner.scenario(
                NAME,
                new Step.Act(Action.STALL_STDERR, 0),
                Step.Send.together(Peers.calls(planner, planner.pick(repertoire.quickTools()), 64)),
                new Step.Await(),
                RESUME);
    }

    private static Scenario endOfInput(Planner planner, Repertoire repertoire) {
        return planner.scenario(
                NAME,
                new Step.Act(Action.STALL, 0),
                Step.Send.together(flood(planner, repertoire)),
                new Step.AwaitBlocked(),
                Step.Send.of(planner.call(repertoire.windows())),
                new Step.Act(Action.CLOSE_INPUT, 0),
                new Step.Pause(50),
                RESUME);
    }

    /** A read that was under way keeps the pipe open for one more write, so a second call follows. */
    private static Scenario closedReadEnd(Planner planner, Repertoire repertoire) {
        Call running = planner.call(repertoire.windows());
        return planner.scenario(
                NAME,
                Step.Send.of(running),
                new Step.Act(Action.CLOSE_OUTPUT, 0),
                Peers.outlast(running),
                Step.Send.of(planner.call(repertoire.telltales())));
    }

    /** The last request stops part way, at any byte, while replies to the others go out. */
    private static Scenario split(Planner planner, Repertoire repertoire) {
        List<Call> calls = new ArrayList<>(Peers.calls(
                planner,
                planner.pick(planner.chance(0.5) ? repertoire.windows() : repertoire.telltales()),
                planner.between(1, 3)));
        long holdMillis = Math.min(1500, calls.get(0).solo().millis() * 3 / 2 + 30);
        calls.add(planner.call(repertoire.telltales()));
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
