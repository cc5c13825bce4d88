package dev.mcprace.search;

import dev.mcprace.check.Cast;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Suspicion;
import dev.mcprace.history.Event;
import dev.mcprace.scenario.Scenario;
import java.util.List;

/** A suspicion together with the run that raised it. */
public record Sighting(Suspicion suspicion, Evidence evidence) {
    public Scenario scenario() {
        return evidence.scenario();
    }

    public List<String> tools() {
        // The reads that merely showed a broken state are not what broke it.
        boolean compared = evidence.comparison() != null && suspicion.proof() == Proof.SERIAL_RUNS;
        return evidence.subjects(compared ? Cast.labels(Cast.of(scenario()).burst()) : suspicion.calls());
    }

    /** Whether it rests on a wait that was cut short to save time. */
    boolean hasty() {
        return suspicion.proof() == Proof.TIMING
                && evidence.history()
                        .all(Event.Overdue.class)
                        .findFirst()
                        .filter(overdue -> !overdue.patient())
                        .isPresent();
    }
}
