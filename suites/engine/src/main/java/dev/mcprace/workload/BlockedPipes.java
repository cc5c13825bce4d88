package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.base.Platform;
import dev.mcprace.generate.Draw;
import dev.mcprace.history.Action;
import dev.mcprace.history.Transport;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** A client that stops reading, hangs up, or sends its bytes in awkward pieces. */
final class BlockedPipes implements Workload {
    private static final long PIPE_BYTES = 250_000;

    private static final int MOST_CALLS = 400;

    /** What a queue in the server has to take. One that drops replies when it is full mostly holds a megabyte or less. */
    private static final long QUEUE_BYTES = 3_000_000;

    /** A server gives no sign that it has queued its replies, since we are not reading. */
    private static final long QUEUEING_MILLIS = 150;

    /** Each line stays under the 64 kB that some servers read at most. */
    private static final int BACKLOG_CALLS = 100;

    private static final int LOGGING_CALLS = 64;
    private static final Step RESUME = new Step.Act(Action.RESUME, 0);

    @Override
    public String name() {
        return "pipes";
    }

    @Override
    public boolean differsByRevision() {
        return false;
    }

    @Override
    public List<Variation> variations(ServerModel model) {
        return List.of(
                new Variation(Variation.Layer.PEER, BlockedPipes::split),
                new Variation(
                        Variation.Layer.PEER,
                        scenario -> Draw.between(5, 60)
                                .map(millis -> scenario.around(
                                        List.of(new Step.Act(Action.STALL, 0)),
                                        List.of(new Step.Pause(millis), RESUME)))));
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        Batches batches = new Batches(model, name());
        Arbitrary<CallTemplate> window = Batches.anyOf(model.windows());
        Arbitrary<CallTemplate> reflecting = Batches.anyOf(model.reflecting());
        List<Generator> all = new ArrayList<>(List.of(
                Generator.of(
                                "stall",
                                Combinators.combine(batches.planners(), reflecting)
                                        .as((planner, quick) -> stall(planner, model, quick)))
                        .until(history -> history.did(Action.BLOCKED)),
                Generator.of(
                                "split",
                                Combinators.combine(
                                                Draw.either(0.5, window, reflecting), Draw.between(1, 3), reflecting)
                                        .flatAs((first, count, last) -> batches.of(
                                                Stream.concat(Batches.copies(first, count).stream(), Stream.of(last))
                                                        .toList()))
                                        .flatMap(BlockedPipes::split))
                        .tries(2)));
        if (endpoint.launched()) {
            // Any one tool may be the one that logs, so the first try has them all. Those that may take a sample
            // away come last, or the others would only be refused.
            List<List<CallTemplate>> tools = CallTemplate.byTool(model.quickTools());
            Arbitrary<Scenario> ofEach = batches.each(IntStream.range(0, LOGGING_CALLS)
                    .mapToObj(n -> tools.get(n % tools.size()))
                    .sorted(Comparator.comparing(own -> own.stream().anyMatch(CallTemplate::mayTakeSample)))
                    .map(Batches::anyOf)
                    .toList());
            all.add(Generator.inTurn(
                    "unread stderr",
                    turn -> (turn == 0 ? ofEach : batches.of(Batches.anyOf(model.quickTools()), LOGGING_CALLS))
                            .map(scenario -> scenario.around(
                                    List.of(new Step.Act(Action.STALL_STDERR, 0)),
                                    List.of(new Step.Await(), RESUME)))));
        }
        if (endpoint.transport() == Transport.STDIO) {
            all.add(Generator.of(
                    "closed read end", batches.each(List.of(window, reflecting)).map(BlockedPipes::closedReadEnd)));
            all.add(Generator.of(
                    "end of input",
                    Combinators.combine(batches.planners(), window)
                            .as((planner, last) -> endOfInput(planner, model, last))));
        }
        return all;
    }

    /** Stops reading, and makes the calls whose replies fill the buffers soonest. On Streamable HTTP each reply has buffers of its own. */
    private static List<Step> block(Planner planner, ServerModel model) {
        Transport transport = model.endpoint().transport();
        CallTemplate largest = model.templates().stream()
                // A tool that may write is not called by the hundred.
                .filter(template -> (!template.solo().writes() || template.replyBytes() > PIPE_BYTES / 16)
                        && !template.is(CallTemplate.Trait.TASK)
                        && !template.is(CallTemplate.Trait.ASKS))
                .max(Comparator.comparingDouble(template ->
                        template.replyBytes() / (transport == Transport.HTTP ? 1 : template.millis() + 5.0)))
                .orElseThrow();
        long wanted = transport == Transport.HTTP
                ? 2
                : (transport == Transport.STDIO ? PIPE_BYTES : model.endpoint().socketBytes() * 3L / 2)
                                / Math.max(1, largest.replyBytes())
                        + 2;
        List<Call> flood = planner.calls(Batches.copies(
                largest, (int) Math.min(transport == Transport.STDIO ? MOST_CALLS : 64, wanted)));
        List<Step> steps = new ArrayList<>(List.of(new Step.Act(Action.STALL, 0), Step.Send.together(flood)));
        // Over stdio a few small replies cannot fill the pipe, so they are not waited for.
        if (transport != Transport.STDIO || (long) flood.size() * largest.replyBytes() >= Platform.FULL_PIPE_BYTES) {
            steps.add(new Step.AwaitBlocked());
        }
        return steps;
    }

    /** A reply repeats its id, so long ids make megabytes of replies from a server that has nothing large to say. */
    private static List<Call> backlog(Planner planner, ServerModel model) {
        String padding = "w".repeat((int) (QUEUE_BYTES / BACKLOG_CALLS));
        String method = model.endpoint().revision().stateless()
                ? "server/discover"
                : model.endpoint().probeMethod();
        return Stream.generate(() -> planner.plain(method, Json.object())
                        .withId(RequestId.of(planner.marker() + padding))
                        .taking(0))
                .limit(BACKLOG_CALLS)
                .toList();
    }

    private Scenario stall(Planner planner, ServerModel model, CallTemplate quick) {
        List<Step> steps = block(planner, model);
        if (model.endpoint().transport() != Transport.HTTP) {
            steps.addAll(List.of(Step.Send.together(backlog(planner, model)), new Step.AwaitBlocked()));
        }
        steps.add(Step.Send.together(planner.calls(Batches.copies(quick, 8))));
        steps.add(new Step.Pause(QUEUEING_MILLIS));
        if (model.endpoint().manyClients()) {
            steps.add(
                    Step.Send.of(planner.call(quick).on(1), planner.call(quick).on(1)));
            steps.add(new Step.Await());
        }
        steps.add(RESUME);
        return planner.scenario(name(), steps);
    }

    private Scenario endOfInput(Planner planner, ServerModel model, CallTemplate wanted) {
        // With its input closed, a server could get no answer to a question of its own.
        CallTemplate last =
                wanted.is(CallTemplate.Trait.ASKS) ? model.templates().get(0) : wanted;
        List<Step> steps = block(planner, model);
        steps.addAll(List.of(
                Step.Send.of(planner.call(last)), new Step.Act(Action.CLOSE_INPUT, 0), new Step.Pause(50), RESUME));
        return planner.scenario(name(), steps);
    }

    /** A read that was under way keeps the pipe open for one more write, so a second call follows. */
    private static Scenario closedReadEnd(Scenario pair) {
        Call running = pair.burst().get(0);
        return pair.overlapping(
                Step.Send.of(running),
                new Step.Act(Action.CLOSE_OUTPUT, 0),
                Batches.outlast(List.of(running)),
                Step.Send.of(pair.burst().get(1)));
    }

    /** The last request stops part way, at any byte, while replies to the others go out. */
    private static Arbitrary<Scenario> split(Scenario scenario) {
        // A cancellation on another POST would overtake the request that it names.
        if (scenario.disturbs()) {
            return Arbitraries.just(scenario);
        }
        long holdMillis = Math.min(1500, scenario.burst().get(0).solo().millis() * 3 / 2 + 30);
        return Draw.between(1, 999)
                .map(cut -> Batches.mapSends(
                        scenario,
                        send -> new Step.Send(
                                send.calls(), Step.Packing.SEPARATE, holdMillis * 1000, cut / 1000.0, Step.Lead.NONE)));
    }
}
