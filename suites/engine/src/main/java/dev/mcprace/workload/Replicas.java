package dev.mcprace.workload;

import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import java.util.SplittableRandom;

/** Deals a scenario's calls out over the processes that share the state. */
final class Replicas {
    private Replicas() {}

    /** One race in four stays within a process, whose memory the others do not share. */
    static Scenario spread(Scenario scenario, int replicas, long seed) {
        if (replicas < 2
                || scenario.disturbs()
                || scenario.start().twoProcesses()
                || scenario.calls().stream().anyMatch(call -> call.id() != null)) {
            return scenario;
        }
        if (scenario.oracle() == Oracle.READ_AFTER_WRITE) {
            return scenario.mapCalls(
                    call -> call.solo().writes() || call.connection() != 0 ? call : call.on(Connections.toReplica(1)));
        }
        return scenario.oracle().comparesRuns()
                        && (scenario.hold().isPresent() || new SplittableRandom(seed).nextInt(4) > 0)
                ? Batches.mapBurst(
                        scenario, (call, i) -> i % replicas == 0 ? call : call.on(Connections.toReplica(i % replicas)))
                : scenario;
    }
}
