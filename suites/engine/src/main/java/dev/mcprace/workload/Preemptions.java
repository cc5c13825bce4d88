package dev.mcprace.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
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
                        .<Step>flatMap(call -> Stream.of(Step.Hold.NOWHERE, Step.Send.of(call), new Step.Await()))
                        .toList())
                .observing(List.of())
                .judgedBy(Oracle.REPLIES);
    }

    /** The call comes after those that it was traced after. It meets its own like, and the race's next call or its first. */
    public static Stream<Scenario> of(Scenario race, Call call, String point) {
        List<Call> burst = race.burst();
        int index = burst.indexOf(call);
        Scenario prepared = race.settingUp(
                        Stream.concat(race.setUp().stream(), Step.inTurn(burst.subList(0, index)).stream())
                                .toList())
                .judgedBy(Oracle.SERIAL_ORDERS);
        Call other = burst.get((index + 1) % burst.size());
        return Stream.concat(
                        Stream.of(call),
                        Stream.of(other).filter(rival -> !rival.tool().equals(call.tool())))
                .map(rival -> Slices.withoutOrphans(prepared.overlapping(Step.Send.of(call, renewed(race, rival)))))
                .filter(pair -> pair.burst().size() == 2)
                .map(pair -> pair.holding(Step.Hold.at(point)));
    }

    /** The same call on the same things, with new values of its own. */
    private static Call renewed(Scenario race, Call call) {
        Set<String> own = race.ownMarkers(call);
        return call.labelled(call.label() + "'").withParams((ObjectNode) Json.mapText(
                call.params(),
                text -> Markers.in(text).stream().anyMatch(own::contains) ? Markers.salted(text, 1) : text));
    }
}
