package dev.mcprace.scenario;

import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Cuts a scenario down to some of its calls. */
public final class Slices {
    private Slices() {}

    /** Only these calls, without the steps that then have nothing to do. */
    public static Scenario keeping(Scenario scenario, Predicate<Call> wanted) {
        Set<String> labels =
                scenario.calls().stream().filter(wanted).map(Call::label).collect(Collectors.toSet());
        return scenario.mapParts(part -> {
            List<Step> kept = new ArrayList<>();
            for (Step step : part) {
                Step reduced = step instanceof Step.Send send
                        ? send.with(send.calls().stream().filter(wanted).toList())
                        : step;
                boolean idle =
                        (reduced instanceof Step.Send send && send.calls().isEmpty())
                                || (reduced instanceof Step.Cancel cancel
                                        && cancel.call() != null
                                        && !labels.contains(cancel.call()))
                                || (reduced instanceof Step.Serve serve
                                        && serve.cues().stream().noneMatch(cue -> labels.contains(cue.call())))
                                || (reduced instanceof Step.Drop drop && !labels.contains(drop.call()))
                                || (reduced instanceof Step.Await
                                        && (kept.isEmpty() || kept.get(kept.size() - 1) instanceof Step.Await));
                if (!idle) {
                    kept.add(reduced);
                }
            }
            return kept;
        });
    }

    /**
     * With the writes of the whole's set-up that have no marker, such as one that makes a table. Their effect outlasts a
     * scenario that does not start anew, so a slice would seem not to need them, and then fail to replay.
     */
    public static Scenario withLastingSetUp(Scenario slice, Scenario whole) {
        List<Call> dropped = Step.calls(whole.setUp()).stream()
                .filter(call -> call.solo().writes()
                        && call.references().isEmpty()
                        && Markers.in(call.params()).isEmpty()
                        && slice.call(call.label()).isEmpty())
                .toList();
        if (dropped.isEmpty()
                || slice.start().pristine()
                || slice.start().cold()
                || slice.calls().stream().noneMatch(Call::callsTool)) {
            return slice;
        }
        List<Step> setUp = Step.inTurn(dropped);
        setUp.addAll(slice.setUp());
        return slice.settingUp(setUp);
    }

    /** Without the pauses, cancellations and faults around a single unheld burst, which its race may not need. */
    public static Scenario onlyItsBurst(Scenario scenario) {
        List<Step> sends =
                scenario.overlap().stream().filter(Step.Send.class::isInstance).toList();
        return sends.size() == 1 && scenario.hold().isEmpty() ? scenario.overlapping(sends) : scenario;
    }

    /** Only the last two calls of its burst overlap. The others end its set-up. */
    public static Scenario allButTwoFirst(Scenario scenario) {
        List<Call> burst = scenario.burst();
        return scenario.settingUp(Stream.concat(
                                scenario.setUp().stream(), Step.inTurn(burst.subList(0, burst.size() - 2)).stream())
                        .toList())
                .overlapping(Step.Send.together(burst.subList(burst.size() - 2, burst.size())));
    }

    /** The first of these calls alone, whose reply is used in place of the others'. */
    public static Scenario withFirstForAll(Scenario scenario, List<String> alike) {
        return keeping(scenario, call -> alike.indexOf(call.label()) < 1)
                .mapCalls(call -> call.relabelled(label -> alike.contains(label) ? alike.get(0) : label));
    }

    /** Without the calls that use the reply of one that is not there. */
    public static Scenario withoutOrphans(Scenario scenario) {
        return keeping(
                scenario,
                call -> call.references().values().stream()
                        .allMatch(reference -> scenario.call(reference.call()).isPresent()));
    }

    /** These calls, and those whose replies they use. */
    public static Scenario withReferences(Scenario scenario, Collection<String> labels) {
        Set<String> kept = new HashSet<>(labels);
        List<Call> calls = scenario.calls();
        for (int i = calls.size() - 1; i >= 0; i--) {
            if (kept.contains(calls.get(i).label())) {
                calls.get(i).references().values().forEach(reference -> kept.add(reference.call()));
            }
        }
        return keeping(scenario, call -> kept.contains(call.label()));
    }

    /** The same, and also the earlier writes that made the things which these calls name. */
    public static Scenario withCauses(Scenario scenario, Collection<String> labels) {
        Set<String> kept = new HashSet<>(labels);
        Set<String> named = new HashSet<>();
        List<List<Call>> phases = scenario.phases();
        for (int i = phases.size() - 1; i >= 0; i--) {
            List<Call> phase = phases.get(i);
            if (phase.size() == 1
                    && phase.get(0).solo().writes()
                    && !Collections.disjoint(named, Markers.in(phase.get(0).params()))) {
                kept.add(phase.get(0).label());
            }
            for (Call call : phase) {
                if (kept.contains(call.label())) {
                    named.addAll(Markers.in(call.params()));
                    call.references().values().forEach(reference -> kept.add(reference.call()));
                }
            }
        }
        return keeping(scenario, call -> kept.contains(call.label()));
    }
}
