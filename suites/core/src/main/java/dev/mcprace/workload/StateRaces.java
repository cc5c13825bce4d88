package dev.mcprace.workload;

import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Overlapping writes, followed by reads and a look at the files. */
public final class StateRaces implements Workload {
    static final String NAME = "state";

    private static final List<Long> STAGGERS_MICROS = List.of(0L, 0L, 0L, 0L, 100L, 1000L);
    private static final int MOST_READS = 8;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String requirement() {
        return "--allow-writes, and a write that the server accepts";
    }

    @Override
    public List<Arm> arms(ServerModel model) {
        StateFacts facts = model.state();
        List<Arm> arms = new ArrayList<>();
        if (facts.writers().isEmpty()) {
            return arms;
        }
        List<CallTemplate> proven = facts.provenWriters();
        List<CallTemplate> quiet = facts.writers().stream()
                .filter(writer -> !proven.contains(writer))
                .toList();
        List<CallTemplate> independent =
                proven.stream().filter(writer -> writer.sources().isEmpty()).toList();
        List<CallTemplate> marking =
                proven.stream().filter(StateRaces::bringsMarker).toList();
        if (facts.resettable()) {
            arms.add(
                    Arm.of("one tool", 14, planner -> narrow(planner, model, sameTool(planner, model, proven), false)));
            arms.add(
                    Arm.of("several tools", 5, planner -> narrow(planner, model, severalTools(planner, model), false)));
        }
        // Their effect may be late, or show only in their own replies.
        if (facts.resettable() && !quiet.isEmpty()) {
            arms.add(Arm.of(
                    "one quiet tool", 3, planner -> narrow(planner, model, sameTool(planner, model, quiet), false)));
        }
        if (facts.resettable() && model.endpoint().launched() && !independent.isEmpty()) {
            arms.add(Arm.of(
                    "cold",
                    3,
                    planner -> narrow(planner, model, sameTool(planner, model, independent), false)
                            .needing(Need.COLD)));
        }
        if (facts.resettable() && !facts.readers().isEmpty()) {
            arms.add(Arm.of(
                    "write beside read",
                    2.5,
                    planner -> narrow(planner, model, writeBesideRead(planner, facts), false)));
        }
        if (facts.resettable() && facts.files()) {
            arms.add(Arm.of("restart", 1.5, planner -> narrow(planner, model, sameTool(planner, model, proven), true)));
        }
        if (!marking.isEmpty() && (facts.files() || !facts.readers().isEmpty())) {
            arms.add(Arm.of(
                    "wide",
                    4,
                    planner ->
                            wide(planner, model, marking, model.endpoint().manyClients() ? planner.between(1, 2) : 1)));
        }
        if (!marking.isEmpty() && facts.sharable()) {
            arms.add(Arm.of(
                    "two processes",
                    1.5,
                    planner -> wide(planner, model, marking, 2).needing(Need.TWO_PROCESSES)));
        }
        if (!facts.readers().isEmpty()) {
            arms.add(Arm.early("read after write", 3.5, planner -> ReadAfterWrite.plan(planner, model)));
        }
        if (facts.resettable() && model.profiles().hints().model() != null) {
            arms.add(Arm.of("model", 8, planner -> ModelHistories.plan(planner, model)));
        }
        return arms;
    }

    /** A small wide batch for each of the first tools that create something. It needs nothing to be known about the state. */
    public static List<Scenario> firstLooks(
            ServerModel model, List<CallTemplate> writers, List<CallTemplate> readers, long seed) {
        ServerModel guessed = model.with(new StateFacts(writers, readers, false, 0, false, false, null));
        return writers.stream()
                .filter(writer -> writer.sources().isEmpty()
                        && bringsMarker(writer)
                        && writer.millis() < 100
                        && !readers.isEmpty())
                .limit(2)
                .map(writer -> {
                    Planner planner = new Planner(
                            seed + writer.key().hashCode(), model.endpoint().revision());
                    return scenario(
                                    planner,
                                    guessed,
                                    Stream.generate(() -> planner.call(writer))
                                            .limit(4)
                                            .toList(),
                                    1,
                                    MOST_READS,
                                    false)
                            .needing(Need.WIDE)
                            .in("survey");
                })
                .toList();
    }

    private static boolean bringsMarker(CallTemplate template) {
        return Json.leaves(template.params()).entrySet().stream()
                .anyMatch(leaf -> !template.sources().containsKey(leaf.getKey())
                        && !Markers.in(leaf.getValue()).isEmpty());
    }

    /** Tools take turns, and each gets both kinds of keys, since a slow server allows only a few dozen scenarios. */
    private static List<Call> sameTool(Planner planner, ServerModel model, List<CallTemplate> writers) {
        CallTemplate template = planner.inTurn(writers);
        boolean collide = planner.round(writers) % 2 == 1;
        // With colliding keys it is the things acted on that should differ, and the other way round.
        planner.share(planner.chance(0.75) == collide ? 0 : 1);
        Call first = Conflicts.lengthen(planner, template, planner.call(template), model);
        List<Call> calls = new ArrayList<>(List.of(first));
        for (int more = planner.chance(0.85) ? 1 : 2; more > 0; more--) {
            Call next = planner.call(template);
            calls.add(collide ? Conflicts.collide(planner, template, next, first) : next);
        }
        if (planner.chance(0.25)) {
            Collections.reverse(calls);
        }
        return calls;
    }

    private static List<Call> severalTools(Planner planner, ServerModel model) {
        StateFacts facts = model.state();
        planner.share(0.85);
        if (planner.chance(0.6)) {
            planner.ahead(planner.pick(facts.writers()));
        }
        List<Call> calls = new ArrayList<>();
        // Four calls can take 48 serial runs, which is most of a short budget, so the wider ones come later.
        List<Integer> widths =
                List.of(2, 2, 2, 2, 3, 3, 4).subList(0, (int) Math.min(7, 3 + planner.round(facts.writers())));
        for (int width = planner.oneOf(widths); calls.size() < width; ) {
            CallTemplate template = planner.pick(planner.chance(0.8) ? facts.provenWriters() : facts.writers());
            Call call = planner.call(template);
            calls.add(
                    calls.isEmpty() || planner.chance(0.6)
                            ? Conflicts.lengthen(planner, template, call, model)
                            : Conflicts.collide(planner, template, call, calls.get(0)));
        }
        return calls;
    }

    /** Something is written first, so that a half-made state differs from the empty one. */
    private static List<Call> writeBesideRead(Planner planner, StateFacts facts) {
        CallTemplate template = planner.inTurn(facts.provenWriters());
        Call earlier =
                planner.ahead(template.depth() == 0 ? template : planner.pick(Planner.shallowest(facts.writers())));
        Call write = planner.chance(0.7)
                ? planner.call(template)
                : Conflicts.collide(planner, template, planner.call(template), earlier);
        List<Call> reads = Observers.of(planner, facts.readers(), planner.prefix(), MOST_READS);
        return List.of(write, reads.isEmpty() ? planner.call(template) : planner.oneOf(reads));
    }

    /** The burst after the planner's prefix, judged against its serial orders. */
    public static Scenario narrow(Planner planner, ServerModel model, List<Call> burst, boolean restart) {
        int connections = model.endpoint().manyClients() && !restart ? planner.between(1, 2) : 1;
        return scenario(planner, model, burst, connections, MOST_READS, restart)
                .needing(Need.SERIAL_ORDERS)
                .needing(Need.PRISTINE);
    }

    private static Scenario wide(Planner planner, ServerModel model, List<CallTemplate> writers, int connections) {
        CallTemplate template = planner.inTurn(writers);
        planner.share(1);
        long width = Math.max(
                8,
                Math.min(
                        planner.oneOf(List.of(8, 12, 24, 64)),
                        600 / (template.millis() + model.state().settleMillis())));
        Scenario scenario = scenario(
                        planner,
                        model,
                        Stream.generate(() -> planner.call(template))
                                .limit(width)
                                .toList(),
                        connections,
                        2 * (int) width,
                        false)
                .needing(Need.WIDE);
        return model.state().resettable() ? scenario.needing(Need.PRISTINE) : scenario;
    }

    private static Scenario scenario(
            Planner planner, ServerModel model, List<Call> burst, int connections, int mostReads, boolean restart) {
        StateFacts facts = model.state();
        Step settle = new Step.Settle(facts.settleMillis());
        List<Step> steps = new ArrayList<>();
        if (!planner.prefix().isEmpty()) {
            steps.add(settle);
        }
        steps.addAll(List.of(
                new Step.Send(
                        IntStream.range(0, burst.size())
                                .mapToObj(i -> burst.get(i).on(i % connections))
                                .toList(),
                        Step.Packing.SEPARATE,
                        planner.oneOf(STAGGERS_MICROS)),
                new Step.Await(),
                settle));
        if (restart) {
            steps.add(new Step.Restart());
        }
        Observers.of(
                        planner,
                        facts.readers(),
                        Stream.concat(planner.prefix().stream(), burst.stream()).toList(),
                        mostReads)
                .forEach(read -> steps.addAll(List.of(Step.Send.of(read), new Step.Await())));
        if (facts.files()) {
            steps.add(new Step.Look());
        }
        if (facts.verify() != null) {
            steps.add(new Step.Verify(facts.verify()));
        }
        planner.settleAfterEach(facts.settleMillis());
        return planner.scenario(NAME, steps);
    }
}
