package dev.mcprace.campaign;

import dev.mcprace.check.Evidence;
import dev.mcprace.check.Suspicion;
import dev.mcprace.scenario.Scenario;
import java.util.List;
import java.util.Optional;

/** One run of a scenario, and what the checks made of it. */
public record Trial(Evidence evidence, List<Suspicion> suspicions, boolean complete) {
    public Scenario scenario() {
        return evidence.scenario();
    }

    public Optional<Suspicion> shows(Suspicion kind) {
        return suspicions.stream().filter(kind::sameKindAs).findFirst();
    }
}
