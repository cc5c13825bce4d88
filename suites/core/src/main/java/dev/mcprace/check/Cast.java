package dev.mcprace.check;

import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The parts that a state scenario's calls play: a prefix, a burst of overlapping calls, and the reads after it. */
public record Cast(List<Call> prefix, List<Call> burst, List<Call> reads) {
    /** With no overlap left, the burst is the last write. */
    public static Cast of(Scenario scenario) {
        List<List<Call>> phases = scenario.phases();
        int at = IntStream.range(0, phases.size())
                .boxed()
                .max(Comparator.comparing((Integer i) -> phases.get(i).size())
                        .thenComparing(i -> phases.get(i).get(0).solo().writes())
                        .thenComparing(i -> i))
                .orElse(0);
        return new Cast(
                flat(phases.stream().limit(at)),
                flat(phases.stream().skip(at).limit(1)),
                flat(phases.stream().skip(at + 1L)));
    }

    private static List<Call> flat(Stream<List<Call>> phases) {
        return phases.flatMap(List::stream).toList();
    }

    public static List<String> labels(List<Call> calls) {
        return calls.stream().map(Call::label).toList();
    }

    /** The markers that this call of the burst brings in, and no other call before the reads has. */
    public Set<String> ownMarkers(Call call) {
        Set<String> own = Markers.in(call.params());
        Stream.concat(prefix.stream(), burst.stream())
                .filter(other -> !other.label().equals(call.label()))
                .forEach(other -> own.removeAll(Markers.in(other.params())));
        return own;
    }
}
