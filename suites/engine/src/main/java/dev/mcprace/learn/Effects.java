package dev.mcprace.learn;

import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.SavedModel;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sorts calls into writers and readers by what they are seen to do, since most servers annotate neither. */
final class Effects {
    static final long SLOWEST_MILLIS = 400;
    private static final long SLOWING_DOWN_MILLIS = 75;

    private static final int MOST_UNEVEN = 6;
    private static final int MOST_FUTILE_AMONG_MANY = 3;
    private static final int MOST_NEW_STORES = 3;
    private static final int MOST_FIRST_READS = 8;

    private final UnmarkedReads unmarkedReads;
    private final Watcher watcher;
    private final SoloCalls soloCalls;
    private final TriedCalls trials;
    private final Supplier<Planner> planners;
    private final Policy policy;
    private final boolean throwaway;
    private final Set<CallTemplate> watched = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<String> watchedKeys = new HashSet<>();
    private final List<CallTemplate> effective = new ArrayList<>();
    private final List<CallTemplate> savedWrites = new ArrayList<>();
    private final Map<CallTemplate, Exchange> proofs = new HashMap<>();
    private final List<CallTemplate> observers = new ArrayList<>();
    private final Set<String> sensitive = new HashSet<>();

    /** Each call of these tools takes longer than the last, so they count as slow, and few of them go into a batch. */
    final Set<String> slowingDown = new HashSet<>();

    private final Set<String> crowdedOut = new HashSet<>();
    private final Set<String> storing = new HashSet<>();
    private final Map<String, Set<String>> keys = new HashMap<>();
    private final Map<String, Set<String>> footprints = new TreeMap<>();

    /** A read of one of these keeps its prerequisites, without which it would not exist. */
    final List<Tool> lateTools = new ArrayList<>();

    private boolean startAnew;

    Effects(
            Function<Scenario, Run> runner,
            Watcher watcher,
            CallSearch search,
            Supplier<Planner> planners,
            Policy policy,
            boolean throwaway) {
        this.throwaway = throwaway;
        this.unmarkedReads = new UnmarkedReads(runner, watcher, planners, throwaway);
        this.watcher = watcher;
        this.soloCalls = search.soloCalls;
        this.trials = search.trials;
        this.planners = planners;
        this.policy = policy;
    }

    /** Can be called again as more calls are found. Past the deadline, the rest stay unproved. */
    void sort(List<CallTemplate> templates, Deadline deadline) {
        List<CallTemplate> usable = templates.stream()
                .filter(template -> template.accepted() && template.ordinary())
                .toList();
        // Each tool has one call watched before any has two.
        Map<String, Integer> seen = new HashMap<>();
        IdentityHashMap<CallTemplate, Integer> rank = new IdentityHashMap<>();
        usable.forEach(template -> rank.put(template, seen.merge(template.key(), 1, Integer::sum)));
        boolean many = seen.size() > TriedCalls.MANY_TOOLS;
        List<CallTemplate> fresh = usable.stream()
                .filter(watched::add)
                .sorted(Comparator.comparing(template -> many ? rank.getOrDefault(template, 0) : 0))
                .toList();
        // With many tools, two calls of each are watched, and two more if they have other fields.
        Predicate<CallTemplate> enough = template -> many
                && !template.is(CallTemplate.Trait.GIVEN)
                && !isNewStatus(template)
                && effective.stream()
                                .filter(known -> known.key().equals(template.key()))
                                .count()
                        >= (effective.stream()
                                        .anyMatch(known -> known.key().equals(template.key())
                                                && Links.arguments(known)
                                                        .keySet()
                                                        .equals(Links.arguments(template)
                                                                .keySet()))
                                ? 2
                                : 4);
        int known = observers.size();
        // What the search for arguments has left makes every look slow.
        startAnew |= many;
        fresh.stream()
                .filter(template -> !template.solo().writes() && canObserve(template))
                .forEach(observers::add);
        dropMarkedReadsThatWrite();
        Map<String, Integer> futile = new HashMap<>();
        Predicate<CallTemplate> hopeful = template -> !many
                || template.is(CallTemplate.Trait.GIVEN)
                || writes(template.key())
                || futile.merge(template.key(), 1, Integer::sum) <= MOST_FUTILE_AMONG_MANY;
        Predicate<CallTemplate> changesNothing = template -> template.solo().writes()
                && !deadline.passed()
                && !enough.test(template)
                && hopeful.test(template)
                && !changes(template, false);
        // Many tools are too many to watch twice, so the likeliest reads are found before the rest are watched.
        Predicate<CallTemplate> likelyRead = template -> many && Wording.seemsToRead(template, policy);
        List<CallTemplate> likelyReads =
                fresh.stream().filter(likelyRead.and(changesNothing)).toList();
        findReads(
                likelyReads,
                Stream.concat(
                                likelyReads.stream(),
                                fresh.stream()
                                        .filter(likelyRead
                                                .negate()
                                                .and(template -> template.solo().writes())))
                        .toList(),
                usable,
                deadline);
        known = many && observers.size() > known && known == 0 ? observers.size() : known;
        startAnew |= many;
        List<CallTemplate> others =
                fresh.stream().filter(likelyRead.negate().and(changesNothing)).toList();
        List<CallTemplate> unchanged =
                Stream.concat(likelyReads.stream(), others.stream()).toList();
        // A slow read makes every look slow, so it is taken only where nothing else has shown any write.
        if (effective.isEmpty() && !unchanged.isEmpty()) {
            fresh.stream()
                    .filter(template -> !template.solo().writes()
                            && showsState(template)
                            && !canObserve(template)
                            && !observes(template.key()))
                    .min(Comparator.comparingLong(CallTemplate::millis))
                    .ifPresent(observers::add);
        }
        findReads(others, unchanged, usable, deadline);
        // What has piled up can hide an effect: a full page, a spent quota, a switch that is already on.
        startAnew = true;
        futile.clear();
        (observers.size() > known ? usable : unchanged)
                .stream()
                        .filter(template -> template.solo().writes()
                                && !effective.contains(template)
                                && !(many && writes(template.key()))
                                && (!observes(template.key()) || template.bringsMarker())
                                && !deadline.passed())
                        .filter(hopeful)
                        .filter(template -> changes(template, !observes(template.key())))
                        .forEach(writer -> observers.removeIf(
                                observer -> observer.key().equals(writer.key()) && storing.contains(writer.key())));
    }

    /** Takes those candidates for reads that show the state and do not change it. */
    private void findReads(
            List<CallTemplate> candidates, List<CallTemplate> unchanged, List<CallTemplate> usable, Deadline deadline) {
        List<CallTemplate> unmarked = candidates.stream()
                .filter(template -> canObserve(template)
                        && !writes(template.key())
                        && !policy.declaresWrite(template.called())
                        && template.method().equals("tools/call"))
                // A refusal that tells why shows some state too, and that makes no read of a write.
                .filter(template -> !(trials.complains(template) || soloCalls.onlyComplains(template.key()))
                        || Wording.seemsToRead(template, policy))
                // One that takes the next item would leave a list after it nothing to show.
                .sorted(Comparator.comparing(template -> !Wording.seemsToRead(template, policy)))
                .toList();
        if (!unmarked.isEmpty() && !deadline.passed()) {
            List<CallTemplate> seeing = unmarkedReads.among(unmarked, usable);
            seeing.forEach(reader -> observers.add(reader.asReader()));
            dropMarkedReadsThatWrite();
            // Some that show the state change it too. Those are looked for first without each other, since what one
            // does from among the reads would be remembered as noise. The rest have to do so twice, as noise can look
            // like it once.
            for (Predicate<CallTemplate> writes : List.<Predicate<CallTemplate>>of(
                    reader -> throwaway
                            && keep(reader, new ReadsThatWrite(this, policy).changeOfOthers(reader, seeing, unchanged)),
                    reader -> !effective.contains(reader)
                            && change(reader, false).isPresent()
                            && changes(reader, false))) {
                seeing.stream()
                        .filter(reader -> !deadline.passed() && writes.test(reader))
                        .forEach(reader ->
                                observers.removeIf(observer -> observer.key().equals(reader.key())));
            }
        }
    }

    private void dropMarkedReadsThatWrite() {
        List.copyOf(observers).stream()
                .filter(trials.templates::contains)
                .filter(new ReadsThatWrite(this, policy)::keepsWhatItOpens)
                .forEach(reader -> observers.removeIf(observer -> observer.key().equals(reader.key())));
    }

    /** Whether it comes late in a chain, with a choice that no effective call has. */
    private boolean isNewStatus(CallTemplate template) {
        return template.depth() > 1
                && effective.stream().noneMatch(known -> known.variant().equals(template.variant()));
    }

    private static boolean canObserve(CallTemplate template) {
        return template.millis() < SLOWEST_MILLIS && showsState(template);
    }

    private static boolean showsState(CallTemplate template) {
        return !template.is(CallTemplate.Trait.ASKS)
                && !Set.of("ping", "server/discover", "prompts/get").contains(template.method());
    }

    private boolean changes(CallTemplate template, boolean loggingCounts) {
        return keep(template, change(template, loggingCounts));
    }

    private boolean keep(CallTemplate template, Optional<Watcher.StateView> change) {
        change.ifPresent(sight -> {
            effective.add(template);
            proofs.put(template, sight.call());
            if (sight.effect() == ReplyLog.Effect.STORED && !template.linked()) {
                storing.add(template.key());
            }
        });
        return change.isPresent();
    }

    /** Until the readers are known, a line in a log is too little to make a call a writer. */
    private Optional<Watcher.StateView> change(CallTemplate template, boolean loggingCounts) {
        Optional<Watcher.StateView> first = watch(planner -> planner.call(template));
        // It has worked before and brings its own record, so what has piled up may be in its way.
        boolean again = throwaway
                && template.linked()
                && !writes(template.key())
                && first.filter(sight -> !sight.call().accepted()).isPresent()
                && crowdedOut.size() < MOST_NEW_STORES
                && crowdedOut.add(template.key());
        startAnew |= again;
        return (again ? watch(planner -> planner.call(template)) : first)
                .filter(sight -> sight.changed() && (loggingCounts || !sight.onlyLogged()));
    }

    /** The next watch gets a new process. */
    void startAnew() {
        startAnew = true;
    }

    Optional<Watcher.StateView> watch(Function<Planner, Call> plan) {
        return watch(plan, possibleReaders());
    }

    Optional<Watcher.StateView> watch(Function<Planner, Call> plan, List<CallTemplate> readers) {
        Optional<Watcher.StateView> sight = watcher.watch(planners, plan, readers, throwaway && startAnew);
        // What a read says of an empty store is a success too. On a new process, no limiter has answered in its place.
        sight.filter(seen -> throwaway && startAnew)
                .ifPresent(seen -> seen.reads().stream().limit(MOST_FIRST_READS).forEach(soloCalls.log::saw));
        startAnew = false;
        sight.ifPresent(seen -> {
            watchedKeys.add(Profiles.key(seen.call().request()));
            soloCalls.log.saw(seen);
            seen.readers().stream().filter(read -> seen.changed()).forEach(this::noteSensitive);
            if (seen.changed()) {
                noteFootprint(seen);
            }
        });
        return sight;
    }

    void noteFootprint(Watcher.StateView sight) {
        Set<String> footprint = footprints.computeIfAbsent(
                Actions.label(sight.call().subject(), sight.call().request().params()), tool -> new TreeSet<>());
        sight.readers().forEach(read -> footprint.add(read.tool()));
        sight.files().forEach(name -> footprint.add(Observation.FILE + ToolFacts.pattern(name)));
    }

    Map<String, Set<String>> footprints() {
        return footprints;
    }

    /** One call of each tool that may write, and was seen neither to change the state nor to show it. */
    List<CallTemplate> unproved(List<CallTemplate> templates) {
        return CallTemplate.byTool(writers(templates)).stream()
                .filter(own -> idle(own.get(0).key())
                        && !footprints.containsKey(own.get(0).tool())
                        && own.stream().noneMatch(CallTemplate::repliesVary))
                .map(own -> own.get(0))
                .toList();
    }

    /** Calls that name nothing come in odd and unequal numbers, so that they cannot cancel out. */
    static List<CallTemplate> uneven(List<CallTemplate> writers) {
        List<CallTemplate> keyless = writers.stream()
                .filter(writer -> writer.keyless() && writer.millis() < 100)
                .limit(MOST_UNEVEN)
                .toList();
        return writers.stream()
                .flatMap(writer -> Collections.nCopies(1 + 2 * Math.max(0, keyless.indexOf(writer)), writer).stream())
                .toList();
    }

    private boolean observes(String key) {
        return observers.stream().anyMatch(observer -> observer.key().equals(key));
    }

    boolean writes(String key) {
        return effective.stream().anyMatch(template -> template.key().equals(key));
    }

    /** Whether the tool was seen neither to change the state nor to show it. */
    boolean idle(String key) {
        return !writes(key) && !sensitive.contains(key);
    }

    /** False if the time ran out before a call of this tool was made between two looks. */
    boolean wasWatched(String key) {
        return watchedKeys.contains(key);
    }

    /** Whether it is only used to read. */
    boolean reads(CallTemplate template) {
        return !template.solo().writes() || (observes(template.key()) && !writes(template.key()));
    }

    /** A second call with the same value in this argument is refused, so it is a key, whatever it is called. */
    void noteKey(CallTemplate template, String pointer) {
        keys.computeIfAbsent(template.key(), tool -> new TreeSet<>()).add(pointer);
    }

    private CallTemplate timed(CallTemplate template) {
        Call.Solo solo = template.solo();
        return slowingDown.contains(template.key())
                ? template.with(
                        new Call.Solo(Math.max(solo.millis(), SLOWING_DOWN_MILLIS), solo.reflects(), solo.writes()))
                : template;
    }

    void addEffective(CallTemplate template) {
        effective.add(template);
    }

    List<CallTemplate> effective() {
        return effective;
    }

    /** Those that had an effect, and had it by design. */
    List<CallTemplate> workingWrites() {
        // A call that is refused may still make an empty store, or a lock's file, the first time.
        Predicate<CallTemplate> refused =
                template -> proofs.containsKey(template) && soloCalls.log.isRefusal(proofs.get(template));
        List<CallTemplate> working = CallTemplate.byTool(effective).stream()
                .flatMap(own -> own.stream()
                        .filter(template ->
                                !refused.test(template) || own.stream().allMatch(refused)))
                .toList();
        return WastefulWrites.without(working, storing);
    }

    /** A tool none of whose calls shows an effect keeps its first and its last, since its effect may be late or in its own replies. */
    List<CallTemplate> writers(List<CallTemplate> templates) {
        List<CallTemplate> quiet = templates.stream()
                .filter(template -> template.accepted()
                        && template.ordinary()
                        && template.solo().writes()
                        && !writes(template.key()))
                .filter(template -> !observes(template.key())
                        || (template.bringsMarker() && template.linked() && !Wording.seemsToRead(template, policy)))
                .toList();
        return Stream.concat(
                        workingWrites().stream()
                                .map(this::timed)
                                .map(template -> template.withKeys(ResetProof.union(
                                        template.keys(), keys.getOrDefault(template.key(), Set.of())))),
                        CallTemplate.byTool(quiet).stream()
                                .flatMap(own -> Stream.of(own.get(0), own.get(own.size() - 1))
                                        .distinct())
                                .map(template -> template.with(CallTemplate.Trait.QUIET)))
                .toList();
    }

    /** Those that saw a change, as the list of tools has if some came late. Any other only adds noise. */
    List<CallTemplate> readers() {
        return possibleReaders().stream()
                .filter(reader -> (!lateTools.isEmpty() && reader.method().equals("tools/list"))
                        || sensitive.contains(
                                reader.keyless()
                                        ? CallTemplate.variant(reader.method(), reader.params())
                                        : reader.key()))
                .toList();
    }

    /** Tools first, and then lists. */
    List<CallTemplate> possibleReaders() {
        return observers.stream()
                .filter(reader -> !new WastefulWrites(observers).guessesAnId(reader))
                .map(reader -> lateTools.stream().anyMatch(reader::calls) ? reader : reader.after(List.of()))
                .sorted(Comparator.comparing((CallTemplate template) -> !template.callsTool())
                        .thenComparing(template -> !template.method().endsWith("/list")))
                .toList();
    }

    boolean isSensitive(CallTemplate reader) {
        return sensitive.contains(reader.key());
    }

    void noteSensitive(Call read) {
        sensitive.add(Profiles.key(read.method(), read.params()));
        sensitive.add(CallTemplate.variant(read.method(), read.params()));
    }

    Set<String> sensitive() {
        return new TreeSet<>(sensitive);
    }

    /** With the writes that an earlier run found, which a tool that is learned again may need before it. */
    List<CallTemplate> withSavedWrites(List<CallTemplate> writes) {
        return Stream.concat(writes.stream(), savedWrites.stream()).distinct().toList();
    }

    /** Takes over the readers and the writes that an earlier run found. */
    void adopt(SavedModel model) {
        model.writers().stream()
                .filter(writer -> !writer.is(CallTemplate.Trait.QUIET))
                .forEach(savedWrites::add);
        model.readers().stream().filter(reader -> !observers.contains(reader)).forEach(observers::add);
        sensitive.addAll(model.sensitive());
    }
}
