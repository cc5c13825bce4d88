package dev.mcprace.campaign;

import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.run.Patience;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import java.util.Optional;
import java.util.stream.Stream;

/** Nobody waits for a cancelled or dropped call, so the crash that it causes may fall into the next scenario. */
final class LateExit {
    private static final long LINGERING_MILLIS = 300;

    private LateExit() {}

    /** The sighting, or else the same exit after the scenario that came before it. */
    static Counterexample traced(Counterexample counterexample, Tester tester, Deadline deadline) {
        Suspicion kind = counterexample.suspicion();
        Optional<Scenario> before = tester.previous()
                .filter(scenario ->
                        kind.rule() == Rule.EXIT && scenario.steps().stream().anyMatch(Step::disturbs));
        if (before.isEmpty()
                || seen(kind, counterexample.scenario(), 3, tester, deadline).isPresent()) {
            return counterexample;
        }
        Scenario lingering = before.get()
                .with(Stream.concat(before.get().steps().stream(), Stream.of(new Step.Pause(LINGERING_MILLIS)))
                        .toList());
        return seen(kind, lingering, 8, tester, deadline).orElse(counterexample);
    }

    private static Optional<Counterexample> seen(
            Suspicion kind, Scenario scenario, int tries, Tester tester, Deadline deadline) {
        Optional<Counterexample> seen = Optional.empty();
        for (int i = 0; i < tries && seen.isEmpty() && !deadline.passed(); i++) {
            seen = tester.seenAgain(kind, scenario, Patience.Level.HURRIED);
        }
        return seen;
    }
}
