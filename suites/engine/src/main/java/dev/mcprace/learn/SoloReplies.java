package dev.mcprace.learn;

import dev.mcprace.compare.Observation;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.Replies;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Run;
import dev.mcprace.run.Runner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Brings a saved finding's kinds of reply up to date, since the change that fixes a race may reword a reply too. */
public final class SoloReplies {
    private SoloReplies() {}

    /** Makes the calls one at a time. A new kind of reply to a write counts as a success only if its marker is then seen. */
    public static Profiles refreshed(Profiles saved, Scenario scenario, Runner runner) {
        if (saved.replies().values().stream().allMatch(Replies::isFreeForm)) {
            return saved;
        }
        Scenario serial = scenario.serial(scenario.calls())
                .mapCalls(call -> call.withId(null).on(0))
                .starting(start -> start.twoProcesses(false));
        serial =
                Slices.keeping(serial, call -> saved.replies().containsKey(Profiles.key(call.method(), call.params())));
        serial = serial.observing(Stream.concat(serial.observation().stream(), Stream.of(new Step.Look()))
                        .toList())
                .salted(runner.world().clock().nanos());
        Run run = runner.run(serial, saved, new Mode(WaitLimit.BRIEF, true, true));
        Observation seen = run.observation(saved.hints());
        Map<String, Replies> replies = new LinkedHashMap<>(saved.replies());
        Set<String> tools = new HashSet<>();
        for (Call call : serial.calls()) {
            Set<String> markers = serial.ownMarkers(call);
            // A later call may be refused for what the first has done.
            boolean first = tools.add(Profiles.key(call.method(), call.params()));
            boolean worked = !scenario.oracle().comparesRuns()
                    || !call.solo().writes()
                    || markers.isEmpty()
                    || !Collections.disjoint(markers, seen.markers(item -> !item.equals(call.label())));
            run.ledger()
                    .find(call.label())
                    .filter(exchange ->
                            first && worked && saved.failedInNewWay(exchange) && !seen.flagged(call.label()))
                    .ifPresent(exchange -> replies.computeIfPresent(
                            Profiles.key(exchange.request()),
                            (key, known) ->
                                    known.withSuccess(saved.kindOf(exchange).orElseThrow())));
        }
        runner.renewProcess();
        return saved.withReplies(replies);
    }
}
