package dev.mcprace.learn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.catalog.Actions;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Hints;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a call between looks at the state, and tells what changed. What changes with no call between is noise. */
final class Watcher {
    private static final long REFILL_MILLIS = 300;
    private static final int MOST_FUTILE_PAUSES = 3;
    private static final int LEAST_IN_FILES = 2;
    private static final long SLOW_LOOK_MILLIS = 50;
    private static final int FEW_READS = 4;
    private static final int MOST_SLOW_REPEATS = 6;

    /**
     * @param readers those that saw the change
     * @param unmoved those that saw none
     * @param files the names of those that changed
     * @param onlyLogged whether no read saw it and files only grew, as a log of all calls would
     * @param reads those that name nothing, before the call and after it
     */
    record StateView(
            Exchange call,
            ReplyLog.Effect effect,
            List<Call> readers,
            List<Call> unmoved,
            List<String> files,
            boolean onlyLogged,
            List<Exchange> reads) {
        boolean changed() {
            return effect != ReplyLog.Effect.NONE;
        }
    }

    private final Function<Scenario, Run> runner;
    private final Hints hints;
    private final boolean files;
    private final Predicate<String> changesFiles;
    private final Set<JsonNode> limiterReplies = new HashSet<>();
    /** By read, in a row. One that uses up what it names fails the second time whatever the pause. */
    private final Map<String, Integer> futilePauses = new HashMap<>();

    /** By read. Some servers take far longer to log a refusal than to answer, and then the files have to do. */
    private final Map<String, Integer> slowRefusals = new HashMap<>();

    private final Map<String, Integer> timesRepeated = new HashMap<>();
    private final Map<String, Set<String>> varying = new HashMap<>();

    /** The tools that were seen to change a file, and those that were seen to show a change. */
    private final Set<String> shown = new HashSet<>();

    private final Set<String> showing = new HashSet<>();

    /** By read, how many writes it has had the chance to show. */
    private final Map<String, Integer> writesMet = new HashMap<>();

    private int shownInFiles;
    private boolean shownInReadsAlone;

    Watcher(Function<Scenario, Run> runner, Hints hints, boolean files, Predicate<String> changesFiles) {
        this.changesFiles = changesFiles;
        this.runner = runner;
        this.hints = hints;
        this.files = files;
    }

    /** Empty if the call was never made. */
    Optional<StateView> watch(
            Supplier<Planner> planners, Function<Planner, Call> plan, List<CallTemplate> observers, boolean pristine) {
        return watch(planners, plan, observers, pristine, 0);
    }

    /**
     * With this pause before the looks on either side of the call. A refused call may still set up a store, but only once. So
     * one that reads like a refusal, and shows in files alone, is watched again after another like it.
     */
    Optional<StateView> watch(
            Supplier<Planner> planners,
            Function<Planner, Call> plan,
            List<CallTemplate> observers,
            boolean pristine,
            long pauseMillis) {
        return watchAfter(List.of(), planners, plan, observers, pristine, pauseMillis)
                .flatMap(first -> first.changed()
                                && first.readers().isEmpty()
                                && first.call()
                                        .reply()
                                        .filter(Wording::complains)
                                        .isPresent()
                        ? watchAfter(rehearsal(planners.get(), plan), planners, plan, observers, pristine, pauseMillis)
                        : Optional.of(first));
    }

    /** The call with all that it needs, under labels that another plan does not use. */
    private static List<Step> rehearsal(Planner planner, Function<Planner, Call> plan) {
        Call call = plan.apply(planner);
        return Step.inTurn(Stream.concat(planner.setUp().stream(), Stream.of(call))
                .map(own -> own.relabelled(label -> "r" + label))
                .toList());
    }

    /** If a limiter seems to have answered, it is all done again with pauses. */
    private Optional<StateView> watchAfter(
            List<Step> before,
            Supplier<Planner> planners,
            Function<Planner, Call> plan,
            List<CallTemplate> observers,
            boolean pristine,
            long pauseMillis) {
        Planner planner = planners.get();
        Call call = plan.apply(planner);
        List<Call> all = CandidateReads.of(
                call,
                Observers.of(
                        planner,
                        observers.stream()
                                .filter(reader -> shownInFiles < LEAST_IN_FILES
                                        || slowRefusals.getOrDefault(reader.tool(), 0) < MOST_SLOW_REPEATS)
                                .toList(),
                        Stream.concat(planner.setUp().stream(), Stream.of(call)).toList()));
        boolean costly = costly(all);
        // Another tool may keep its state in memory, but the files show what this one does.
        boolean inFiles = filesSuffice() || (shownInFiles >= LEAST_IN_FILES && changesFiles.test(call.tool()));
        List<Call> reads = inFiles
                ? Observers.affordable(planner, costly && shown.contains(call.tool()) ? withNews(all) : all)
                : all;
        // Where looks are costly, a read is repeated only until its noise is known.
        boolean slow = costly && limiterReplies.isEmpty();
        List<Call> repeated = reads.stream()
                .filter(read -> timesRepeated.merge(Profiles.key(read.method(), read.params()), 1, Integer::sum)
                                <= MOST_SLOW_REPEATS
                        || !slow)
                .toList();
        IntFunction<Stream<Step>> twice = first -> Stream.concat(
                Stream.of(new Step.Pause(pauseMillis)),
                Stream.of(first, first + 1)
                        .flatMap(round ->
                                Observers.steps(round == 1 || round == 2 ? reads : repeated, "@" + round, files)
                                        .stream()));
        Scenario scenario =
                planner.scenario(Learner.NAME, Step.Send.of(call)).starting(start -> start.pristine(pristine));
        Run run = runner.apply(scenario.settingUp(Stream.of(before.stream(), scenario.setUp().stream(), twice.apply(0))
                        .flatMap(Function.identity())
                        .toList())
                .observing(twice.apply(2).toList()));
        run.ledger().exchanges().stream()
                .filter(read -> read.isToolCall()
                        && read.call().contains("@")
                        && read.failed()
                        && read.millis() > SLOW_LOOK_MILLIS)
                .forEach(read -> slowRefusals.merge(
                        Actions.label(read.subject(), read.request().params()), 1, Integer::sum));
        Set<String> limited = limited(run, reads, call);
        if (pauseMillis == REFILL_MILLIS) {
            futilePauses
                    .keySet()
                    .removeIf(key -> !limited.contains(key) && futilePauses.getOrDefault(key, 0) < MOST_FUTILE_PAUSES);
            limited.forEach(key -> futilePauses.merge(key, 1, Integer::sum));
        }
        return pauseMillis == 0
                        && limited.stream().anyMatch(key -> futilePauses.getOrDefault(key, 0) < MOST_FUTILE_PAUSES)
                ? watchAfter(before, planners, plan, observers, pristine, REFILL_MILLIS)
                : run.ledger()
                        .find(call.label())
                        .map(exchange -> sight(run, exchange, reads, scenario.ownMarkers(call)));
    }

    /** One round of the reads, and a look at the files. */
    List<Step> steps(List<Call> reads, int round) {
        return Observers.steps(reads, "@" + round, files);
    }

    /** All of the reads, unless each write that a read has shown so far has shown in a file too. */
    List<Call> affordable(Planner planner, List<Call> reads) {
        return filesSuffice() ? Observers.affordable(planner, reads) : reads;
    }

    private boolean filesSuffice() {
        return shownInFiles >= LEAST_IN_FILES && !shownInReadsAlone;
    }

    private static boolean costly(List<Call> reads) {
        return reads.size() > FEW_READS
                || reads.stream().mapToLong(read -> read.solo().millis()).sum() > SLOW_LOOK_MILLIS;
    }

    /**
     * Those that have shown no write so far, and have not had many chances. The quickest is kept anyway, since a log is told
     * by its growing with a read.
     */
    private List<Call> withNews(List<Call> reads) {
        Call quickest = Collections.min(
                reads, Comparator.comparingLong(read -> read.solo().millis()));
        return reads.stream()
                .filter(read -> read.equals(quickest)
                        || (!showing.contains(read.tool())
                                && writesMet.getOrDefault(read.tool(), 0) < MOST_SLOW_REPEATS))
                .toList();
    }

    /**
     * The reads that changed their kind of reply to one that says nothing of the state: one that some read has changed to with no
     * call between, or that the call got too.
     */
    private Set<String> limited(Run run, List<Call> reads, Call call) {
        Optional<JsonNode> callsOwn =
                run.ledger().find(call.label()).flatMap(Exchange::reply).map(Message::payload);
        Map<String, Set<JsonNode>> changing = new HashMap<>();
        for (Call read : reads) {
            List<Exchange> made = IntStream.range(0, 4)
                    .boxed()
                    .flatMap(round -> run.ledger().find(read.label() + "@" + round).stream())
                    .filter(one -> one.reply().isPresent())
                    .toList();
            List<ReplyKind> kinds = made.stream()
                    .map(one -> ReplyKind.of(one.request(), one.reply().orElseThrow(), hints, false))
                    .toList();
            for (int i = 0; made.size() == 4 && new HashSet<>(kinds).size() > 1 && i < 4; i++) {
                Message reply = made.get(i).reply().orElseThrow();
                if (Markers.in(reply.body()).isEmpty()) {
                    changing.computeIfAbsent(Profiles.key(read.method(), read.params()), key -> new HashSet<>())
                            .add(reply.payload());
                    if (i % 2 == 1 && !kinds.get(i).equals(kinds.get(i - 1))) {
                        limiterReplies.add(reply.payload());
                    }
                }
            }
        }
        changing.values()
                .removeIf(payloads -> payloads.stream()
                        .noneMatch(payload -> limiterReplies.contains(payload)
                                || callsOwn.filter(payload::equals).isPresent()));
        return changing.keySet();
    }

    /** What differs between two looks with no call between. It is remembered, since noise with few values often repeats. */
    private Noise noise(List<Observation> looks, List<Call> reads) {
        Map<String, Set<String>> known = new HashMap<>();
        List<Noise> pairs = List.of(Noise.of(looks.subList(0, 2), Map.of()), Noise.of(looks.subList(2, 4), Map.of()));
        for (Call read : reads) {
            Set<String> places =
                    varying.computeIfAbsent(Profiles.key(read.method(), read.params()), key -> new TreeSet<>());
            pairs.forEach(pair -> places.addAll(pair.varyingValues(read.label())));
            known.put(read.label(), places);
        }
        return Noise.of(looks.subList(0, 2), known);
    }

    /** A read that takes a value from the call's reply asks another question afterwards, which even an echo answers otherwise. */
    private boolean onlyEchoes(Run run, Call read, Exchange call) {
        List<Exchange> made = Stream.of("@1", "@2")
                .flatMap(round -> run.ledger().find(read.label() + round).stream())
                .toList();
        boolean reflects = made.stream()
                .anyMatch(one -> one.accepted()
                        && !Markers.in(one.reply().orElseThrow().body()).isEmpty());
        return read.references().values().stream()
                        .anyMatch(reference -> reference.call().equals(call.call()))
                && made.stream().noneMatch(Watcher::reveals)
                && (reflects
                        || made.stream()
                                        .map(one -> one.reply()
                                                .map(reply -> ReplyKind.of(one.request(), reply, hints, false)))
                                        .distinct()
                                        .count()
                                == 1);
    }

    /** Whether its reply has a marker that it was not given. */
    static boolean reveals(Exchange read) {
        return read.reply()
                .filter(reply -> !read.markers().containsAll(Markers.in(reply.body())))
                .isPresent();
    }

    private StateView sight(Run run, Exchange call, List<Call> reads, Set<String> own) {
        List<Call> moving = reads.stream()
                .filter(read -> IntStream.range(0, 4)
                                .mapToObj(round -> run.ledger()
                                        .find(label(run, read, round))
                                        .flatMap(Exchange::reply)
                                        .map(Message::body))
                                .distinct()
                                .count()
                        > 1)
                .toList();
        List<Snapshot> recent = Snapshot.withoutOldLines(changingFiles(run));
        List<Observation> looks = IntStream.range(0, 4)
                .mapToObj(look -> look(run, recent, moving, look))
                .toList();
        List<String> changed =
                noise(looks, moving).differences(looks.get(1), looks.get(2), Noise.View.UNORDERED).stream()
                        .filter(item -> looks.get(0).failed().contains(item)
                                == looks.get(1).failed().contains(item))
                        .filter(item -> reads.stream()
                                .noneMatch(read -> read.label().equals(item) && onlyEchoes(run, read, call)))
                        .toList();
        // A binary file is compared only by its name, and yet a change in it is an effect.
        boolean bytesChanged = run.snapshots().size() == 4
                && run.snapshots().get(0).sameAs(run.snapshots().get(1))
                && !run.snapshots().get(1).sameAs(run.snapshots().get(2));
        // A log may note a call that was refused, so a read speaks first.
        Predicate<String> witness = item -> changed.contains(item) && (reads.isEmpty() || !Observation.isFile(item));
        Set<String> arrived = looks.get(2).markers(witness);
        arrived.removeAll(looks.get(1).markers(witness));
        ReplyLog.Effect effect = !call.accepted()
                        || (changed.isEmpty() && !bytesChanged)
                        || onlyLogs(changed, call, looks, run.snapshots())
                ? ReplyLog.Effect.NONE
                : Collections.disjoint(arrived, own) ? ReplyLog.Effect.CHANGED : ReplyLog.Effect.STORED;
        List<Call> readers =
                reads.stream().filter(read -> changed.contains(read.label())).toList();
        List<Snapshot> snapshots = run.snapshots();
        boolean inFiles = bytesChanged || changed.stream().anyMatch(Observation::isFile);
        shownInFiles += inFiles && !readers.isEmpty() ? 1 : 0;
        shownInReadsAlone |= !inFiles && !readers.isEmpty();
        if (inFiles && effect != ReplyLog.Effect.NONE) {
            shown.add(Actions.label(call.subject(), call.request().params()));
            readers.forEach(read -> showing.add(read.tool()));
            reads.stream().map(Call::tool).distinct().forEach(read -> writesMet.merge(read, 1, Integer::sum));
        }
        return new StateView(
                call,
                effect,
                readers,
                reads.stream().filter(read -> !readers.contains(read)).toList(),
                snapshots.size() == 4 ? snapshots.get(2).changedSince(snapshots.get(1)) : List.of(),
                readers.isEmpty()
                        && snapshots.size() == 4
                        && snapshots
                                .get(2)
                                .files()
                                .keySet()
                                .equals(snapshots.get(1).files().keySet())
                        && snapshots.get(1).files().keySet().stream()
                                .allMatch(name -> snapshots.get(2).extendsFileOf(snapshots.get(1), name)),
                reads.stream()
                        .filter(read -> Markers.in(read.params()).isEmpty()
                                && read.references().isEmpty())
                        .flatMap(read -> Stream.of("@0", "@2")
                                .flatMap(round -> run.ledger().find(read.label() + round).stream()))
                        .toList());
    }

    /**
     * Whether all that changed is a log of calls, which notes a refused one too. Such a file grows with each read, and gains
     * the name of the tool. A read of it shows that name.
     */
    private static boolean onlyLogs(
            List<String> changed, Exchange call, List<Observation> looks, List<Snapshot> snapshots) {
        Pattern name = Pattern.compile("(?<![\\w-])" + Pattern.quote(call.subject()) + "(?![\\w-])");
        ToLongBiFunction<Integer, String> mentions = (look, file) -> name.matcher(
                        new String(snapshots.get(look).files().getOrDefault(file, new byte[0]), UTF_8))
                .results()
                .count();
        List<String> files = snapshots.size() < 4 ? List.of() : snapshots.get(2).changedSince(snapshots.get(1));
        return !files.isEmpty()
                && snapshots.get(3).changedSince(snapshots.get(2)).containsAll(files)
                && files.stream()
                        .allMatch(file -> snapshots.get(2).extendsFileOf(snapshots.get(1), file)
                                && mentions.applyAsLong(2, file) > mentions.applyAsLong(1, file))
                && changed.stream()
                        .allMatch(item ->
                                name.matcher(looks.get(2).item(item).toString()).find());
    }

    /** A read that was not repeated stands for its repetition. */
    private static String label(Run run, Call read, int round) {
        String own = read.label() + "@" + round;
        return run.scenario().call(own).isPresent() ? own : read.label() + "@" + (round ^ 1);
    }

    /** One round of the reads, under their own labels, with the files that ever changed as they were then. */
    Observation look(Run run, List<Call> reads, int round) {
        return look(run, changingFiles(run), reads, round);
    }

    private static List<Snapshot> changingFiles(Run run) {
        List<Snapshot> snapshots = run.snapshots();
        Set<String> changing = snapshots.stream()
                .flatMap(files -> files.changedSince(snapshots.get(0)).stream())
                .collect(Collectors.toSet());
        return snapshots.stream().map(files -> files.only(changing)).toList();
    }

    private Observation look(Run run, List<Snapshot> snapshots, List<Call> reads, int round) {
        Observation all = Observation.of(
                Scenario.of(
                        Learner.NAME,
                        run.scenario().revision(),
                        Step.Send.together(reads.stream()
                                .map(read -> read.labelled(label(run, read, round)))
                                .toList())),
                run.history(),
                run.ledger(),
                snapshots.stream().skip(round).limit(1).toList(),
                run.dir(),
                hints);
        UnaryOperator<String> plain = item -> Observation.isFile(item) ? item : item.substring(0, item.indexOf('@'));
        Map<String, JsonNode> items = new LinkedHashMap<>();
        all.items().forEach((item, value) -> items.put(plain.apply(item), value));
        Set<String> failed = all.failed().stream().map(plain).collect(Collectors.toSet());
        Set<String> unknown = all.unknown().stream().map(plain).collect(Collectors.toSet());
        return new Observation(
                List.of(), items, failed, unknown, Set.of(), all.formats(), all.problems(), Set.of(), Set.of());
    }
}
