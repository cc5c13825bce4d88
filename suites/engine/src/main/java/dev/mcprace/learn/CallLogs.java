package dev.mcprace.learn;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.compare.Normalizer;
import dev.mcprace.compare.Observation;
import dev.mcprace.model.Hints;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import java.util.List;

/**
 * Finds the files that go on growing under mere reads, once the writes have settled. Their lines tell how calls took turns,
 * and so differ after any race.
 */
final class CallLogs {
    private CallLogs() {}

    /**
     * As items of an observation. None if nothing else shows the writes, since such a file may then be the store.
     *
     * @param runs equal ones, each with a look before its writes, one after them, and one after further reads
     */
    static List<String> in(List<Run> runs, Hints hints) {
        if (runs.stream().anyMatch(run -> run.snapshots().size() < 3)) {
            return List.of();
        }
        Run first = runs.get(0);
        Normalizer names = new Normalizer(first.dir(), hints);
        List<String> logs = first.snapshots().get(1).files().keySet().stream()
                .filter(name -> runs.stream().allMatch(run -> growsWithReads(name, run.snapshots())))
                .map(name -> Observation.FILE + names.fileName(name))
                .toList();
        List<String> reads = Call.labels(first.scenario().reads());
        return logs.isEmpty()
                        || first.observation(hints)
                                .markers(item ->
                                        reads.contains(item) || (Observation.isFile(item) && !logs.contains(item)))
                                .isEmpty()
                ? List.of()
                : logs;
    }

    private static boolean growsWithReads(String name, List<Snapshot> looks) {
        Snapshot written = looks.get(1);
        return written.extendsFileOf(looks.get(0), name)
                && looks.get(2).extendsFileOf(written, name)
                && !written.extendsFileOf(looks.get(2), name);
    }
}
