package dev.mcprace.check;

import dev.mcprace.history.Exchange;
import dev.mcprace.history.Outcome;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A read that showed a write shows it after an orderly restart too. Only a server that makes a store is asked. */
final class ShutdownCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Scenario scenario = evidence.scenario();
        int restart = scenario.observation().indexOf(new Step.Restart());
        if (restart < 0 || scenario.oracle() != Oracle.REPLIES) {
            return Stream.empty();
        }
        List<Call> before = Step.calls(scenario.observation().subList(0, restart));
        return scenario.reads().stream()
                .skip(before.size())
                .flatMap(after -> before.stream()
                        .filter(read -> read.params().equals(after.params()))
                        .flatMap(read -> scenario.burst().stream()
                                .flatMap(write -> lost(evidence, write, read, after).stream())))
                .limit(1);
    }

    private static Optional<Suspicion> lost(Evidence evidence, Call write, Call before, Call after) {
        List<Exchange> calls = evidence.exchanges(Call.labels(List.of(write, before, after)));
        Set<String> own = evidence.scenario().ownMarkers(write);
        own.removeAll(Markers.in(before.params()));
        return calls.size() == 3
                        && calls.stream().allMatch(call -> call.reply().isPresent() && call.outcome() == Outcome.OK)
                        && shows(calls.get(1), own)
                        && !shows(calls.get(2), own)
                ? Optional.of(Suspicion.of(
                        Rule.LOST_AT_SHUTDOWN,
                        Proof.FRAMES,
                        "The acknowledged write of " + write.subject()
                                + " is gone after an orderly restart, though the server keeps a store in {dir}.",
                        calls))
                : Optional.empty();
    }

    private static boolean shows(Exchange read, Set<String> markers) {
        return !Collections.disjoint(
                markers, Markers.in(read.reply().orElseThrow().body()));
    }
}
