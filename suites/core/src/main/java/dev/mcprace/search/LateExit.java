package dev.mcprace.search;

import dev.mcprace.base.Deadline;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.run.Patience;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.Optional;
import java.util.stream.Stream;

/** Nobody waits for a cancelled or dropped call, so the crash that it causes may fall into the next scenario. */
final class LateExit {
    private static final long LINGERING_MILLIS = 300;

    private LateExit() {}

    /** The sighting, or else the same exit after the scenario that came before it. */
    static Sighting traced(Sighting sighting, Examiner examiner, Deadline deadline) {
        Suspicion kind = sighting.suspicion();
        Optional<Scenario> before = examiner.previous()
                .filter(scenario ->
                        kind.rule() == Rule.EXIT && scenario.steps().stream().anyMatch(Step::disturbs));
        if (before.isEmpty()
                || seen(kind, sighting.scenario(), 3, examiner, deadline).isPresent()) {
            return sighting;
        }
        Scenario lingering = before.get()
                .with(Stream.concat(before.get().steps().stream(), Stream.of(new Step.Pause(LINGERING_MILLIS)))
                        .toList());
        return seen(kind, lingering, 8, examiner, deadline).orElse(sighting);
    }

    private static Optional<Sighting> seen(
            Suspicion kind, Scenario scenario, int tries, Examiner examiner, Deadline deadline) {
        Optional<Sighting> seen = Optional.empty();
        for (int i = 0; i < tries && seen.isEmpty() && !deadline.passed(); i++) {
            seen = examiner.seenAgain(kind, scenario, Patience.Level.HURRIED);
        }
        return seen;
    }
}
