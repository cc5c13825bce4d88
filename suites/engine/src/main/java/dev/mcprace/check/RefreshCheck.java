package dev.mcprace.check;

import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Calls that meet an expired token together share one refresh, since a refresh token may work only once. */
final class RefreshCheck implements Check.OfFrames {

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        List<Event.Refreshed> all =
                evidence.history().all(Event.Refreshed.class).toList();
        List<Exchange> calls =
                evidence.exchanges(Call.labels(evidence.scenario().burst()));
        return all.stream()
                .filter(spent -> spent.status() < 300 && calls.size() > 1)
                .flatMap(spent -> all.stream()
                        .filter(again -> !again.equals(spent) && again.token() == spent.token())
                        .flatMap(again -> twice(spent, again, calls, evidence.peer()).stream()))
                .max(Comparator.comparing(Suspicion::severity))
                .stream();
    }

    private static Optional<Suspicion> twice(
            Event.Refreshed spent, Event.Refreshed again, List<Exchange> calls, String peer) {
        Suspicion twice = Suspicion.of(
                Rule.DOUBLE_REFRESH,
                Proof.FRAMES,
                "Overlapping calls met an expired token, and the " + peer + " sent one refresh token twice.",
                calls);
        if (again.status() == 400 || again.status() == 401 || again.status() == 403) {
            return Optional.of(
                    twice.explained(List.of("One refresh worked, and the other got HTTP " + again.status() + ".")));
        }
        return Optional.of(twice.lowered(
                        Basis.SHOULD, "It was not refused. A provider that rotates its refresh tokens would do that."))
                .filter(found -> again.since() < spent.at() && spent.since() < again.at());
    }
}
