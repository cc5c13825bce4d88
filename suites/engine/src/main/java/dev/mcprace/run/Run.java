package dev.mcprace.run;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.model.Hints;
import dev.mcprace.scenario.ProcessHistory;
import dev.mcprace.scenario.Scenario;
import java.util.List;

/**
 * What came of running a scenario.
 *
 * @param dir the scratch folder that {@code {dir}} stood for
 * @param complete false if the runner stopped waiting, so that some outcomes are unknown
 * @param age how much its process had been through by the end
 */
public record Run(
        Scenario scenario,
        History history,
        Ledger ledger,
        String dir,
        boolean complete,
        List<Snapshot> snapshots,
        Age age) {
    /**
     * What a process had been through.
     *
     * @param calls those that it has been sent
     * @param millis from its start to that of its latest scenario
     * @param earlier the scenarios before that one
     */
    public record Age(long calls, long millis, ProcessHistory earlier) {
        public static final Age NEW = new Age(0, 0, ProcessHistory.NONE);
    }

    public Observation observation(Hints hints) {
        return Observation.of(scenario, history, ledger, snapshots, dir, hints);
    }
}
