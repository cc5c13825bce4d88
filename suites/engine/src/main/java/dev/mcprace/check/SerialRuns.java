package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sets a run with overlap against the serial runs of its calls, and says which of them it is like. */
public final class SerialRuns {
    static final String OTHER_SET_UP = "its set-up went otherwise than in the serial runs";

    final Scenario scenario;
    final Observation observed;
    final List<Observation> serial;
    final List<Observation> partial;
    final Noise noise;
    final List<Call> burst;

    /** The calls whose replies are not compared: above all writes that failed, and may or may not have taken effect. */
    final Set<String> excused = new TreeSet<>();

    private final Set<String> reads;
    /** The calls that were refused in words which learning took for a success. */
    private final List<Call> turnedAway;

    public SerialRuns(Scenario scenario, Comparison comparison) {
        this.scenario = scenario;
        this.observed = comparison.observed();
        this.serial = comparison.serial().stream()
                .filter(run -> !failedByChance(run, comparison))
                .toList();
        this.partial = comparison.partial();
        this.noise = Noise.of(comparison.serial(), comparison.masks());
        this.burst = scenario.burst();
        this.reads = Set.copyOf(Call.labels(scenario.reads()));
        // A server may say "there is none" and "not now" alike, so a read that was refused shows nothing of the state.
        Call.labels(burst).stream().filter(observed.failed()::contains).forEach(excused::add);
        excused.addAll(observed.unknown());
        excused.addAll(observed.busy());
        ReplyForms forms = new ReplyForms(observed, serial);
        turnedAway = burst.stream()
                .filter(call -> call.solo().writes()
                        ? forms.hasOtherWords(call) || (forms.hasNewFlag(call) && leftNoTrace(call))
                        : forms.hasOtherFields(call))
                .toList();
        excused.addAll(Call.labels(turnedAway));
        // A read that picks at random may show any record.
        reads.stream().filter(noise::markersVary).forEach(excused::add);
        new StrayReads(scenario, observed, serial, noise).addTo(excused);
    }

    /** Such a run lacks a call that worked under overlap, so its state would excuse the loss of that call. */
    private static boolean failedByChance(Observation run, Comparison comparison) {
        return comparison.serial().stream()
                .anyMatch(twin -> twin.order().equals(run.order())
                        && run.failed().size() > twin.failed().size()
                        && run.failed().containsAll(twin.failed())
                        && run.failed().stream()
                                .filter(comparison.observed().failed()::contains)
                                .allMatch(twin.failed()::contains));
    }

    /** Whether a serial run without this write has the same state, but for logs. */
    public boolean leftNoTrace(Call write) {
        return partial.stream()
                .anyMatch(run -> !run.order().contains(write.label())
                        && differences(observed, run, Noise.View.UNORDERED, item -> isStored(item) && !isLog(item))
                                .isEmpty());
    }

    /** The items, among those of interest, in which two runs differ. */
    List<String> differences(Observation one, Observation other, Noise.View view, Predicate<String> interesting) {
        return List.copyOf(noise.differences(one, other, view, interesting));
    }

    /** Those in which a serial run differs from the observed one, whatever the excused calls replied. */
    List<String> differences(Observation run, Noise.View view, Predicate<String> interesting) {
        return differences(observed, run, view, interesting.and(item -> !excused.contains(item)));
    }

    /** The serial runs that agree on these items. */
    List<Observation> agreeing(Noise.View view, Predicate<String> interesting) {
        return serial.stream()
                .filter(run -> differences(run, view, interesting).isEmpty())
                .toList();
    }

    /** The same, whatever the order of records and whatever the backups hold. */
    List<Observation> agreeingInSubstance(Predicate<String> interesting) {
        return agreeing(Noise.View.UNORDERED, interesting.and(item -> !isBackup(item)));
    }

    /** Whether a serial run accounts for all of it, so that further runs could not change the verdict. */
    public boolean explained() {
        return (strangeFailures().isEmpty() && !agreeingWithout(refusedAsBusy()).isEmpty())
                || serial.stream()
                        .anyMatch(run -> differences(observed, run, Noise.View.MASKED, item -> true)
                                .isEmpty());
    }

    /** Whether this call failed in a serial run too, and with the same reply but for noise. */
    public boolean failsAlike(String call) {
        return serial.stream()
                .anyMatch(run -> run.failed().contains(call)
                        && (noise.onlyMasks(call)
                                ? differences(observed, run, Noise.View.MASKED, call::equals)
                                        .isEmpty()
                                : run.item(call).equals(observed.item(call))));
    }

    /** Whether a serial run has its state and its successes, whatever is to be said of its failures. */
    public boolean stateExplained() {
        return !agreeing(Noise.View.MASKED, item -> true).isEmpty();
    }

    /** Whether a serial run has its final state, whatever the overlapping calls replied. */
    public boolean endExplained() {
        return !agreeing(Noise.View.MASKED, this::isFinal).isEmpty();
    }

    /** Whether the overlapping calls all get one reply when they are made in turn. */
    public boolean answerAlike() {
        return !serial.isEmpty()
                && serial.stream()
                        .map(run -> noise.apply(run, Noise.View.MASKED))
                        .allMatch(replies -> Call.labels(burst).stream()
                                        .map(replies::get)
                                        .distinct()
                                        .count()
                                == 1);
    }

    /** The serial runs that agree, and in which none of these writes succeeded. */
    List<Observation> agreeingWithout(List<Call> writes) {
        return agreeing(Noise.View.MASKED, item -> true).stream()
                .filter(run -> writes.stream()
                        .allMatch(write -> !write.solo().writes()
                                || !run.order().contains(write.label())
                                || run.failed().contains(write.label())))
                .toList();
    }

    /** If the set-up went otherwise, so may all that follows. */
    boolean setUpAlike() {
        return Step.calls(scenario.setUp()).stream().noneMatch(this::choseAtRandom)
                && burst.stream()
                        .flatMap(call -> call.references().values().stream())
                        .noneMatch(reference -> reference.selector().contains("#")
                                && serial.stream()
                                        .allMatch(run -> StrayReads.idsIn(run, reference.call())
                                                != StrayReads.idsIn(observed, reference.call())))
                && Step.calls(scenario.setUp()).stream()
                        .map(Call::label)
                        .allMatch(label -> observed.failed().contains(label)
                                == serial.get(0).failed().contains(label));
    }

    /** Whether other calls take their values from a read that does not show the same records in every run. */
    private boolean choseAtRandom(Call read) {
        return !read.solo().writes()
                && scenario.calls().stream()
                        .flatMap(call -> call.references().values().stream())
                        .anyMatch(reference -> reference.call().equals(read.label()))
                && serial.stream()
                        .anyMatch(run ->
                                !run.markers(read.label()::equals).equals(observed.markers(read.label()::equals)));
    }

    /** Whether a read has all the records of one serial run, and some but not all of those that another has besides. */
    boolean sawPartOfBatch(String read) {
        Function<Observation, Map<String, Long>> records =
                run -> records(noise.apply(run, Noise.View.MASKED).getOrDefault(read, Json.object()))
                        .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        Map<String, Long> seen = records.apply(observed);
        List<Map<String, Long>> possible = serial.stream().map(records).toList();
        return !possible.contains(seen)
                && possible.stream().anyMatch(before -> within(before, seen))
                && possible.stream().anyMatch(after -> within(seen, after));
    }

    /** The items of its lists and the lines of its texts. */
    private static Stream<String> records(JsonNode value) {
        return value.isArray()
                ? value.valueStream().map(JsonNode::toString)
                : value.isTextual() && value.asText().contains("\n")
                        ? value.asText().lines()
                        : value.valueStream().flatMap(SerialRuns::records);
    }

    private static boolean within(Map<String, Long> part, Map<String, Long> whole) {
        return part.entrySet().stream()
                .allMatch(record -> record.getValue() <= whole.getOrDefault(record.getKey(), 0L));
    }

    public List<Call> acknowledgedWrites() {
        return burst.stream()
                .filter(call -> call.solo().writes() && !excused.contains(call.label()))
                .toList();
    }

    /** A write that succeeded beside its rivals, though each serial order refuses one of them. */
    Optional<Call> refusedSerially() {
        List<String> writes =
                Call.labels(burst.stream().filter(call -> call.solo().writes()).toList());
        return burst.stream()
                .filter(call -> writes.size() > 1
                        && Collections.disjoint(observed.failed(), writes)
                        && serial.stream().noneMatch(run -> Collections.disjoint(run.failed(), writes))
                        && closest().failed().contains(call.label()))
                .findFirst();
    }

    /** The files and the final reads that differ from the closest serial run's. */
    public List<String> harmedStores() {
        return serial.isEmpty() ? List.of() : differences(closest(), Noise.View.UNORDERED, this::isStored);
    }

    /** Whether every write is there, and the worst that differs is a count of them. */
    public boolean onlyCountsAreShort() {
        return ValueEvidence.of(this, item -> isStored(item) && !isLog(item)) == Harm.SHORT_COUNT;
    }

    List<Call> refusedAsBusy() {
        return burst.stream()
                .filter(call -> observed.busy().contains(call.label()))
                .toList();
    }

    /** Overlapping calls that were answered with a failure, and that fail in no serial run. */
    List<Call> strangeFailures() {
        return burst.stream()
                .filter(call -> excused.contains(call.label())
                        && !observed.busy().contains(call.label())
                        && !observed.item(call.label()).equals(Observation.NO_REPLY)
                        && (turnedAway.contains(call)
                                || serial.stream().noneMatch(run -> run.failed().contains(call.label()))))
                .toList();
    }

    /** Whether it is a read that got, beside a write, one of the refusals which its arguments or the state bring about. */
    boolean refusedForTheState(Call call) {
        return !call.solo().writes()
                && observed.failed().contains(call.label())
                && !observed.unknown().contains(call.label())
                && !acknowledgedWrites().isEmpty();
    }

    /** Overlapping reads that differ from themselves with no write between, as a count of requests does. They see calls, and only their markers tell of the state. If even those differ, as a random choice's do, the final read tells nothing either. */
    Set<String> restlessReads() {
        List<String> writes =
                Call.labels(burst.stream().filter(call -> call.solo().writes()).toList());
        Set<String> restless = new TreeSet<>();
        for (Call read : burst) {
            for (Call later : scenario.reads()) {
                if (read.solo().writes()
                        || !later.method().equals(read.method())
                        || !later.params().equals(read.params())
                        || !later.references().equals(read.references())) {
                    continue;
                }
                List<Map<String, JsonNode>> unequal = serial.stream()
                        .filter(run -> writes.stream()
                                .allMatch(write ->
                                        run.order().indexOf(write) < run.order().indexOf(read.label())))
                        .map(run -> noise.apply(run, Noise.View.UNORDERED))
                        .filter(items -> !Objects.equals(items.get(read.label()), items.get(later.label())))
                        .toList();
                if (unequal.stream()
                        .anyMatch(items -> !Markers.in(items.getOrDefault(read.label(), Json.object()))
                                .equals(Markers.in(items.getOrDefault(later.label(), Json.object()))))) {
                    restless.addAll(List.of(read.label(), later.label()));
                } else if (!unequal.isEmpty() && showsSerialMarkers(read)) {
                    restless.add(read.label());
                }
            }
        }
        return restless;
    }

    private boolean showsSerialMarkers(Call read) {
        return serial.stream()
                .anyMatch(run -> run.markers(read.label()::equals).equals(observed.markers(read.label()::equals)));
    }

    /** Whether all of its final reads pick at random, and no file has what was written. */
    boolean showsNoState() {
        return !reads.isEmpty()
                && reads.stream().allMatch(noise::markersVary)
                && observed.markers(this::isDataFile).isEmpty();
    }

    boolean isFinalRead(String item) {
        return reads.contains(item);
    }

    boolean isFinal(String item) {
        return Observation.isFile(item) || isFinalRead(item);
    }

    boolean isStored(String item) {
        return isFinal(item) && !isBackup(item);
    }

    boolean isDataFile(String item) {
        return Observation.isFile(item) && !isBackup(item);
    }

    /** What a backup holds depends on how many writes shared the last save. */
    boolean isBackup(String item) {
        return Observation.isFile(item)
                && Stream.concat(serial.stream(), partial.stream())
                        .anyMatch(run -> run.backups().contains(item));
    }

    boolean isLog(String item) {
        return serial.stream().anyMatch(run -> run.logs().contains(item));
    }

    public Observation closest() {
        return serial.stream()
                .min(Comparator.comparingInt((Observation run) -> differences(run, Noise.View.UNORDERED, item -> true)
                                .size())
                        .thenComparingInt(run -> differences(run, Noise.View.MASKED, item -> true)
                                .size()))
                .orElseThrow();
    }
}
