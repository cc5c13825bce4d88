package dev.mcprace.search;

import dev.mcprace.check.Evidence;
import dev.mcprace.history.Transport;
import dev.mcprace.wire.Revision;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * All that a run found out.
 *
 * @param doubts why the run proves less than a pass would; empty if it does not
 * @param untestedTools by name, with the reason
 * @param notes what else was left out or is worth knowing
 * @param samples one history of each workload
 */
public record Outcome(
        Settings settings,
        String server,
        Transport transport,
        List<Revision> revisions,
        Stats stats,
        List<Finding> findings,
        List<String> doubts,
        Map<String, String> untestedTools,
        List<String> notes,
        Collection<Evidence> samples,
        long millis,
        boolean interrupted) {
    public Verdict verdict() {
        if (findings.stream().anyMatch(finding -> finding.severity().compareTo(settings.failOn()) >= 0)) {
            return Verdict.FAIL;
        }
        return doubts.isEmpty() && !interrupted ? Verdict.PASS : Verdict.INCONCLUSIVE;
    }
}
