package dev.mcprace.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Json;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A test in three parts. The runner awaits every reply at the end of each, and at last probes that the target still
 * serves.
 *
 * @param setUp makes what the overlapping calls need
 * @param overlap the calls that are raced, with the faults that meet them
 * @param observation shows what came of it
 */
public record Scenario(
        String workload,
        Revision revision,
        Start start,
        Oracle oracle,
        List<Step> setUp,
        List<Step> overlap,
        List<Step> observation) {

    public Scenario {
        setUp = List.copyOf(setUp);
        overlap = List.copyOf(overlap);
        observation = List.copyOf(observation);
    }

    public static Scenario of(String workload, Revision revision, Step... overlap) {
        return new Scenario(workload, revision, Start.ANY, Oracle.REPLIES, List.of(), List.of(overlap), List.of());
    }

    public List<List<Step>> parts() {
        return List.of(setUp, overlap, observation);
    }

    public List<Step> steps() {
        List<Step> steps = new ArrayList<>(setUp);
        steps.addAll(overlap);
        steps.addAll(observation);
        return steps;
    }

    public List<Call> calls() {
        return Step.calls(steps());
    }

    /** The calls of the overlapping part. */
    public List<Call> burst() {
        return Step.calls(overlap);
    }

    /** The calls of the observation. */
    public List<Call> reads() {
        return Step.calls(observation);
    }

    public Optional<Call> call(String label) {
        return calls().stream().filter(call -> call.label().equals(label)).findFirst();
    }

    public boolean testsClient() {
        return oracle == Oracle.CLIENT;
    }

    public boolean usesReplicas() {
        return calls().stream().anyMatch(call -> Connections.replicaOf(call.connection()) > 0);
    }

    public boolean writes() {
        return calls().stream().anyMatch(call -> call.solo().writes());
    }

    /** Whether it does anything that a well-behaved, quiet client would not. */
    public boolean disturbs() {
        return steps().stream().anyMatch(step -> step.disturbs() || (step instanceof Step.Send send && send.awkward()));
    }

    /** A guess at how long it takes, if a new process takes this long. */
    public long expectedMillis(long startMillis) {
        long starts = (start.cold() ? 1L : 0)
                + (start.twoProcesses() ? 2 : 0)
                + (calls().stream().anyMatch(call -> call.id() != null) ? 1 : 0);
        long millis = calls().stream().mapToLong(call -> call.solo().millis()).sum();
        for (Step step : steps()) {
            starts += step instanceof Step.Restart
                    ? 2
                    : step.needsLaunch()
                                    || (step instanceof Step.Act act
                                            && act.action().hangsUp())
                            ? 1
                            : 0;
            millis += step instanceof Step.Pause pause
                    ? pause.millis()
                    : step instanceof Step.Settle settle
                            ? settle.millis()
                            : step instanceof Step.Freeze freeze ? freeze.millis() : 0;
        }
        return (millis + starts * startMillis) * (oracle.comparesRuns() ? 2 : 1);
    }

    /** The samples that it starts with. A folder comes before the files in it. */
    public List<String> samples() {
        return Stream.concat(
                        calls().stream()
                                .filter(call -> !Samples.namedIn(call.params()).isEmpty())
                                .flatMap(call -> Stream.concat(
                                        Samples.namedIn(call.params()).stream(),
                                        Samples.ownFilesIn(call.params()).stream())),
                        steps().stream()
                                .flatMap(step ->
                                        step instanceof Step.Sample sample ? Stream.of(sample.name()) : Stream.empty())
                                .filter(Samples::exists))
                .distinct()
                .sorted()
                .toList();
    }

    /** Whether it cancels an id that it never sent, or a call that it has waited for. The spec forbids both. */
    public boolean cancelsOutOfTurn() {
        Set<String> pending = new HashSet<>();
        for (Step step : overlap) {
            if (step instanceof Step.Send send) {
                pending.addAll(Call.labels(send.calls()));
            } else if (step instanceof Step.Await && overlap.stream().noneMatch(Step.Act.class::isInstance)) {
                pending.clear();
            } else if (step instanceof Step.Cancel cancel
                    && (cancel.call() == null
                            || (call(cancel.call()).isPresent() && !pending.contains(cancel.call())))) {
                return true;
            }
        }
        return false;
    }

    public SortedSet<Integer> connections() {
        SortedSet<Integer> numbers = new TreeSet<>(Set.of(0));
        for (Step step : steps()) {
            if (step instanceof Step.Send send) {
                send.calls().forEach(call -> numbers.add(call.connection()));
            } else if (step instanceof Step.Cancel cancel) {
                numbers.add(cancel.connection());
            } else if (step instanceof Step.Act act) {
                numbers.add(act.connection());
            } else if (step instanceof Step.SpeakAs speak) {
                numbers.add(speak.connection());
            } else if (step instanceof Step.ResumeOthers resume) {
                numbers.add(resume.connection());
            }
        }
        return numbers;
    }

    /** The markers that this call of the burst brings in, and no other call before the observation has. */
    public Set<String> ownMarkers(Call call) {
        Set<String> own = Markers.in(call.params());
        Stream.concat(Step.calls(setUp).stream(), burst().stream())
                .filter(other -> !other.label().equals(call.label()))
                .forEach(other -> own.removeAll(Markers.in(other.params())));
        return own;
    }

    /** What reports call a call: A, B, C and so on, in the order written. */
    public String nameOf(String label) {
        int index = Call.labels(calls()).indexOf(label);
        return index < 0 ? "*" : (index < 26 ? "" : nameAt(index / 26 - 1)) + nameAt(index % 26);
    }

    private static String nameAt(int index) {
        return Character.toString('A' + index % 26);
    }

    /** The calls in groups: everything between two waits may overlap. */
    public List<List<Call>> phases() {
        List<List<Call>> phases = new ArrayList<>();
        for (List<Step> part : parts()) {
            boolean open = false;
            for (Step step : part) {
                if (step instanceof Step.Send send) {
                    if (!open) {
                        phases.add(new ArrayList<>());
                    }
                    phases.get(phases.size() - 1).addAll(send.calls());
                }
                open = step instanceof Step.Send || (open && !(step instanceof Step.Await));
            }
        }
        return phases;
    }

    /** Whether it is its own control. */
    public boolean alreadySerial() {
        return !disturbs() && phases().stream().allMatch(phase -> phase.size() == 1);
    }

    public Scenario in(String otherWorkload) {
        return new Scenario(otherWorkload, revision, start, oracle, setUp, overlap, observation);
    }

    public Scenario starting(UnaryOperator<Start> change) {
        return new Scenario(workload, revision, change.apply(start), oracle, setUp, overlap, observation);
    }

    public Scenario judgedBy(Oracle other) {
        return new Scenario(workload, revision, start, other, setUp, overlap, observation);
    }

    public Scenario settingUp(List<Step> steps) {
        return new Scenario(workload, revision, start, oracle, steps, overlap, observation);
    }

    public Scenario overlapping(List<Step> steps) {
        return new Scenario(workload, revision, start, oracle, setUp, steps, observation);
    }

    public Scenario overlapping(Step... steps) {
        return overlapping(List.of(steps));
    }

    /** The state is read from a new process, once it has settled. */
    public Scenario restarting() {
        List<Step> steps = new ArrayList<>(observation);
        steps.add(1, new Step.Restart());
        return observing(steps);
    }

    public Scenario observing(List<Step> steps) {
        return new Scenario(workload, revision, start, oracle, setUp, overlap, steps);
    }

    /** With these steps before and after those of the overlapping part. */
    public Scenario around(List<Step> before, List<Step> after) {
        return overlapping(
                Stream.of(before, overlap, after).flatMap(List::stream).toList());
    }

    public Optional<Step.Hold> hold() {
        return overlap.stream()
                .filter(Step.Hold.class::isInstance)
                .map(Step.Hold.class::cast)
                .findFirst();
    }

    /** With this hold in place of any that it has; with null, with none. */
    public Scenario holding(Step.@Nullable Hold hold) {
        return overlapping(Stream.concat(
                        Stream.ofNullable(hold), overlap.stream().filter(step -> !(step instanceof Step.Hold)))
                .toList());
    }

    public Scenario mapParts(UnaryOperator<List<Step>> change) {
        return new Scenario(
                workload,
                revision,
                start,
                oracle,
                change.apply(setUp),
                change.apply(overlap),
                change.apply(observation));
    }

    public Scenario mapCalls(UnaryOperator<Call> change) {
        return mapParts(part -> part.stream()
                .map(step -> step instanceof Step.Send send
                        ? send.with(send.calls().stream().map(change).toList())
                        : step)
                .toList());
    }

    /** The same scenario with new markers, so that running it again meets nothing that an earlier run left. */
    public Scenario salted(long salt) {
        return mapCalls(call ->
                call.withParams((ObjectNode) Json.mapText(call.params(), text -> Markers.salted(text, salt))));
    }

    /** The control: these calls one at a time, with nothing to disturb them. */
    public Scenario serial(List<Call> order) {
        return mapParts(part -> {
                    Set<String> own = Set.copyOf(Call.labels(Step.calls(part)));
                    List<Step> steps = Step.inTurn(order.stream()
                            .filter(call -> own.contains(call.label()))
                            .toList());
                    part.stream()
                            .filter(step -> step instanceof Step.Connect || step instanceof Step.Invariant)
                            .forEach(steps::add);
                    return steps;
                })
                .judgedBy(
                        testsClient() || oracle == Oracle.IDENTITIES || oracle == Oracle.PURE_READS
                                ? oracle
                                : Oracle.REPLIES);
    }

    /** Whether writes take time to show on its server. */
    public boolean lags() {
        return steps().stream().anyMatch(step -> step instanceof Step.Settle settle && settle.millis() > 0);
    }
}
