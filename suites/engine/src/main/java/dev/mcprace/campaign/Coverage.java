package dev.mcprace.campaign;

import static java.util.stream.Collectors.joining;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Limit;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.check.Evidence;
import dev.mcprace.compare.Observation;
import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.UserScenarios;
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

/** Keeps track of what a run left out, so that a pass can say what it does not cover. */
final class Coverage {

    private static final long LARGEST_SAMPLE_CHARS = 200_000;

    private static final String NEVER_CHECKED = "it was never checked: ";

    private final Set<String> raced = new HashSet<>();
    final List<Revision> revisions = new ArrayList<>();
    private final Map<String, String> untested = new TreeMap<>();
    private final Set<String> applicable = new HashSet<>();
    final Map<String, Evidence> samples = new LinkedHashMap<>();
    final Set<String> notes = new LinkedHashSet<>();
    final List<Caveat> doubts = new ArrayList<>();
    private final List<String> unmet = new ArrayList<>();

    final Pairs pairs = new Pairs();
    final Duties duties = new Duties();
    private boolean batches;
    private boolean stalled;
    private boolean blocked;
    private boolean expired;
    private boolean expiredToken;
    private boolean refreshed;
    private int unfinished;
    private long trials;

    void learned(ServerModel model, Set<String> workloads) {
        Endpoint endpoint = model.endpoint();
        if (!revisions.contains(endpoint.revision())) {
            revisions.add(endpoint.revision());
        }
        notes.addAll(model.notes());
        model.untested().forEach(untested::putIfAbsent);
        applicable.addAll(workloads);
        batches |= endpoint.batches();
    }

    /** Of a model that is being learned further. */
    void forget(ServerModel model) {
        model.notes().forEach(notes::remove);
        model.untested().keySet().forEach(untested::remove);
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
            note("At times the state was not compared: it kept changing, or held " + Limit.FILES.passed() + " files or "
                    + Limit.FILE_BYTES.passed() + ".");
        }
        if (history.all(Event.Checked.class)
                .anyMatch(checked -> checked.output().equals(Event.Checked.UNMEASURED))) {
            note("Leaks were not looked for: what the server's processes hold cannot be seen from here.");
        }
        history.all(Event.Checked.class).forEach(checked -> {
            String name = checked.what().substring(checked.what().indexOf(':') + 1);
            if (checked.what().startsWith(Event.Checked.INVARIANT)) {
                duties.change(Duty.Kind.INVARIANT, List.of(name), Duty::closed);
            } else if (checked.what().startsWith(Event.Checked.UNEVALUATED)) {
                duties.change(
                        Duty.Kind.INVARIANT,
                        List.of(name),
                        duty -> duty.blocked(Duty.Obstacle.REFUSED, NEVER_CHECKED + checked.output(), ""));
            }
        });
        history.unmodelled()
                .forEach(operation -> duties.replace(Duty.of(Duty.Kind.OPERATION, List.of(operation), 1)
                        .blocked(
                                Duty.Obstacle.REFUSED,
                                "the double cannot tell what this does, so it answered from the description, and the races that called it were not judged. Give a double of your own as --upstream NAME=URL",
                                "")));
        stalled |= history.did(Action.STALL);
        blocked |= history.did(Action.BLOCKED);
        List<Exchange> refused = trial.evidence().unauthorized();
        expired |= refused.stream().anyMatch(call -> call.status() == 401);
        expiredToken |= history.did(Action.EXPIRE_TOKEN);
        refreshed |= history.all(Event.Refreshed.class).findAny().isPresent();
        if (!trial.complete()
                && trial.unknown().isPresent()
                && refused.isEmpty()
                && trial.scenario().oracle() != Oracle.LIKELY_ORDERS) {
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

    /** What the user has written is run, or the run does not pass. */
    void checkCases(ServerModel model, Settings settings, List<Workload> workloads) {
        notes.addAll(model.cases().notes());
        if (Workloads.needState(workloads)) {
            model.cases()
                    .invariants()
                    .forEach(invariant -> duties.add(Duty.of(Duty.Kind.INVARIANT, List.of(invariant.name()), 1)
                            .blocked(
                                    Duty.Obstacle.REFUSED,
                                    NEVER_CHECKED
                                            + "no scenario with overlapping writes ran; that needs --allow-writes",
                                    "")));
        }
        if (workloads.stream().anyMatch(UserScenarios.class::isInstance)) {
            model.cases().scenarios().stream()
                    .filter(written -> !UserScenarios.runs(written, model))
                    .forEach(
                            written -> unmet.add(
                                    "The scenario '" + written.name()
                                            + "' did not run: the state cannot be reset, so no serial order can judge it. It needs {dir}, --database or a reset command."));
        }
    }

    void masked(Map<String, Set<String>> masks) {
        if (!masks.isEmpty()) {
            note("Not compared, since it varies even when calls are made one at a time: "
                    + Text.clip(
                            masks.entrySet().stream()
                                    .map(mask -> mask.getKey().replaceFirst("^tools/call |^" + Observation.FILE, "")
                                            + (mask.getValue().contains(Profiles.ALL_BUT_MARKERS)
                                                    ? " (all but our markers)"
                                                    : " at "
                                                            + Text.clip(
                                                                    String.join(", ", mask.getValue())
                                                                            .replaceAll(
                                                                                    "word (\\d+) of (\\d+)",
                                                                                    "word $1 of its $2-word lines")
                                                                            .strip(),
                                                                    90)))
                                    .collect(joining("; ")),
                            400)
                    + ".");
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
        doubts.add(Caveat.of(text));
    }

    void conclude(Settings settings, List<Workload> workloads, Endpoint first, Stats stats, boolean cutShort) {
        if (cutShort) {
            note("The run stopped before its time was up, so it covers less than a whole one.");
            return;
        }
        unmet.forEach(this::doubt);

        if (expired) {
            doubt(
                    "Calls that work were refused with HTTP 401, and were not judged. If a token ran out, use --token-command or --oauth, which renew it.");
        }
        for (Workload workload : workloads) {
            if (!applicable.contains(workload.name())
                    && !(workload instanceof UserScenarios && !settings.suites().contains(workload.name()))) {
                note("The " + workload.name() + " workload did not apply: it needs " + workload.requirement() + ".");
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
        } else if (!first.catalog().tools().isEmpty()
                && !stats.toolsMet()
                && !Workloads.protocolOnly(settings.suites())) {
            doubt("No two accepted tool calls were ever in flight together. "
                    + remedy(settings.policy(), first.catalog().tools()));
        }
    }

    void noteUnfinished() {
        if (expiredToken && !refreshed) {
            note(
                    "A token was made to expire, and no refresh token was seen after that, so a shared refresh was not tested.");
        }
        if (unfinished > 0) {
            note(Text.count(unfinished, "scenario")
                    + " reached --timeout or the end of the run; those calls have an unknown outcome.");
        }
    }

    boolean nothingFinished() {
        return unfinished == trials;
    }

    private static String remedy(Policy policy, List<Tool> tools) {
        if (!policy.allowWrites()
                && tools.stream()
                        .anyMatch(tool ->
                                policy.writes(tool) && policy.hazard(tool).isEmpty())) {
            return "Add --allow-writes, with {dir} as the server's data folder; or --suite protocol to test the protocol alone.";
        }
        if (tools.stream().anyMatch(tool -> policy.hazard(tool).isPresent())) {
            return "Add --sandbox, or name the tools that are safe to call with --allow-tool.";
        }
        return "Check the reasons above; raise --timeout if the tools are slow, or use --suite protocol to test the protocol alone.";
    }

    Map<String, String> untested(Stats stats) {
        Map<String, String> left = new TreeMap<>(untested);
        left.keySet().removeIf(stats::accepted);
        return left;
    }
}
