package dev.mcprace.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A program for the runner. After its last step the runner awaits all replies and probes that the target still serves. */
public record Scenario(String workload, Revision revision, Set<Need> needs, List<Step> steps) {
    public Scenario {
        needs = Collections.unmodifiableSortedSet(new TreeSet<>(needs));
        steps = List.copyOf(steps);
    }

    public static Scenario of(String workload, Revision revision, Step... steps) {
        return new Scenario(workload, revision, Set.of(), List.of(steps));
    }

    public boolean has(Need need) {
        return needs.contains(need);
    }

    public List<Call> calls() {
        List<Call> calls = new ArrayList<>();
        steps.forEach(step -> calls.addAll(step instanceof Step.Send send ? send.calls() : List.of()));
        return Collections.unmodifiableList(calls);
    }

    public SortedSet<Integer> connections() {
        SortedSet<Integer> numbers = new TreeSet<>(Set.of(0));
        calls().forEach(call -> numbers.add(call.connection()));
        steps.stream()
                .filter(Step.Cancel.class::isInstance)
                .forEach(step -> numbers.add(((Step.Cancel) step).connection()));
        steps.stream().filter(Step.Act.class::isInstance).forEach(step -> numbers.add(((Step.Act) step).connection()));
        return numbers;
    }

    /** What reports call a call: A, B, C and so on, in the order written. */
    public String nameOf(String label) {
        int index = calls().stream().map(Call::label).toList().indexOf(label);
        return index < 0 ? "*" : (index < 26 ? "" : nameAt(index / 26 - 1)) + nameAt(index % 26);
    }

    private static String nameAt(int index) {
        return Character.toString('A' + index % 26);
    }

    public Scenario with(List<Step> others) {
        return new Scenario(workload, revision, needs, others);
    }

    public Scenario in(String otherWorkload) {
        return new Scenario(otherWorkload, revision, needs, steps);
    }

    public Scenario needing(Need need) {
        Set<Need> more = new HashSet<>(needs);
        more.add(need);
        return new Scenario(workload, revision, more, steps);
    }

    public Scenario without(Need need) {
        return new Scenario(
                workload,
                revision,
                needs.stream().filter(other -> other != need).collect(Collectors.toSet()),
                steps);
    }

    public Scenario mapCalls(UnaryOperator<Call> change) {
        return with(steps.stream()
                .map(step -> step instanceof Step.Send send
                        ? send.with(send.calls().stream().map(change).toList())
                        : step)
                .toList());
    }

    /** Only these calls, without the steps that then have nothing to do. */
    public Scenario keeping(Predicate<Call> wanted) {
        List<Step> kept = new ArrayList<>();
        Set<String> labels = calls().stream().filter(wanted).map(Call::label).collect(Collectors.toSet());
        for (Step step : steps) {
            Step reduced = step instanceof Step.Send send
                    ? send.with(send.calls().stream().filter(wanted).toList())
                    : step;
            boolean idle = (reduced instanceof Step.Send send && send.calls().isEmpty())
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
        return with(kept);
    }

    /** The same scenario with new markers, so that running it again meets nothing that an earlier run left. */
    public Scenario salted(long salt) {
        return mapCalls(call ->
                call.withParams((ObjectNode) Json.mapText(call.params(), text -> Markers.salted(text, salt))));
    }

    /** The calls in groups: everything between two waits may overlap. */
    public List<List<Call>> phases() {
        List<List<Call>> phases = new ArrayList<>();
        boolean open = false;
        for (Step step : steps) {
            if (step instanceof Step.Send send) {
                if (!open) {
                    phases.add(new ArrayList<>());
                }
                phases.get(phases.size() - 1).addAll(send.calls());
            }
            open = step instanceof Step.Send || (open && !(step instanceof Step.Await));
        }
        return phases;
    }

    /** The control: these calls one at a time, with nothing to disturb them. */
    public Scenario serial(List<Call> order) {
        return with(order.stream()
                .<Step>flatMap(call -> Stream.of(Step.Send.of(call), new Step.Await()))
                .toList());
    }

    /** Whether it is its own control. */
    public boolean alreadySerial() {
        return steps.stream().noneMatch(step -> step.disturbs() || (step instanceof Step.Send send && send.awkward()))
                && phases().stream().allMatch(phase -> phase.size() == 1);
    }
}
