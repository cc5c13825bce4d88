package dev.mcprace.campaign;

import dev.mcprace.base.Json;
import dev.mcprace.confirm.Trial;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.model.CallClass;
import dev.mcprace.model.Traces;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.workload.Preemptions;
import dev.mcprace.workload.StateScenarios;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A class is a fact about the paths that were seen. So a call that is raced with new arguments or in a new state is also
 * traced there. If it waits as its tool never did before, it is held at each of its points.
 */
final class LaterPaths implements Source {
    private static final List<String> NAMES = List.of(StateScenarios.NAME, "paths that only a race reached");

    /** The first few writes of a tool meet an empty store, one record and several. Later ones rarely differ. */
    private static final int MOST_EARLIER_WRITES = 3;

    private static final int MOST_ATTEMPTS = 3;

    /** A trace of a race's calls, or else a schedule of that race. */
    private record Job(Scenario scenario, Scenario race, int attempts) {}

    private record Point(String tool, String name) {}

    /** A race in which this call, made in its turn, came to some point. */
    private record Witness(Scenario race, Call call) {}

    private boolean spare;
    private Consumer<String> listener = tool -> {};
    private final Duties duties;
    private final Shard shard;
    private final Map<String, List<TraceEntry>> traces = new HashMap<>();
    private final Map<String, Set<Traces.Wait>> waits = new HashMap<>();
    private final Map<String, CallClass> promoted = new TreeMap<>();
    private final Set<List<Object>> situations = new HashSet<>();
    private final Map<Point, Witness> witnesses = new HashMap<>();
    private final Set<Point> reached = new HashSet<>();
    private final Set<Point> missed = new HashSet<>();
    private final Deque<Job> jobs = new ArrayDeque<>();

    LaterPaths(Traces known, Duties duties, Shard shard) {
        this.duties = duties;
        this.shard = shard;
        known.byTool().forEach((tool, trace) -> {
            traces.put(tool, new ArrayList<>(trace));
            waits.put(tool, Traces.waits(trace));
        });
        if (!known.isEmpty()) {
            account();
        }
    }

    void onPromotion(Consumer<String> other) {
        listener = other;
    }

    /** The duties are done. What spare time turns up from now on is owed by nobody. */
    void oweNoMore() {
        spare = true;
    }

    /** Hears of a race that raised nothing, and whether its first call came to the point of its hold. */
    void raced(Scenario race, boolean held) {
        race.hold()
                .filter(hold -> !hold.point().isEmpty()
                        && race.burst().stream().map(Call::tool).distinct().count() == 1)
                .ifPresent(hold -> {
                    Point point = new Point(race.burst().get(0).tool(), hold.point());
                    if (held) {
                        reached.add(point);
                    } else if (missed.add(point)) {
                        holdWhereSeen(point);
                    }
                });
        if (race.hold().isEmpty()
                && !race.disturbs()
                && race.start().pristine()
                && race.oracle().comparesRuns()
                && race.oracle() != Oracle.MARKER_SURVIVAL
                && situations.addAll(race.burst().stream()
                        .filter(call ->
                                !traces.getOrDefault(call.tool(), List.of()).isEmpty())
                        .map(call -> situation(race, call))
                        .toList())) {
            jobs.add(new Job(Preemptions.traced(race), race, 0));
            account();
        }
    }

    /** A point may lie on a path that only a fuller store leads to, and then the holds of a tool against itself have not come to it. */
    private void holdWhereSeen(Point point) {
        Witness witness = witnesses.get(point);
        if (witness != null && missed.contains(point) && !reached.contains(point)) {
            hold(witness, point.name);
            account();
        }
    }

    private void hold(Witness witness, String point) {
        Preemptions.of(witness.race, witness.call, point)
                .forEach(schedule -> jobs.add(new Job(schedule, witness.race, 0)));
    }

    /** Its arguments but for their markers, how full the store is, and whether it meets a value that is there. */
    private static List<Object> situation(Scenario race, Call call) {
        List<Call> earlier = Stream.concat(Step.calls(race.setUp()).stream(), race.burst().stream())
                .takeWhile(other -> !other.equals(call))
                .filter(other -> other.solo().writes())
                .toList();
        return List.of(
                Markers.blanked(Json.write(call.params())).replaceAll("\\*w+", "*"),
                Math.min(MOST_EARLIER_WRITES, earlier.size()),
                earlier.stream()
                        .anyMatch(other -> other.tool().equals(call.tool())
                                && Markers.in(other.params()).stream().anyMatch(Markers.in(call.params())::contains)));
    }

    private void account() {
        Duty duty = Duty.of(Duty.Kind.PROBE, NAMES, shard.count());
        if (!spare
                && duties.find(Duty.Kind.PROBE, NAMES)
                        .filter(known -> known.obstacle() != Duty.Obstacle.TIME)
                        .isEmpty()) {
            duties.replace(jobs.isEmpty() ? duty.plus(1) : duty);
        }
    }

    /** The tools whose class has changed. */
    Map<String, CallClass> promoted() {
        return promoted;
    }

    @Override
    public String workload() {
        return NAMES.get(0);
    }

    @Override
    public String shape() {
        return NAMES.get(1);
    }

    @Override
    public int openDuties() {
        return jobs.isEmpty() ? 0 : 1;
    }

    @Override
    public long triesLeft() {
        return jobs.size();
    }

    @Override
    public boolean untried() {
        return false;
    }

    @Override
    public boolean endless() {
        return !jobs.isEmpty();
    }

    @Override
    public Scenario plan(long seed) {
        return jobs.element().scenario;
    }

    @Override
    public void ran(Trial trial, Findings.Standing standing) {
        Job job = jobs.remove();
        if (job.scenario.oracle() == Oracle.REPLIES) {
            traced(job.race, trial);
        } else if (standing == Findings.Standing.VOID || trial.unknown().isPresent()) {
            if (job.attempts + 1 < MOST_ATTEMPTS) {
                jobs.add(new Job(job.scenario, job.race, job.attempts + 1));
            } else if (!spare) {
                duties.change(Duty.Kind.PROBE, NAMES, duty -> duty.unjudged(trial));
            }
        }
        account();
    }

    /** Hears of the calls of a race, made in turn under the hook. */
    void traced(Scenario race, Trial trial) {
        race.burst()
                .forEach(call -> learn(race, call, trial.evidence().history().traceOf(call.label())));
        account();
    }

    private void learn(Scenario race, Call call, List<TraceEntry> trace) {
        List<TraceEntry> known = traces.computeIfAbsent(call.tool(), tool -> new ArrayList<>());

        List<String> points = Traces.holdPoints(trace.stream()
                .filter(entry -> entry.kind() != TraceEntry.Kind.SWITCH)
                .toList());
        // On a new path, a place that is known has other code before it or after it.
        if (waits.computeIfAbsent(call.tool(), tool -> new HashSet<>()).addAll(Traces.waits(trace))) {
            known.addAll(trace);
            promoted.put(call.tool(), Traces.classOf(known));
            listener.accept(call.tool());
            (call.solo().writes() ? points : Traces.withoutLoops(points))
                    .forEach(point -> hold(new Witness(race, call), point));
        }
        points.stream()
                .map(name -> new Point(call.tool(), name))
                .filter(point -> witnesses.putIfAbsent(point, new Witness(race, call)) == null)
                .forEach(this::holdWhereSeen);
    }
}
