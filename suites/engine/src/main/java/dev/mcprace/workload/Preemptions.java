package dev.mcprace.workload;

import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Rivals;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Turns a race into the scenarios that find and hold the points of its calls, in the state that it has for them. */
public final class Preemptions {
    private Preemptions() {}

    /** Its calls one at a time, each under the hook. */
    public static Scenario traced(Scenario race) {
        return race.overlapping(race.burst().stream()
                        .<Step>flatMap(call ->
                                Stream.of(Step.Hold.NOWHERE, Step.Send.of(call), new Step.Await(), settling(race)))
                        .toList())
                .observing(List.of())
                .judgedBy(Oracle.REPLIES);
    }

    /** The call comes after those that it was traced after. It meets its own like, and the race's next call or its first. */
    public static Stream<Scenario> of(Scenario race, Call call, String point) {
        List<Call> burst = race.burst();
        int index = burst.indexOf(call);
        Scenario prepared = race.settingUp(Stream.concat(
                                race.setUp().stream(),
                                burst.stream()
                                        .limit(index)
                                        .<Step>flatMap(earlier ->
                                                Stream.of(Step.Send.of(earlier), new Step.Await(), settling(race))))
                        .toList())
                .judgedBy(Oracle.SERIAL_ORDERS);
        Call other = burst.get((index + 1) % burst.size());
        return Stream.concat(
                        Stream.of(call),
                        Stream.of(other).filter(rival -> !rival.tool().equals(call.tool())))
                .flatMap(rival -> renewable(race, rival)
                        .map(own -> Slices.withoutOrphans(Rivals.renewed(prepared, call, rival, own))))
                .filter(pair -> pair.burst().size() == 2)
                .map(pair -> pair.holding(Step.Hold.at(point)));
    }

    /** A rival whose values are all another call's comes with those, and with new ones. */
    private static Stream<Set<String>> renewable(Scenario race, Call rival) {
        Set<String> own = race.ownMarkers(rival);
        return own.isEmpty() ? Stream.of(own, Markers.in(rival.params())).distinct() : Stream.of(own);
    }

    private static Step settling(Scenario race) {
        return race.observation().stream()
                .filter(Step.Settle.class::isInstance)
                .findFirst()
                .orElse(new Step.Settle(0));
    }
}
