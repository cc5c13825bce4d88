package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Cancels calls before, during and after their replies, and watches their neighbours. */
final class Cancellations implements Workload {
    @Override
    public String name() {
        return "cancel";
    }

    @Override
    public List<Variation> variations(ServerModel model) {
        return List.of(
                new Variation(Variation.Layer.FAULT, scenario -> abandoningSome(scenario, cancel(model.endpoint()))));
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        Batches batches = new Batches(model, name());
        Function<Call, Step> cancel = cancel(endpoint);
        LongFunction<Arbitrary<Scenario>> pair = turn -> batches.of(Batches.inTurn(model.slowOrAny(), turn), 2);
        Arbitrary<CallTemplate> tool =
                Draw.either(0.5, Batches.anyOf(model.windows()), Batches.anyOf(model.quickTools()));
        List<Generator> all = new ArrayList<>(List.of(
                Generator.inTurn("during", turn -> pair.apply(turn).flatMap(two -> cancellingFirst(two, cancel)))
                        .tries(2),
                Generator.of("burst", batches.of(tool, 16).flatMap(burst -> abandoningSome(burst, cancel)))
                        .tries(2)));
        if (!byHangingUp(endpoint)) {
            all.add(Generator.of(
                    "after and unknown",
                    batches.each(List.of(Batches.anyOf(model.reflecting()), Batches.anyOf(model.windows())))
                            .flatMap(Cancellations::afterwards)));
        }
        if (endpoint.renewable()) {
            all.add(Generator.inTurn(
                    "id 0",
                    turn -> Batches.inTurn(model.slowOrAny(), turn)
                            .flatMap(template -> batches.of(Collections.nCopies(3, template)))
                            .map(three -> zeroBetweenOthers(three, cancel))));
            all.add(Generator.inTurn(
                    "string beside number",
                    turn -> Combinators.combine(pair.apply(turn), Draw.between(1, 999))
                            .flatAs((two, id) -> cancellingFirst(
                                    IdCollisions.withIds(
                                            two, List.of(RequestId.of(Integer.toString(id)), RequestId.of(id))),
                                    cancel))));
        }
        if (endpoint.streamPerCall() && !byHangingUp(endpoint)) {
            all.add(Generator.inTurn("left open", turn -> pair.apply(turn).map(Cancellations::andWaiting)));
        }
        // With no session, nothing says which client a cancellation comes from.
        if (endpoint.manyClients() && (endpoint.sessions() || byHangingUp(endpoint))) {
            all.add(Generator.inTurn(
                    "another session",
                    turn -> pair.apply(turn)
                            .flatMap(two -> cancellingFirst(
                                    Batches.mapBurst(
                                            two,
                                            (call, i) ->
                                                    call.withId(RequestId.of(7)).on(i)),
                                    cancel))));
        }
        return all;
    }

    private static boolean byHangingUp(Endpoint endpoint) {
        return endpoint.revision().stateless() && endpoint.streamPerCall();
    }

    private static Function<Call, Step> cancel(Endpoint endpoint) {
        return call -> byHangingUp(endpoint) ? new Step.Drop(call.label()) : Step.Cancel.of(call);
    }

    private static Step outlast(List<Call> cancelled) {
        return new Step.Pause(Batches.outlast(cancelled).millis(), true);
    }

    /** In mid-call, whether it was sent before its neighbour or after. */
    private static Arbitrary<Scenario> cancellingFirst(Scenario pair, Function<Call, Step> cancel) {
        Call cancelled = pair.burst().get(0);
        return Draw.shuffled(pair.burst())
                .map(calls -> pair.overlapping(
                        Step.Send.together(calls).staggered(1000),
                        Batches.partWay(cancelled),
                        cancel.apply(cancelled),
                        outlast(List.of(cancelled))));
    }

    /** Gives up on the last call and on some others: at once, in mid-call, or just as the replies come. */
    static Arbitrary<Scenario> abandoningSome(Scenario scenario, Function<Call, Step> abandon) {
        List<Call> calls = scenario.burst().stream()
                .filter(call -> call.connection() != Call.OPERATIONS)
                .toList();
        if (calls.isEmpty()) {
            return Arbitraries.just(scenario);
        }
        Call last = calls.get(calls.size() - 1);
        Arbitrary<Step> moment = Draw.oneOf(List.of(
                new Step.Pause(0),
                Batches.partWay(last),
                new Step.AwaitFirst(),
                new Step.Pause(last.solo().millis() - 1)));
        return Combinators.combine(moment, Draw.chance(0.6).list().ofSize(calls.size()))
                .as((wait, chosen) -> {
                    List<Call> victims = IntStream.range(0, calls.size())
                            .filter(i -> i == calls.size() - 1 || (i > 0 && chosen.get(i)))
                            .mapToObj(calls::get)
                            .toList();
                    List<Step> steps = new ArrayList<>(List.of(wait));
                    victims.forEach(call -> steps.add(abandon.apply(call)));
                    steps.add(outlast(victims));
                    return scenario.around(List.of(), steps);
                });
    }

    private static Scenario zeroBetweenOthers(Scenario three, Function<Call, Step> cancel) {
        List<Call> calls = List.of(
                three.burst().get(0),
                three.burst().get(1).withId(RequestId.of(0)),
                three.burst().get(2));
        return three.overlapping(
                Step.Send.together(calls).staggered(1000),
                Batches.partWay(calls.get(1)),
                cancel.apply(calls.get(1)),
                cancel.apply(calls.get(0)),
                cancel.apply(calls.get(2)),
                outlast(calls));
    }

    private static Scenario andWaiting(Scenario pair) {
        Call first = pair.burst().get(0);
        return pair.overlapping(
                Step.Send.of(first),
                Batches.partWay(first),
                Step.Cancel.of(first),
                Step.Send.of(pair.burst().get(1)),
                new Step.Await(),
                new Step.Pause(1100));
    }

    private static Arbitrary<Scenario> afterwards(Scenario pair) {
        Call finished = pair.burst().get(0);
        // Ids that no scenario uses, in case the server remembers them.
        return Draw.between(-1999, -1000)
                .map(unknown -> pair.overlapping(
                        Step.Send.of(finished),
                        new Step.Await(),
                        Step.Send.of(pair.burst().get(1)),
                        Step.Cancel.of(finished),
                        Step.Cancel.of(finished),
                        new Step.Cancel(0, null, RequestId.of(unknown)),
                        new Step.Cancel(0, null, RequestId.of("unknown" + unknown))));
    }
}
