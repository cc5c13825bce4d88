package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.history.Transport;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Equal and confusable ids. Whether a case is legal is read from the history, so it stays right as a scenario shrinks. */
final class IdCollisions implements Workload {
    private static final long TWO_TO_53 = 1L << 53;

    /** A string that a server may take for a number, and that no numeric id of ours equals. It goes with the empty one. */
    private static final RequestId DIGITS = RequestId.of("987654321");

    @Override
    public String name() {
        return "ids";
    }

    @Override
    public String requirement() {
        return "a second session, or a server that mcprace launches";
    }

    /** Only what is legal, so that whatever else the scenario tests is still judged in full. */
    @Override
    public List<Variation> variations(ServerModel model) {
        // With no session, a cancellation or an answer would name the calls of both clients.
        return model.endpoint().manyClients() && model.endpoint().sessions()
                ? List.of(new Variation(Variation.Layer.IDS, scenario -> Arbitraries.just(equalIds(scenario, 1))))
                : List.of();
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Generator> all = new ArrayList<>();
        if (!endpoint.renewable()) {
            return all;
        }
        Batches batches = new Batches(model, name());
        Arbitrary<List<CallTemplate>> apart = pair(model, false);
        Arbitrary<List<CallTemplate>> oneClient = pair(model, !endpoint.streamPerCall());
        // Where the server cannot tell one client from two, it is run as two, which is legal.
        boolean oneClientVisible = endpoint.sessions() || !endpoint.streamPerCall();
        if (endpoint.manyClients()) {
            // First of all, since crossed clients otherwise show as hangs, which take long to wait out.
            all.add(Generator.of("two clients", pairs(batches, apart, 1)).tries(6));
        }
        // Processes meet in whatever they share: a daemon behind them, or files named after ids.
        ServerModel readers = model.keeping(template -> template.callsTool()
                && template.solo().reflects()
                && !template.solo().writes());
        if (endpoint.transport() == Transport.STDIO
                && !readers.where(CallTemplate::accepted).isEmpty()) {
            all.add(Generator.of(
                    "two processes",
                    pairs(batches, pair(readers, false), 1)
                            .map(scenario -> scenario.starting(start -> start.twoProcesses(true)))));
        }
        all.add(Generator.of(
                        "number and string",
                        apart.flatMap(batches::of)
                                .flatMap(IdCollisions::numberAndString)
                                .flatMap(IdCollisions::staggered))
                .tries(2));
        if (oneClientVisible) {
            all.add(Generator.of("reuse in flight", pairs(batches, oneClient, 0)));
            all.add(Generator.of(
                    "reuse after a cancel",
                    oneClient.flatMap(batches::of).map(pair -> afterAbandoning(pair, 0, false))));
        }
        if (endpoint.streamPerCall() && oneClientVisible) {
            all.add(Generator.of(
                    "reuse after a disconnect",
                    apart.flatMap(batches::of).map(pair -> afterAbandoning(pair, 0, true))));
        }
        if (endpoint.streamPerCall() && endpoint.manyClients()) {
            all.add(Generator.of(
                    "another client after a disconnect",
                    apart.flatMap(batches::of).map(pair -> afterAbandoning(pair, 1, true))));
        }
        Function<List<RequestId>, Arbitrary<Scenario>> together =
                ids -> batches.each(Collections.nCopies(ids.size(), Batches.anyOf(model.reflecting())))
                        .map(scenario -> withIds(scenario, ids));
        all.add(Generator.of(
                "reuse after the reply",
                Draw.between(1, 999)
                        .flatMap(id -> together.apply(List.of(RequestId.of(id), RequestId.of(id))))
                        .map(scenario -> scenario.overlapping(Step.inTurn(scenario.burst())))));
        all.add(Generator.of(
                "zero, negative and empty",
                Draw.between(-9, -1)
                        .flatMap(negative -> together.apply(
                                List.of(RequestId.of(0), RequestId.of(negative), RequestId.of(""), DIGITS)))));
        all.add(Generator.of(
                "above 2^53", together.apply(List.of(RequestId.of(TWO_TO_53), RequestId.of(TWO_TO_53 + 1)))));

        if (endpoint.batches() && oneClientVisible) {
            all.add(Generator.of(
                            "reuse in one batch",
                            pairs(batches, pair(model, true), 0).map(MixedBatches::asArray))
                    .withBatchArrays());
        }
        return all;
    }

    /** The first of a pair must end while the second is pending, and the two replies must be told apart. */
    private static Arbitrary<List<CallTemplate>> pair(ServerModel model, boolean sharedStream) {
        return Batches.anyOf(model.windows()).flatMap(first -> {
            List<CallTemplate> unlike = model.where(other ->
                    !other.key().equals(first.key()) && other.accepted() && other.millis() <= 10 * first.millis());
            Comparator<CallTemplate> byTime = Comparator.comparingLong(CallTemplate::millis);
            return first.solo().reflects() || sharedStream || unlike.isEmpty()
                    ? Arbitraries.just(List.of(first, first))
                    : Batches.anyOf(unlike)
                            .map(second -> Stream.of(first, second)
                                    .sorted(second.millis() >= 10 ? byTime : byTime.reversed())
                                    .toList());
        });
    }

    /** Four pairs, or one if they are slow, each with an id of its own. */
    private static Arbitrary<Scenario> pairs(Batches batches, Arbitrary<List<CallTemplate>> pair, int otherConnection) {
        return pair.list()
                .ofSize(4)
                .flatMap(four -> batches.of(four.stream()
                        .limit(four.get(0).get(0).millis() < 300 ? 4 : 1)
                        .flatMap(List::stream)
                        .toList()))
                .map(scenario -> equalIds(scenario, otherConnection))
                .flatMap(IdCollisions::staggered);
    }

    /** Neighbours share an id. The two connections take turns in going first. */
    private static Scenario equalIds(Scenario scenario, int otherConnection) {
        return Batches.mapBurst(
                scenario, (call, i) -> call.withId(RequestId.of(1 + i / 2)).on((i + i / 2) % 2 * otherConnection));
    }

    private static Arbitrary<Scenario> numberAndString(Scenario pair) {
        return Draw.between(1, 999)
                .flatMap(number -> Draw.shuffled(List.of(RequestId.of(number), RequestId.of(Integer.toString(number)))))
                .map(ids -> withIds(pair, ids));
    }

    static Scenario withIds(Scenario scenario, List<RequestId> ids) {
        return Batches.mapBurst(scenario, (call, i) -> i < ids.size() ? call.withId(ids.get(i)) : call);
    }

    private static Arbitrary<Scenario> staggered(Scenario scenario) {
        long micros = Math.min(5000, scenario.burst().get(0).solo().millis() * 100);
        return Draw.chance(0.3).map(atOnce -> Batches.mapSends(scenario, send -> send.staggered(atOnce ? 0 : micros)));
    }

    private static Scenario afterAbandoning(Scenario pair, int otherConnection, boolean disconnect) {
        Call first = pair.burst().get(0).withId(RequestId.of(1));
        // A cancel that overtakes on another POST would hit the second call, which is then rightly unanswered.
        return pair.overlapping(
                        disconnect
                                ? List.of(new Step.Drop(first.label()))
                                : List.of(Step.Cancel.of(first), new Step.Fence()))
                .around(
                        List.of(Step.Send.of(first), Batches.partWay(first)),
                        List.of(Step.Send.of(
                                pair.burst().get(1).withId(RequestId.of(1)).on(otherConnection))));
    }
}
