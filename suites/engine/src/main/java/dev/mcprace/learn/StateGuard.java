package dev.mcprace.learn;

import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Keeps a server whose state is not really in {dir} from losing real data to the survey. */
final class StateGuard {

    private final Function<Scenario, Run> runner;
    private final Revision revision;
    private final Policy policy;

    StateGuard(Function<Scenario, Run> runner, Revision revision, Policy policy) {
        this.runner = runner;
        this.revision = revision;
        this.policy = policy;
    }

    /**
     * Until now only new things were written. If a new process can read them, the runner stops the run before any
     * tool has had the chance to delete real data. Twice, because the first was started ahead of those writes.
     */
    void lookForStateElsewhere(List<CallTemplate> templates) {
        onNewProcess(List.of());
        onNewProcess(templates.stream()
                .filter(template -> Wording.seemsToRead(template, policy))
                .map(template -> template.withSources(Map.of()))
                .toList());
    }

    /** Whether a new marker shows in the folder or to a read. If it does not, its absence from a new process proves nothing. */
    boolean seesWrites(List<CallTemplate> templates, long seed) {
        Planner planner = new Planner(seed, revision);
        List<Call> writes = templates.stream()
                .filter(template ->
                        template.accepted() && template.solo().writes() && !Wording.seemsToRead(template, policy))
                // Its marker is in the name of a file that we have put there ourselves.
                .filter(template -> Samples.ownFilesIn(template.params()).isEmpty())
                .limit(4)
                .map(planner::ahead)
                .toList();
        List<Call> reads = templates.stream()
                .filter(template -> Wording.seemsToRead(template, policy))
                .map(CallTemplate::asReader)
                .map(planner::call)
                .toList();
        Run run = runner.apply(planner.scenario(Learner.NAME, Observers.steps(reads, "", true)));
        Set<String> shown = new HashSet<>();
        run.snapshots().forEach(files -> shown.addAll(files.markers()));
        reads.forEach(read -> run.ledger()
                .find(read.label())
                .flatMap(Exchange::reply)
                .ifPresent(reply -> Markers.in(reply.body()).stream()
                        .filter(marker -> !Markers.in(read.params()).contains(marker))
                        .forEach(shown::add)));
        return writes.stream().anyMatch(write -> !Collections.disjoint(shown, Markers.in(write.params())));
    }

    void startAnew() {
        onNewProcess(List.of(CallTemplate.draft("tools/list", Json.object(), Map.of(), false)));
    }

    private void onNewProcess(List<CallTemplate> reads) {
        Planner planner = new Planner(0, revision);
        Scenario nothing = planner.scenario(Learner.NAME).starting(start -> start.cold(true));
        Run unused = runner.apply(nothing.overlapping(Step.inTurn(
                reads.stream().map(CallTemplate::asReader).map(planner::call).toList())));
    }
}
