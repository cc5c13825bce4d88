package dev.mcprace.workload;

import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the moment a write returns or announces itself, on its own connection and on another, and again once settled. */
final class ReadAfterWrite {
    private static final long SHORT_SETTLING_MILLIS = 300;
    private static final long LONG_SETTLING_MILLIS = 1100;

    private ReadAfterWrite() {}

    static Scenario plan(Planner planner, ServerModel model) {
        StateFacts facts = model.state();
        Call write = planner.call(planner.inTurn(facts.writers()));
        List<Call> once = Observers.of(
                planner,
                facts.readers(),
                Stream.concat(planner.prefix().stream(), Stream.of(write)).toList(),
                5);
        List<Call> reads = Stream.concat(
                        once.stream(),
                        once.stream()
                                .filter(read -> model.endpoint().manyClients() && read.connection() == 0)
                                .map(read -> read.on(1)))
                .toList();
        Supplier<Step> readAll = () -> Step.Send.together(
                reads.stream().map(read -> read.labelled(planner.label())).toList());
        long declared = model.profiles().hints().settleMillis();
        boolean thorough =
                planner.round(facts.writers()) % 4 == 3 || (facts.settleMillis() > declared && planner.chance(0.5));
        long settling = Math.max(2 * facts.settleMillis(), thorough ? LONG_SETTLING_MILLIS : SHORT_SETTLING_MILLIS);
        Step await = new Step.Await();
        planner.settleAfterEach(facts.settleMillis());
        return planner.scenario(
                        StateRaces.NAME,
                        readAll.get(),
                        await,
                        Step.Send.of(write),
                        declared == 0 && planner.chance(0.3) ? new Step.AwaitNotice() : await,
                        new Step.Pause(declared),
                        readAll.get(),
                        await,
                        new Step.Pause(settling),
                        readAll.get(),
                        await,
                        new Step.Pause(thorough ? LONG_SETTLING_MILLIS : 0),
                        readAll.get())
                .needing(Need.READ_AFTER_WRITE);
    }
}
