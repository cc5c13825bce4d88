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
    public List<Arm> arms(Repertoire repertoire) {
        StateFacts facts = repertoire.state();
        List<Arm> arms = new ArrayList<>();
        if (facts.writers().isEmpty()) {
            return arms;
        }
        List<Recipe> proven = facts.provenWriters();
        List<Recipe> quiet = facts.writers().stream()
                .filter(writer -> !proven.contains(writer))
                .toList();
        List<Recipe> independent =
                proven.stream().filter(writer -> writer.sources().isEmpty()).toList();
        List<Recipe> marking = proven.stream().filter(StateRaces::bringsMarker).toList();
        if (facts.resettable()) {
            arms.add(Arm.of(
                    "one tool",
                    14,
                    planner -> narrow(planner, repertoire, sameTool(planner, repertoire, proven), false)));
            arms.add(Arm.of(
                    "several tools",
                    5,
                    planner -> narrow(planner, repertoire, severalTools(planner, repertoire), false)));
        }
        // Their effect may be late, or show only in their own replies.
        if (facts.resettable() && !quiet.isEmpty()) {
            arms.add(Arm.of(
                    "one quiet tool",
                    3,
                    planner -> narrow(planner, repertoire, sameTool(planner, repertoire, quiet), false)));
        }
        if (facts.resettable() && repertoire.lane().launched() && !independent.isEmpty()) {
            arms.add(Arm.of(
                    "cold",
                    3,
                    planner -> narrow(planner, repertoire, sameTool(planner, repertoire, independent), false)
                            .needing(Need.COLD)));
        }
        if (facts.resettable() && !facts.readers().isEmpty()) {
            arms.add(Arm.of(
                    "write beside read",
                    2.5,
                    planner -> narrow(planner, repertoire, writeBesideRead(planner, facts), false)));
        }
        if (facts.resettable() && facts.files()) {
            arms.add(Arm.of(
                    "restart",
                    1.5,
                    planner -> narrow(planner, repertoire, sameTool(planner, repertoire, proven), true)));
        }
        if (!marking.isEmpty() && (facts.files() || !facts.readers().isEmpty())) {
            arms.add(Arm.of(
                    "wide",
                    4,
                    planner -> wide(
                            planner,
                            repertoire,
                            marking,
                            repertoire.lane().manyClients() ? planner.between(1, 2) : 1)));
        }
        if (!marking.isEmpty() && facts.sharable()) {
            arms.add(Arm.of(
                    "two processes",
                    1.5,
                    planner -> wide(planner, repertoire, marking, 2).needing(Need.TWO_PROCESSES)));
        }
        if (!facts.readers().isEmpty()) {
            arms.add(Arm.early("read after write", 3.5, planner -> ReadAfterWrite.plan(planner, repertoire)));
        }
        if (facts.resettable() && repertoire.profiles().hints().model() != null) {
            arms.add(Arm.of("model", 8, planner -> ModelHistories.plan(planner, repertoire)));
        }
        return arms;
    }

    /** A small wide batch for each of the first tools that create something. It needs nothing to be known about the state. */
    public static List<Scenario> firstLooks(
            Repertoire repertoire, List<Recipe> writers, List<Recipe> readers, long seed) {
        Repertoire guessed = repertoire.with(new StateFacts(writers, readers, false, 0, false, false, null));
        return writers.stream()
                .filter(writer -> writer.sources().isEmpty()
                        && bringsMarker(writer)
                        && writer.millis() < 100
                        && !readers.isEmpty())
                .limit(2)
                .map(writer -> {
                    Planner planner = new Planner(
                            seed + writer.key().hashCode(), repertoire.lane().revision());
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

    private static boolean bringsMarker(Recipe recipe) {
        return Json.leaves(recipe.params()).entrySet().stream()
                .anyMatch(leaf -> !recipe.sources().containsKey(leaf.getKey())
                        && !Markers.in(leaf.getValue()).isEmpty());
    }

    /** Tools take turns, and each gets both kinds of keys, since a slow server allows only a few dozen scenarios. */
    private static List<Call> sameTool(Planner planner, Repertoire repertoire, List<Recipe> writers) {
        Recipe recipe = planner.inTurn(writers);
        boolean collide = planner.round(writers) % 2 == 1;
        // With colliding keys it is the things acted on that should differ, and the other way round.
        planner.share(planner.chance(0.75) == collide ? 0 : 1);
        Call first = Conflicts.lengthen(planner, recipe, planner.call(recipe), repertoire);
        List<Call> calls = new ArrayList<>(List.of(first));
        for (int more = planner.chance(0.85) ? 1 : 2; more > 0; more--) {
            Call next = planner.call(recipe);
            calls.add(collide ? Conflicts.collide(planner, recipe, next, first) : next);
        }
        if (planner.chance(0.25)) {
            Collections.reverse(calls);
        }
        return calls;
    }

    private static List<Call> severalTools(Planner planner, Repertoire repertoire) {
        StateFacts facts = repertoire.state();
        planner.share(0.85);
        if (planner.chance(0.6)) {
            planner.ahead(planner.pick(facts.writers()));
        }
        List<Call> calls = new ArrayList<>();
        // Four calls can take 48 serial runs, which is most of a short budget, so the wider ones come later.
        List<Integer> widths =
                List.of(2, 2, 2, 2, 3, 3, 4).subList(0, (int) Math.min(7, 3 + planner.round(facts.writers())));
        for (int width = planner.oneOf(widths); calls.size() < width; ) {
            Recipe recipe = planner.pick(planner.chance(0.8) ? facts.provenWriters() : facts.writers());
            Call call = planner.call(recipe);
            calls.add(
                    calls.isEmpty() || planner.chance(0.6)
                            ? Conflicts.lengthen(planner, recipe, call, repertoire)
                            : Conflicts.collide(planner, recipe, call, calls.get(0)));
        }
        return calls;
    }

    /** Something is written first, so that a half-made state differs from the empty one. */
    private static List<Call> writeBesideRead(Planner planner, StateFacts facts) {
        Recipe recipe = planner.inTurn(facts.provenWriters());
        Call earlier = planner.ahead(recipe.depth() == 0 ? recipe : planner.pick(Planner.shallowest(facts.writers())));
        Call write = planner.chance(0.7)
                ? planner.call(recipe)
                : Conflicts.collide(planner, recipe, planner.call(recipe), earlier);
        List<Call> reads = Observers.of(planner, facts.readers(), planner.prefix(), MOST_READS);
        return List.of(write, reads.isEmpty() ? planner.call(recipe) : planner.oneOf(reads));
    }

    /** The burst after the planner's prefix, judged against its serial orders. */
    public static Scenario narrow(Planner planner, Repertoire repertoire, List<Call> burst, boolean restart) {
        int connections = repertoire.lane().manyClients() && !restart ? planner.between(1, 2) : 1;
        return scenario(planner, repertoire, burst, connections, MOST_READS, restart)
                .needing(Need.SERIAL_ORDERS)
                .needing(Need.PRISTINE);
    }

    private static Scenario wide(Planner planner, Repertoire repertoire, List<Recipe> writers, int connections) {
        Recipe recipe = planner.inTurn(writers);
        planner.share(1);
        long width = Math.max(
                8,
                Math.min(
                        planner.oneOf(List.of(8, 12, 24, 64)),
                        600 / (recipe.millis() + repertoire.state().settleMillis())));
        Scenario scenario = scenario(
                        planner,
                        repertoire,
                        Stream.generate(() -> planner.call(recipe)).limit(width).toList(),
                        connections,
                        2 * (int) width,
                        false)
                .needing(Need.WIDE);
        return repertoire.state().resettable() ? scenario.needing(Need.PRISTINE) : scenario;
    }

    private static Scenario scenario(
            Planner planner, Repertoire repertoire, List<Call> burst, int connections, int mostReads, boolean restart) {
        StateFacts facts = repertoire.state();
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
