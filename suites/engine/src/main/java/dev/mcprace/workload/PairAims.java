package dev.mcprace.workload;

import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.Transport;
import dev.mcprace.model.CallClass;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.Traces;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lists the ways in which a pair of tools has to be raced, by what a hook saw of their calls. One that yields is held at
 * each of its points. One that never does needs no sample, and where nothing is known, only a sample can tell.
 */
public record PairAims(ServerModel model) {
    /** They find a race that shows in one try of seven 95 times in 100. */
    public static final int SAMPLED_TRIES = 20;

    /** Beyond this lag, each call of a try waits so long that every way gets one round. */
    private static final long CHEAP_SETTLING_MILLIS = 200;

    /** The third has three calls. Each has another of the tool's calls, and another field that collides. */
    private static final int ROUNDS_WITH_ITSELF = 3;

    private static final int MOST_CALLS = 8;

    /** The two tools may be the same. */
    public List<Aim> of(String one, String other) {
        boolean self = one.equals(other);
        Set<CallClass> classes = classesOf(one, other);
        boolean atomic = Set.of(CallClass.ATOMIC, CallClass.ONE_TURN).containsAll(classes);
        List<Aim.Keys> keys = self
                ? keysOf(model.state().writersOf(one))
                : atomic ? List.of(Aim.Keys.ONE_RECORD) : List.of(Aim.Keys.ONE_RECORD, Aim.Keys.APART);
        List<Aim> bursts = bursts(one, other, classes, keys);
        List<Aim> holds = model.state().resettable()
                ? Stream.concat(
                                preemptions(
                                        one,
                                        other,
                                        false,
                                        self
                                                ? keysOf(PairRaces.held(
                                                        model.state().writersOf(one)))
                                                : keys),
                                preemptions(other, one, true, self ? List.of() : keys))
                        .toList()
                : List.of();
        // A write's first try should not rest on luck, so its likeliest hold leads. A forced schedule shows
        // what a burst may miss, so the other holds come right after the first burst.
        int leading = self ? 1 : 0;
        return Stream.of(
                        holds.stream().limit(leading),
                        bursts.stream().limit(1),
                        holds.stream().skip(leading),
                        bursts.stream().skip(1))
                .flatMap(some -> some)
                .toList();
    }

    private Set<CallClass> classesOf(String one, String other) {
        return Stream.of(one, other)
                .map(traces()::classOf)
                .map(this::overTransport)
                .collect(Collectors.toSet());
    }

    /** Only over stdio can two requests reach a server in one turn of its loop. */
    private CallClass overTransport(CallClass own) {
        return own == CallClass.ONE_TURN && model.endpoint().transport() != Transport.STDIO ? CallClass.ATOMIC : own;
    }

    /** Whether nothing could have come between the steps of a call that did this. */
    public boolean inOneSlice(List<TraceEntry> trace) {
        return overTransport(Traces.classOf(trace)) == CallClass.ATOMIC;
    }

    /** Whether a burst of two tools only checks what their classes claim: they cannot interleave, or each way is forced. */
    public boolean burstOnlyChecks(String one, String other) {
        Set<CallClass> classes = classesOf(one, other);
        return !one.equals(other)
                && classes.stream().allMatch(CallClass::known)
                && (bothAtomic(one, other)
                        || (classes.contains(CallClass.YIELDS) && model.state().resettable()));
    }

    /** Whether it adds a value of its own to a file that it has read, which is how most updates are lost. */
    public boolean rewritesAFile(String tool) {
        Map<Boolean, Set<String>> files = traces().of(tool).stream()
                .filter(TraceEntry::isAccess)
                .collect(Collectors.partitioningBy(
                        entry -> entry.kind() == TraceEntry.Kind.READ,
                        Collectors.mapping(TraceEntry::path, Collectors.toSet())));
        return !Collections.disjoint(files.getOrDefault(true, Set.of()), files.getOrDefault(false, Set.of()))
                && model.state().writersOf(tool).stream().anyMatch(CallTemplate::bringsMarker);
    }

    /** Then the two cannot interleave on any path that was seen. */
    public boolean bothAtomic(String one, String other) {
        return classesOf(one, other).equals(Set.of(CallClass.ATOMIC));
    }

    private List<Aim> bursts(String one, String other, Set<CallClass> classes, List<Aim.Keys> keys) {
        boolean self = one.equals(other);
        boolean known = classes.stream().allMatch(CallClass::known);
        List<Aim> once = round(keys, 0);
        if (bothAtomic(one, other)) {
            // It only checks the claim, so each choice of keys and each of the tool's calls comes up once.
            int calls = self ? callsOf(one) : 1;
            return IntStream.range(0, Math.max(keys.size(), calls))
                    .mapToObj(n -> new Aim(keys.get(n % keys.size()), false, n % Math.max(1, calls), ""))
                    .toList();
        }
        if (burstOnlyChecks(one, other)) {
            return once.subList(0, 1);
        }
        if (model.state().settleMillis() > CHEAP_SETTLING_MILLIS || quiet(one) || quiet(other)) {
            return once;
        }
        if (classes.contains(CallClass.UNKNOWN) || (self && !known)) {
            return IntStream.range(0, (SAMPLED_TRIES + once.size() - 1) / once.size())
                    .boxed()
                    .flatMap(round -> round(keys, round).stream())
                    .filter(aim -> worthSampling(aim.reversed() ? other : one, aim))
                    // Each round has another of the tool's calls, which is more news than the same two in the other
                    // order.
                    .sorted(Comparator.comparing(aim -> self && aim.reversed()))
                    .toList();
        }
        // Beyond those rounds, each of the tool's other calls gets one burst.
        return Stream.concat(
                        once.stream(),
                        IntStream.range(1, self ? Math.max(ROUNDS_WITH_ITSELF, callsOf(one)) : 1)
                                .boxed()
                                .flatMap(round -> round(keys, round).stream()
                                        .filter(aim -> aim.reversed() == (round == 1))
                                        .limit(round < ROUNDS_WITH_ITSELF ? keys.size() : 1)))
                .toList();
    }

    /** A first call that is over within its turn of the loop leaves chance no room, and an atomic one no other schedule. */
    private boolean worthSampling(String first, Aim aim) {
        CallClass own = overTransport(traces().classOf(first));
        return own != CallClass.ATOMIC && (own != CallClass.ONE_TURN || aim.round() == 0);
    }

    private int callsOf(String tool) {
        return Math.min(
                MOST_CALLS, Batches.shallowest(model.state().writersOf(tool)).size());
    }

    private static List<Aim> round(List<Aim.Keys> keys, int round) {
        return Stream.of(false, true)
                .flatMap(reversed -> keys.stream().map(shared -> new Aim(shared, reversed, round, "")))
                .toList();
    }

    private Traces traces() {
        return model.state().traces();
    }

    /** A thread has a point at nearly every line, so one other write stands for all of its rivals. */
    private Stream<Aim> preemptions(String tool, String rival, boolean reversed, List<Aim.Keys> keys) {
        boolean represented = traces().classOf(tool) == CallClass.THREADS
                && !tool.equals(rival)
                && model.state().provenWriters().stream()
                        .map(CallTemplate::tool)
                        .filter(write -> !write.equals(tool)
                                && (model.tools().conflict(tool, write) || traces().conflict(tool, write)))
                        .findFirst()
                        .filter(rival::equals)
                        .isEmpty();
        // A tool that names nothing, such as one that takes the next task, is also held where only one is left.
        List<Integer> rounds = tool.equals(rival)
                        && model.state().writersOf(tool).stream()
                                .anyMatch(call -> call.keyless() && !call.namesSample())
                        && !CallTemplate.creators(model.state().provenWriters()).isEmpty()
                ? List.of(0, PairRaces.ROUND_WITH_ONE_LEFT)
                : List.of(0);
        List<String> points = Traces.holdPoints(represented ? List.of() : traces().of(tool));
        boolean writes = model.state().provenWriters().stream()
                        .anyMatch(writer -> writer.tool().equals(tool))
                || traces().of(tool).stream().anyMatch(entry -> entry.kind() == TraceEntry.Kind.WRITE);
        return (writes ? points : Traces.withoutLoops(points))
                .stream()
                        .flatMap(point -> rounds.stream()
                                .flatMap(
                                        round -> keys.stream().map(shared -> new Aim(shared, reversed, round, point))));
    }

    /** Most tools that were seen to change nothing only read, so they are not worth a sample. */
    public boolean quiet(String tool) {
        return !model.state().writersOf(tool).isEmpty()
                && model.state().provenWriters().stream()
                        .noneMatch(writer -> writer.tool().equals(tool));
    }

    /** Those that differ for these calls. With no serial orders, one write could not be told to have rightly overwritten another. */
    private List<Aim.Keys> keysOf(List<CallTemplate> calls) {
        boolean linked = calls.stream().anyMatch(CallTemplate::linked);
        boolean free = calls.stream().anyMatch(Conflicts::drawsAValue);
        return Stream.of(Aim.Keys.values())
                .filter(keys -> model.state().resettable() || keys == Aim.Keys.APART)
                .filter(keys -> (linked || !keys.shareRecord()) && (free || !keys.shareValue()))
                .toList();
    }
}
