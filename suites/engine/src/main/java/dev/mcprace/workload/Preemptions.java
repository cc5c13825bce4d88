package dev.mcprace.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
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
                .map(rival -> Slices.withoutOrphans(against(prepared, call, rival, race.ownMarkers(rival))))
                .filter(pair -> pair.burst().size() == 2)
                .map(pair -> pair.holding(Step.Hold.at(point)));
    }

    /** The rival acts on the same things with new values of its own, and the reads that asked for its values ask for those too. */
    private static Scenario against(Scenario scenario, Call call, Call rival, Set<String> own) {
        UnaryOperator<Call> renewed = old -> old.relabelled(
                        label -> label.equals(old.label()) || label.equals(rival.label()) ? label + ".again" : label)
                .withParams((ObjectNode) Json.mapText(
                        old.params(),
                        text -> Markers.PATTERN
                                .matcher(text)
                                .replaceAll(
                                        marker -> own.contains(marker.group().toLowerCase(Locale.ROOT))
                                                ? Markers.salted(marker.group(), 1)
                                                : marker.group())));
        List<Call> reads = scenario.reads().stream()
                .filter(read -> !Collections.disjoint(own, Markers.in(read.params()))
                        || read.references().values().stream()
                                .anyMatch(reference -> reference.call().equals(rival.label())))
                .map(renewed)
                .toList();
        List<Step> observation = new ArrayList<>(scenario.observation());
        observation.addAll(Math.min(1, observation.size()), Step.inTurn(reads));
        return scenario.overlapping(Step.Send.of(call, renewed.apply(rival))).observing(observation);
    }

    private static Step settling(Scenario race) {
        return race.observation().stream()
                .filter(Step.Settle.class::isInstance)
                .findFirst()
                .orElse(new Step.Settle(0));
    }
}
