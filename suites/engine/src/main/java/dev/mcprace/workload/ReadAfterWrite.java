package dev.mcprace.workload;

import dev.mcprace.generate.Draw;
import dev.mcprace.model.CallClass;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Reads the moment a write returns or announces itself, on its own connection and on another, and again once settled. */
final class ReadAfterWrite {
    /** For a server that showed no lag. One this short can be over before learning has looked. */
    private static final long GLANCE_MILLIS = 50;

    private static final long SHORT_SETTLING_MILLIS = 300;

    /** Outlasts the tick of a clock that counts seconds. */
    private static final long LONG_SETTLING_MILLIS = 1100;

    /** On a busy machine, a short lag is often over before the read arrives. */
    private static final int TRIES_WITH_LAG = 4;

    private ReadAfterWrite() {}

    /** Only a server that showed lag is waited for. Where a value changes late that could be a clock, it is tried again for longer. */
    static Generator generator(ServerModel model) {
        int writers = CallTemplate.byTool(writers(model)).size();
        return Generator.inTurn("read after write", turn -> scenarios(model, turn))
                .tries(
                        lags(model)
                                ? Math.max(writers, Math.min(TRIES_WITH_LAG * writers, 3 * TRIES_WITH_LAG))
                                : writers)
                .retrying(scenario -> scenario.starting(
                                start -> start.pristine(model.state().resettable()))
                        .observing(scenario.observation().stream()
                                .map(step -> step instanceof Step.Pause pause
                                        ? new Step.Pause(Math.max(pause.millis(), LONG_SETTLING_MILLIS))
                                        : step)
                                .toList()));
    }

    /** Those that may be the cause of a lag come first. Any other that did nothing is a gap as it is, and would wait in vain. */
    private static List<CallTemplate> writers(ServerModel model) {
        Predicate<CallTemplate> mayLag = writer -> lags(model)
                && !model.tools().changesFiles(writer.tool())
                && model.state().traces().classOf(writer.tool()) == CallClass.YIELDS;
        List<CallTemplate> working = model.state().writers().stream()
                .filter(mayLag.or(writer -> !model.tools().idle().containsKey(writer.tool())))
                .sorted(Comparator.comparing((CallTemplate writer) -> !mayLag.test(writer))
                        .thenComparingLong(writer -> mayLag.test(writer) ? writer.millis() : 0))
                .toList();
        return working.isEmpty() ? model.state().writers() : working;
    }

    private static Arbitrary<Scenario> scenarios(ServerModel model, long turn) {
        List<CallTemplate> writers = writers(model);
        long declared = model.profiles().hints().settleMillis();
        boolean thoroughTurn = Batches.round(writers, turn) % 4 == 3;
        return Combinators.combine(
                        new Batches(model, StateScenarios.NAME).planners(),
                        Batches.inTurn(writers, turn),
                        Draw.chance(declared == 0 && Batches.round(writers, turn) > 0 ? 0.3 : 0))
                .as((planner, writer, onNotice) -> plan(
                        planner, model, writer, thoroughTurn || (lags(model) && !writer.bringsMarker()), onNotice));
    }

    /** Whether writes were seen to show later than the user has declared. */
    private static boolean lags(ServerModel model) {
        return model.state().settleMillis() > model.profiles().hints().settleMillis();
    }

    /** A thorough one waits out a clock's tick, so that a value with no marker can be told from the time. */
    private static Scenario plan(
            Planner planner, ServerModel model, CallTemplate writer, boolean thorough, boolean onNotice) {
        StateFacts facts = model.state();
        // With something in the store, a write that replaces a file differs from a line in a log. A sample is
        // there already, and may take this write only once.
        if (!writer.linked() && writer.bringsMarker() && !writer.namesSample()) {
            planner.ahead(writer);
        }
        // One that names nothing, such as one that takes the next task, needs something to act on.
        if (writer.keyless()) {
            CallTemplate.creators(facts.provenWriters()).forEach(planner::ahead);
        }
        Call write = planner.call(writer);
        // A tool that this very call brings would have it made in the set-up, and leave it nothing to change.
        List<CallTemplate> readers = facts.readers().stream()
                .filter(reader -> reader.prerequisites().stream()
                        .noneMatch(first -> first.key().equals(writer.key())))
                .toList();
        List<Call> once = Observers.showing(
                List.of(write),
                Observers.of(
                        planner,
                        readers,
                        Stream.concat(planner.setUp().stream(), Stream.of(write))
                                .toList()),
                model.tools(),
                5);
        List<Call> reads = Stream.concat(
                        once.stream(),
                        once.stream()
                                .filter(read -> model.endpoint().manyClients() && read.connection() == 0)
                                .map(read -> read.on(1)))
                .toList();
        Supplier<List<Call>> again =
                () -> reads.stream().map(read -> read.labelled(planner.label())).toList();

        Supplier<List<Step>> readAll = () -> Step.inTurn(again.get());
        List<Step> look = facts.files() ? List.of(new Step.Look()) : List.of();
        long settling = Math.max(
                2 * facts.settleMillis(),
                thorough
                        ? LONG_SETTLING_MILLIS
                        : lags(model) || writer.is(CallTemplate.Trait.QUIET) ? SHORT_SETTLING_MILLIS : GLANCE_MILLIS);
        // Only the first reads go together. A server that refuses overlap may say so just as it says "not found",
        // so an error needs the old answer from a read that was alone.
        List<Step> writing = List.of(
                Step.Send.of(write),
                onNotice ? new Step.AwaitNotice() : new Step.Await(),
                new Step.Pause(model.profiles().hints().settleMillis()));
        return planner.scenario(StateScenarios.NAME)
                .settingUp(joined(List.of(StateScenarios.settled(planner.setUp(), facts), readAll.get(), look)))
                .overlapping(joined(List.of(
                        writing, List.of(Step.Send.together(again.get()), new Step.Await()), look, readAll.get())))
                .observing(joined(List.of(
                        List.of(new Step.Pause(settling)),
                        readAll.get(),
                        look,
                        List.of(new Step.Pause(thorough ? LONG_SETTLING_MILLIS : 0)),
                        readAll.get())))
                // A switch that an earlier scenario has turned on would change nothing.
                .starting(start -> start.pristine(facts.resettable() && !writer.bringsMarker() && !writer.linked()))
                .judgedBy(Oracle.READ_AFTER_WRITE);
    }

    private static List<Step> joined(List<List<Step>> parts) {
        return parts.stream().flatMap(List::stream).toList();
    }
}
