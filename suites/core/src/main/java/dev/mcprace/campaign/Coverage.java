package dev.mcprace.campaign;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Limit;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import dev.mcprace.check.Evidence;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.history.Transport;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.Endpoint;
import dev.mcprace.workload.StateFacts;
import dev.mcprace.workload.Workload;
import dev.mcprace.workload.Workloads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Keeps track of what a run left out, so that a pass can say what it does not cover. */
final class Coverage {
    static final String STOPPED_EARLY = "The run stopped early: ";
    private static final long LARGEST_SAMPLE_CHARS = 200_000;

    private final Set<String> raced = new HashSet<>();
    private final List<Revision> revisions = new ArrayList<>();
    private final Map<String, String> untested = new TreeMap<>();
    private final Set<String> applicable = new HashSet<>();
    private final Map<String, Evidence> samples = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final List<String> doubts = new ArrayList<>();
    private final List<String> unmet = new ArrayList<>();
    private final Pairs pairs = new Pairs();
    private boolean batches;
    private boolean stalled;
    private boolean blocked;
    private int unfinished;
    private long trials;

    void surveyed(Endpoint endpoint, Map<String, String> untestedTools, Set<String> workloads) {
        revisions.add(endpoint.revision());
        untestedTools.forEach(untested::putIfAbsent);
        applicable.addAll(workloads);
        batches |= endpoint.batches();
    }

    void ran(Trial trial) {
        History history = trial.evidence().history();
        raced.add(trial.scenario().workload());
        pairs.add(trial);
        trials++;
        if (!samples.containsKey(trial.scenario().workload())
                && history.all(Event.Received.class)
                                .mapToLong(received -> received.frame().text().length())
                                .sum()
                        < LARGEST_SAMPLE_CHARS) {
            samples.put(trial.scenario().workload(), trial.evidence());
        }
        Snapshot files = trial.evidence().files();
        if (files != null && !files.whole()) {
            note("At times {dir} was not compared: it kept changing, or held " + Limit.FILES.passed() + " files or "
                    + Limit.FILE_BYTES.passed() + ".");
        }
        stalled |= history.did(Action.STALL);
        blocked |= history.did(Action.BLOCKED);
        if (!trial.complete()
                && trial.suspicions().isEmpty()
                && !trial.evidence().ledger().connectionsHungUp()
                && !trial.evidence().ledger().anyBreach()
                && trial.evidence().ledger().exchanges().stream()
                        .allMatch(exchange -> exchange.id().wellTyped())) {
            unfinished++;
        }
    }

    /** A check that the user wrote, and that cannot run, must not pass for one that held. */
    void checkAsked(StateOptions asked, StateFacts facts) {
        if (asked.hints().model() != null && !facts.resettable()) {
            unmet.add(
                    "The model was not checked: it needs --allow-writes, the state workload, and a server that mcprace launches or a reset command.");
        }
        if (asked.verify() != null && facts.verify() == null) {
            unmet.add(
                    "The --verify command never ran: it needs the state workload, and a write that the server accepts.");
        }
    }

    void probedForBatches() {
        if (!batches) {
            note("Batch arrays were not tested: the server was not seen to take them in 2025-03-26.");
        }
    }

    void note(String text) {
        notes.add(text);
    }

    void doubt(String text) {
        doubts.add(text);
    }

    void conclude(Settings settings, List<Workload> workloads, Endpoint first, Stats stats, boolean cutShort) {
        if (cutShort) {
            note("The run stopped before its time was up, so it covers less than a whole one.");
            return;
        }
        doubts.addAll(unmet);
        for (Workload workload : workloads) {
            if (!applicable.contains(workload.name())) {
                note("The " + workload.name() + " workload did not apply: it needs " + workload.requirement() + ".");
            } else if (!stats.scenariosByWorkload().containsKey(workload.name())) {
                note("The " + workload.name() + " workload got no time; raise --time.");
            }
        }

        if (first.transport() != Transport.STDIO && !first.manyClients()) {
            note("The server refused a second session, so only one client was tested.");
        }
        if (stalled && !blocked) {
            note("Back-pressure was not reached: no reply was large enough to fill the buffers while we did not read.");
        }
        noteUnfinished();
        if (raced.isEmpty()) {
            doubt("No scenario ran: no chosen workload applies to this server, or --time is too short.");
        } else if (applicable.contains("state") && !raced.contains("state")) {
            doubt("The time ran out before any writes had been raced; raise --time.");
        } else if (!first.catalog().tools().isEmpty()
                && stats.toolOverlap() < 2
                && !Workloads.protocolOnly(settings.suites())) {
            doubt("No two accepted tool calls were ever in flight together. " + remedy());
        }
    }

    void noteUnfinished() {
        if (unfinished > 0) {
            note(Text.count(unfinished, "scenario")
                    + " reached --timeout or the end of the run; those calls have an unknown outcome.");
        }
    }

    boolean nothingFinished() {
        return unfinished == trials;
    }

    private String remedy() {
        if (untested.containsValue(Policy.NEEDS_WRITES)) {
            return "Add --allow-writes, with {dir} as the server's data folder; or --suite protocol to test the protocol alone.";
        }
        if (untested.values().stream().anyMatch(why -> why.endsWith("needs --tool"))) {
            return "Name the tools that are safe to call with --tool.";
        }
        return "Check the reasons above; raise --timeout if the tools are slow, or use --suite protocol to test the protocol alone.";
    }

    CampaignResult result(
            Settings settings,
            String name,
            Transport transport,
            Stats stats,
            Findings casebook,
            long millis,
            boolean interrupted) {
        return new CampaignResult(
                settings,
                name,
                transport,
                revisions,
                stats,
                casebook.findings(),
                Stream.concat(casebook.doubts().stream(), doubts.stream()).toList(),
                untestedTools(stats),
                Stream.concat(notes.stream(), casebook.notes().stream()).toList(),
                samples.values(),
                pairs,
                millis,
                interrupted);
    }

    private Map<String, String> untestedTools(Stats stats) {
        Map<String, String> left = new TreeMap<>(untested);
        left.keySet().removeIf(stats::accepted);
        return left;
    }

    List<String> doubts() {
        return doubts;
    }
}
