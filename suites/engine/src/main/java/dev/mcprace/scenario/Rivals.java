package dev.mcprace.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Makes the second call of a race. */
public final class Rivals {
    private Rivals() {}

    /** The rival acts on the same things with new values of its own, and the reads that asked for its values ask for those too. */
    public static Scenario renewed(Scenario scenario, Call call, Call rival, Set<String> own) {
        UnaryOperator<Call> renewal = old -> old.relabelled(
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
                .map(renewal)
                .toList();
        List<Step> observation = new ArrayList<>(scenario.observation());
        observation.addAll(Math.min(1, observation.size()), Step.inTurn(reads));
        return scenario.overlapping(Step.Send.of(call, renewal.apply(rival))).observing(observation);
    }
}
