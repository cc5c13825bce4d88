package dev.mcprace.run;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Scenario;
import java.util.List;

/**
 * The outcome of running a scenario.
 *
 * @param dir the scratch folder that {@code {dir}} stood for
 * @param complete false if the runner stopped waiting, so that some outcomes are unknown
 */
public record Run(
        Scenario scenario, History history, Ledger ledger, String dir, boolean complete, List<Snapshot> snapshots) {
    public Observation observation(Profiles profiles) {
        return Observation.of(scenario, history, ledger, snapshots, dir, profiles);
    }
}
