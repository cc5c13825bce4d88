package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.generate.Draw;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Transport;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;

/** Requests in the same write as the handshake of a new process, and many handshakes at once. */
final class HandshakeRaces implements Workload {
    private static final int FIRST_NEWCOMER = 10;
    private static final int MOST_PAGES = 8;
    private static final List<Revision> REVISIONS = Stream.of(Revision.values())
            .filter(revision -> !revision.stateless())
            .toList();

    @Override
    public String name() {
        return "handshake";
    }

    @Override
    public String requirement() {
        return "a second session, or a server that mcprace launches";
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Generator> all = new ArrayList<>();
        if (!endpoint.renewable()) {
            return all;
        }
        Batches batches = new Batches(model, name());
        List<CallTemplate> standalone =
                model.where(template -> template.sources().isEmpty()
                        && template.millis() < 300
                        && !template.method().equals(Exchange.OPERATION));
        List<CallTemplate> tools =
                standalone.stream().filter(CallTemplate::callsTool).toList();
        Arbitrary<CallTemplate> any =
                Batches.anyOf(standalone.isEmpty() ? model.where(template -> !template.callsTool()) : standalone);
        // What a server sets up lazily, it sets up for its tools.
        Arbitrary<Scenario> firstCalls = Draw.several(
                        Draw.between(3, 6), tools.isEmpty() ? any : Draw.either(0.7, Batches.anyOf(tools), any))
                .flatMap(batches::of);
        // With a session, nothing can be sent until the reply to initialize has named it.
        boolean canPipeline = !endpoint.streamPerCall() || !endpoint.sessions();
        for (Step.Lead lead : List.of(Step.Lead.INITIALIZE, Step.Lead.INITIALIZED)) {
            if (lead == Step.Lead.INITIALIZE
                    ? !canPipeline
                    : endpoint.revision().stateless()) {
                continue;
            }
            all.add(Generator.of(
                    "with " + lead, firstCalls.map(scenario -> behind(scenario, lead, Step.Packing.SEPARATE))));
            if (endpoint.batches()) {
                all.add(Generator.of(
                                "array with " + lead,
                                firstCalls.map(scenario -> behind(scenario, lead, Step.Packing.ARRAY)))
                        .withBatchArrays()
                        .tries(lead == Step.Lead.INITIALIZE ? 3 : 1));
            }
        }
        if (!endpoint.manyClients() && endpoint.transport() != Transport.STDIO) {
            all.add(Generator.of(
                    "a second client",
                    batches.of(any, 2).map(scenario -> scenario.around(List.of(), List.of(new Step.Connect())))));
        }
        if (endpoint.manyClients() && !endpoint.revision().stateless()) {
            // One try has a bystander, and the other a server that has just started.
            all.add(Generator.inTurn(
                            "many at once",
                            turn -> batches.planners()
                                    .map(planner -> crowd(
                                            planner,
                                            endpoint.launched() && turn % 3 == 1,
                                            endpoint.catalog().toolCursors())))
                    .tries(2));
        }
        return all;
    }

    private static Scenario behind(Scenario scenario, Step.Lead lead, Step.Packing packing) {
        return scenario.overlapping(new Step.Send(scenario.burst(), packing, 0, 0, lead))
                .starting(start -> start.cold(true));
    }

    /** Each handshake is then repeated alone, which says what it should have got. A bystander's tools must stay its own. */
    private Scenario crowd(Planner planner, boolean cold, List<String> toolCursors) {
        IntFunction<Call> hello = n -> {
            Revision revision = REVISIONS.get(n % REVISIONS.size());
            return planner.plain(
                            "initialize",
                            Envelope.initialize(
                                    revision, n % 3 == 0 ? Envelope.capabilities(revision, false) : Json.object()))
                    .on(FIRST_NEWCOMER + n);
        };
        IntFunction<Stream<Call>> lists = count -> IntStream.range(0, cold ? 0 : count)
                .boxed()
                .flatMap(round -> Stream.concat(
                        Stream.of(Json.object()),
                        toolCursors.stream()
                                .skip(Math.max(0, toolCursors.size() - MOST_PAGES))
                                .map(cursor -> Json.object("cursor", cursor))))
                .map(params -> planner.plain("tools/list", params));
        return planner.scenario(name())
                .settingUp(Step.inTurn(lists.apply(2).toList()))
                .overlapping(
                        Step.Send.together(IntStream.range(0, 8).mapToObj(hello).toList()))
                .observing(Step.inTurn(Stream.concat(IntStream.range(8, 12).mapToObj(hello), lists.apply(1))
                        .toList()))
                .starting(start -> start.cold(cold));
    }
}
