package dev.mcprace.learn;

import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.model.Traces;
import dev.mcprace.run.Access;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures how long writes take to show, what varies by itself, and how the state can be reset. Each is proved first. */
final class StateProbe {
    private static final int LEAST_READS = 16;
    private static final List<Long> LOOKS_AFTER_MILLIS = List.of(0L, 40L, 110L, 250L, 500L);
    private static final List<Long> LATE_LOOKS_AFTER_MILLIS = List.of(0L, 1200L, 1000L);
    private static final long CLOCK_TICK_MILLIS = 1100;
    private static final long SHORT_LAG_MILLIS = 170;
    private static final int MOST_WRITERS = 8;

    /** What fresh servers may cost the traces. A later call's lazy start is traced when it is raced. */
    private static final long TRACING_STARTS_MILLIS = 5000;

    private static final long SLOW_READS_MILLIS = 20;
    private static final long MOST_LATENESS_MILLIS = 60;

    /** A write that lands during a save waits for that one and for the next, and a busy machine delays both. */
    private static final int LATENESS_FACTOR = 3;

    record Measured(StateFacts facts, Map<String, Set<String>> noise, List<String> notes) {}

    private final ServerRunner runner;
    private final Function<Scenario, Run> solo;
    private final Effects effects;
    private final Watcher watcher;
    private final Supplier<Planner> planners;
    private final LearningOptions brief;
    private final Deadline ends;
    private final boolean files;
    private final boolean sharable;
    private final Map<String, Set<String>> noise = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();
    private boolean readsLag;

    StateProbe(
            ServerRunner runner,
            Function<Scenario, Run> solo,
            Effects effects,
            Watcher watcher,
            Supplier<Planner> planners,
            LearningOptions brief,
            Deadline ends) {
        this.ends = ends;
        this.runner = runner;
        this.solo = solo;
        this.effects = effects;
        this.watcher = watcher;
        this.planners = planners;
        this.brief = brief;
        this.files = runner.spec().hasStore() && !runner.spec().lastsUpstream();
        // Two sandboxes share neither process ids nor /tmp, which a correct lock may rest on.
        this.sharable =
                files && runner.spec().runsSideBySide() && !runner.spec().sandboxed();
    }

    /** @param whole whether every read has to be looked at for lag, and not only those that will judge the races in any case */
    Measured measure(Endpoint endpoint, List<CallTemplate> writers, List<CallTemplate> all, boolean whole) {
        if (writers.isEmpty()) {
            return new Measured(StateFacts.withoutWriters(sharable), Map.of(), List.of());
        }
        List<CallTemplate> sparing =
                writers.stream().filter(writer -> !writer.mayTakeSample()).toList();
        // What creates comes last, so that something is left to see, and nothing slow hides its lag.
        List<CallTemplate> oneOfEach = CallTemplate.byTool(sparing.isEmpty() ? writers : sparing).stream()
                .map(own -> own.get(0))
                .sorted(Comparator.comparing((CallTemplate writer) -> writer.millis() < 100)
                        .thenComparing(writer -> !writer.is(CallTemplate.Trait.QUIET))
                        .thenComparing(CallTemplate::bringsMarker)
                        .thenComparing(writer -> -writer.depth()))
                .toList();
        List<CallTemplate> sample = oneOfEach.subList(Math.max(0, oneOfEach.size() - MOST_WRITERS), oneOfEach.size());
        Tracer tracer = new Tracer(solo, planners, TRACING_STARTS_MILLIS);
        Traces traces = runner.hooked()
                ? tracer.trace(
                        Stream.of(
                                        writers,
                                        effects.readers(),
                                        all.stream()
                                                .filter(CallTemplate::accepted)
                                                .toList())
                                .flatMap(List::stream)
                                .distinct()
                                .toList(),
                        ends)
                : Traces.NONE;
        boolean prompt = sample.stream().allMatch(writer -> showsAtOnce(writer, tracer, whole));
        long settleMillis = Math.max(
                brief.hints().settleMillis(),
                prompt
                        ? 0
                        : measureLag(
                                sample,
                                !tracer.atRest()
                                        || !sample.stream()
                                                .map(CallTemplate::tool)
                                                .allMatch(tracer::endsWithItsReply)));
        if (settleMillis == 0) {
            settleMillis = lagOfQuietWrites(oneOfEach, tracer);
        }
        ResetProof proof = new ResetProof(runner, solo, effects, planners, this::reads, brief);
        Set<String> unsteady = proof.unsteady;
        StateFacts.Reset reset = proof.prove(endpoint, sample, settleMillis);
        // On a busy machine the looks come late, so a lag is missed or seems shorter, and then makes a
        // reader seem random.
        if (!unsteady.isEmpty() && settleMillis < 2 * SHORT_LAG_MILLIS) {
            int before = unsteady.size();
            unsteady.clear();
            reset = proof.prove(endpoint, sample, settleMillis + SHORT_LAG_MILLIS);
            settleMillis += unsteady.size() < before ? SHORT_LAG_MILLIS : 0;
            readsLag |= unsteady.size() < before;
        }
        proof.noise.forEach((kind, places) -> noise.merge(kind, places, ResetProof::union));
        notes.addAll(proof.notes);
        runner.use(Access.to(endpoint, reset));
        List<CallTemplate> readers = effects.readers().stream()
                .filter(reader -> !unsteady.contains(reader.key()) && !(proof.freshKeys() && reader.keyless()))
                .toList();
        if (readers.isEmpty()
                && settleMillis == 0
                && writers.stream().allMatch(writer -> writer.is(CallTemplate.Trait.QUIET))) {
            notes.add(StateFacts.NOTHING_CHANGED);
        } else if (readers.isEmpty()) {
            notes.add("No call was seen to read what the tools write, so only " + (files ? "what they stored and " : "")
                    + "their own replies were compared.");
        }

        notes.addAll(runner.hookExcuses());
        if (traces.isEmpty() && runner.spec().launched()) {
            notes.add((runner.spec().hooked() ? "No hook saw a write" : "Hooks were off")
                    + ", so races were left to timing, and findings name no line.");
        }
        return new Measured(
                new StateFacts(
                        writers,
                        readers,
                        reset,
                        settleMillis,
                        readsLag
                                || settleMillis <= 2 * SHORT_LAG_MILLIS
                                || !proof.filesKeepUp
                                || brief.hints().settleMillis() > 0
                                || !writers.stream().allMatch(this::shownByARead),
                        files,
                        runner.spec().setup().folder() == null ? proof.documents : Set.of(),
                        sharable,
                        brief.verify(),
                        traces),
                noise,
                notes);
    }

    /**
     * For further writes that changed a file at once, and so have no lag there. They are only traced. If the reset does not
     * undo one of them, what that seems to show is refuted on a cold start.
     */
    Measured extend(ServerModel earlier, List<CallTemplate> proven) {
        StateFacts known = earlier.state();
        runner.use(Access.to(earlier.endpoint(), known.reset()));
        return new Measured(
                new StateFacts(
                        proven,
                        effects.readers(),
                        known.reset(),
                        known.settleMillis(),
                        true,
                        files,
                        known.documents(),
                        sharable,
                        known.verify(),
                        runner.hooked() ? new Tracer(solo, planners, 0).trace(proven, ends) : Traces.NONE),
                earlier.profiles().noise(),
                List.of());
    }

    /**
     * A write that leaves nothing pending may still be saved by a periodic timer, or hidden by a cache that expires. So it
     * must also have changed a file at once, unless there is no timer, and each read must have shown some write at once.
     */
    private boolean showsAtOnce(CallTemplate writer, Tracer tracer, boolean everyRead) {
        return !writer.is(CallTemplate.Trait.QUIET)
                && tracer.endsWithItsReply(writer.tool())
                && (tracer.atRest() || changesAFile(writer))
                && effects.possibleReaders().stream()
                        .filter(reader -> reader.callsTool() && (everyRead || reader.is(CallTemplate.Trait.GIVEN)))
                        .allMatch(effects::isSensitive);
    }

    private boolean changesAFile(CallTemplate writer) {
        return effects.footprints().getOrDefault(writer.tool(), Set.of()).stream()
                .anyMatch(Observation::isFile);
    }

    /** At once, as it was watched. Of any other write, the late files may be all that tells of a job. */
    private boolean shownByARead(CallTemplate writer) {
        return !writer.is(CallTemplate.Trait.QUIET)
                && !effects.footprints().getOrDefault(writer.tool(), Set.of()).stream()
                        .allMatch(Observation::isFile);
    }

    /** Every tool that a race may be judged by has to be among them, or its lag and noise would go unmeasured. */
    private List<Call> reads(Planner planner, List<CallTemplate> readers) {
        List<Call> all = Observers.of(planner, readers, planner.setUp());
        Set<String> missing =
                effects.readers().stream().map(CallTemplate::key).collect(Collectors.toCollection(HashSet::new));
        List<Call> reads = new ArrayList<>();
        for (Call read : all) {
            if (missing.remove(Profiles.key(read.method(), read.params())) || reads.size() < LEAST_READS) {
                reads.add(read);
            }
        }
        return watcher.affordable(planner, reads);
    }

    /** A serial reference that does not wait for a lagging write would inherit the stale reads that we look for. */
    private long measureLag(List<CallTemplate> writers, boolean leaveWork) {
        Planner planner = planners.get().sharing(0);
        Effects.uneven(writers).forEach(planner::ahead);
        return measureLag(planner, reads(planner, effects.possibleReaders()), leaveWork);
    }

    /**
     * A write that was not seen to change anything, and may leave work behind, is the likeliest to lag. Other writes and slow
     * reads take up the time in which that would show, so such writes are then watched by themselves, with the quick reads.
     * So is one that only reads have shown, if some of those were slow.
     */
    private long lagOfQuietWrites(List<CallTemplate> writers, Tracer tracer) {
        boolean slowReads = effects.possibleReaders().stream().anyMatch(reader -> reader.millis() > SLOW_READS_MILLIS);
        List<CallTemplate> quiet = writers.stream()
                .filter(writer -> (writer.is(CallTemplate.Trait.QUIET) || (slowReads && !changesAFile(writer)))
                        && writer.millis() <= SLOW_READS_MILLIS
                        && !tracer.endsWithItsReply(writer.tool()))
                .limit(MOST_WRITERS)
                .toList();
        if (quiet.isEmpty() || (quiet.size() == writers.size() && !slowReads)) {
            return 0;
        }
        Planner planner = planners.get().sharing(0);
        Effects.uneven(quiet).forEach(planner::ahead);
        List<CallTemplate> quick = effects.possibleReaders().stream()
                .filter(reader -> reader.millis() <= SLOW_READS_MILLIS)
                .toList();
        return measureLag(planner, Observers.of(planner, quick, planner.setUp()), false);
    }

    /** For writes that may leave a timer behind, and have reached no file so far. 0 if they still do not. */
    private long lateSave(Planner planner) {
        List<Observation> looks = looks(
                watch(writing(planner), List.of(), LATE_LOOKS_AFTER_MILLIS), List.of(), LATE_LOOKS_AFTER_MILLIS.size());
        return IntStream.range(1, looks.size())
                .filter(look -> !looks.get(look)
                        .markers(Observation::isFile)
                        .equals(looks.get(look - 1).markers(Observation::isFile)))
                .mapToLong(look -> LATE_LOOKS_AFTER_MILLIS.stream()
                        .limit(look + 1L)
                        .mapToLong(Long::longValue)
                        .sum())
                .max()
                .orElse(0);
    }

    private Scenario writing(Planner planner) {
        return planner.scenario(Learner.NAME)
                .starting(start -> start.pristine(runner.spec().throwaway()));
    }

    private long measureLag(Planner planner, List<Call> reads, boolean leaveWork) {
        List<Long> pauses = Stream.concat(LOOKS_AFTER_MILLIS.stream(), Stream.of(0L, 0L, 0L))
                .toList();
        Scenario writing = writing(planner);
        Run watched = watch(writing, reads, pauses);
        List<Observation> looks = looks(watched, reads, pauses.size());
        int last = LOOKS_AFTER_MILLIS.size() - 1;
        Noise restless = Noise.of(looks.subList(last, looks.size()), Map.of());
        Map<String, Integer> lastChange = new LinkedHashMap<>();
        for (int look = 1; look <= last; look++) {
            for (String item : changed(restless, looks.get(look - 1), looks.get(look))) {
                // A read that failed once in between has not changed by working again.
                Observation now = looks.get(look);
                if (looks.subList(0, look).stream()
                        .filter(earlier -> !earlier.failed().contains(item))
                        .reduce((older, newer) -> newer)
                        .map(worked -> changed(restless, worked, now).contains(item))
                        .orElse(true)) {
                    lastChange.put(item, look);
                }
            }
        }
        // What changes again with nothing written is a clock, and no lag.
        Predicate<String> marked = item -> looks.stream()
                        .filter(look -> !look.unknown().contains(item))
                        .map(look -> look.markers(item::equals))
                        .distinct()
                        .count()
                > 1;
        if (!lastChange.keySet().stream().allMatch(marked)) {
            List<Observation> later =
                    looks(watch(writing, reads, List.of(dueAfter(last), CLOCK_TICK_MILLIS)), reads, 2);
            changed(restless, later.get(0), later.get(1)).stream()
                    .filter(marked.negate())
                    .forEach(item -> {
                        lastChange.remove(item);
                        Set<String> places = Noise.of(later, Map.of()).varyingValues(item);
                        boolean enough = !places.isEmpty()
                                && later.stream()
                                                .map(look -> Noise.view(look.item(item), places, Noise.View.UNORDERED))
                                                .distinct()
                                                .count()
                                        == 1;
                        noise.put(kind(item, reads), enough ? places : Set.of(Profiles.ALL_BUT_MARKERS));
                    });
        }
        Set<String> written = planner.setUp().stream()
                .flatMap(write -> Markers.in(write.params()).stream())
                .collect(Collectors.toSet());
        reads.stream()
                .filter(read -> lastChange.containsKey(read.label())
                        || (read.references().isEmpty()
                                && Markers.in(read.params()).isEmpty()
                                && !Collections.disjoint(
                                        written, looks.get(last).markers(read.label()::equals))))
                .forEach(effects::noteSensitive);
        readsLag |= !lastChange.keySet().stream().allMatch(Observation::isFile);
        long lag = lastChange.values().stream()
                .mapToLong(look ->
                        20 + dueAfter(look) + LATENESS_FACTOR * Math.min(MOST_LATENESS_MILLIS, lateness(watched, look)))
                .max()
                .orElse(0);
        if (leaveWork
                && !written.isEmpty()
                && files
                && watched.snapshots().stream()
                        .limit(last + 1L)
                        .allMatch(seen -> Collections.disjoint(written, seen.markers()))) {
            return Math.max(lag, lateSave(planner));
        }
        // Slow reads take up the time in which a file lags, so the files are then watched alone too.
        return files && leaveWork && !reads.isEmpty() && lateness(watched, 0) > SLOW_READS_MILLIS
                ? Math.max(lag, measureLag(planner, List.of(), leaveWork))
                : lag;
    }

    private static long dueAfter(int look) {
        return LOOKS_AFTER_MILLIS.stream()
                .limit(look + 1L)
                .mapToLong(Long::longValue)
                .sum();
    }

    /** On a busy machine a look comes late, and so sees a write that it was too early for. */
    private static long lateness(Run run, int look) {
        long written = Step.calls(run.scenario().setUp()).stream()
                .flatMap(call -> run.ledger().find(call.label()).stream())
                .mapToLong(Exchange::endedAt)
                .max()
                .orElse(0);
        long looked = Stream.concat(
                        run.ledger().exchanges().stream()
                                .filter(read -> read.call().endsWith("@" + look))
                                .map(Exchange::endedAt),
                        run.history()
                                .all(Event.Looked.class)
                                .skip(look)
                                .limit(1)
                                .map(Event.Looked::at))
                .mapToLong(Long::longValue)
                .max()
                .orElse(written);
        return Math.max(0, (looked - written) / 1_000_000 - dueAfter(look));
    }

    private Run watch(Scenario scenario, List<Call> reads, List<Long> pauses) {
        // The first read after a write may differ by itself, as one that misses a cache does.
        List<Step> steps = new ArrayList<>(Observers.steps(reads, "@", false));
        for (int look = 0; look < pauses.size(); look++) {
            steps.add(new Step.Pause(pauses.get(look)));
            steps.addAll(Observers.steps(reads, "@" + look, files));
        }
        return solo.apply(scenario.observing(steps));
    }

    private List<Observation> looks(Run run, List<Call> reads, int count) {
        return IntStream.range(0, count)
                .mapToObj(look -> watcher.look(run, reads, look))
                .toList();
    }

    /** A file that grows with each read is a log, and a read that was refused shows nothing. */
    private static Set<String> changed(Noise restless, Observation earlier, Observation later) {
        Set<String> shown = restless.apply(later, Noise.View.UNORDERED).keySet();
        return restless.differences(
                later,
                earlier,
                Noise.View.UNORDERED,
                item -> shown.contains(item) && !later.failed().contains(item));
    }

    static String kind(String item, List<Call> calls) {
        return calls.stream()
                .filter(call -> call.label().equals(item))
                .findFirst()
                .map(call -> Profiles.key(call.method(), call.params()))
                .orElse(Markers.blanked(item));
    }
}
