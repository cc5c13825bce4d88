package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.catalog.Shapes;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sets a run with overlap against the serial runs of its calls, and says which of them it is like. */
public final class SerialRuns {
    private static final Pattern BACKUP = Pattern.compile("(?i)(\\.(bak|backup|old|orig|prev)(\\.?\\d+)?|~)$");

    final Observation observed;
    final List<Observation> serial;
    final Cast cast;
    final Noise noise;
    /** The calls whose replies are not compared: above all overlapping ones that failed, and may or may not have taken effect. */
    final Set<String> failed;

    public SerialRuns(Scenario scenario, Comparison comparison) {
        this.observed = comparison.observed();
        this.serial = comparison.serial();
        this.cast = Cast.of(scenario);
        this.noise = Noise.of(serial, comparison.masks());
        this.failed = new TreeSet<>(observed.failed());
        failed.retainAll(Cast.labels(cast.burst()));
        cast.burst().stream().filter(this::repliedInNewWords).forEach(call -> failed.add(call.label()));
        // A read that needed an id from a failed call asked for something else than it does where that call succeeds.
        cast.reads().stream()
                .filter(read ->
                        read.references().values().stream().anyMatch(reference -> failed.contains(reference.call())))
                .forEach(read -> failed.add(read.label()));
        // So may one that took its id from a text whose records come in another order each time.
        cast.reads().stream()
                .filter(read -> read.references().values().stream()
                        .anyMatch(reference -> reference.selector().contains("#") && reordered(reference.call())))
                .forEach(read -> failed.add(read.label()));
    }

    private boolean reordered(String item) {
        Set<String> seen = Markers.in(observed.item(item));
        return serial.stream()
                .map(run -> Markers.in(run.item(item)))
                .anyMatch(theirs -> theirs.equals(seen) && !List.copyOf(theirs).equals(List.copyOf(seen)));
    }

    /** A sentence that no serial run gives is no acknowledgement: it may be a refusal in words that we do not know. */
    private boolean repliedInNewWords(Call call) {
        JsonNode reply = observed.item(call.label());
        return call.solo().writes()
                && reply.isTextual()
                && !serial.isEmpty()
                && Markers.in(reply).isEmpty()
                && serial.stream()
                        .flatMap(run -> cast.burst().stream().map(any -> run.item(any.label())))
                        .noneMatch(known -> Shapes.opening(known.asText()).equals(Shapes.opening(reply.asText())));
    }

    /** The items, among those of interest, in which a serial run differs from the observed one. */
    List<String> differences(Observation run, Noise.View view, Predicate<String> interesting) {
        Map<String, JsonNode> ours = noise.apply(observed, view);
        Map<String, JsonNode> theirs = noise.apply(run, view);
        return Stream.concat(ours.keySet().stream(), theirs.keySet().stream())
                .distinct()
                .filter(interesting)
                .filter(item -> !Objects.equals(ours.get(item), theirs.get(item)))
                .toList();
    }

    /** The serial runs that agree on these items, whatever the failed calls replied. */
    List<Observation> agreeing(Noise.View view, Predicate<String> interesting) {
        return serial.stream()
                .filter(run -> differences(run, view, interesting.and(item -> !failed.contains(item)))
                        .isEmpty())
                .toList();
    }

    /** The same, whatever the order of records and whatever the backups hold. */
    List<Observation> agreeingInSubstance(Predicate<String> interesting) {
        return agreeing(Noise.View.UNORDERED, interesting.and(item -> !isBackup(item)));
    }

    /** Whether one serial run has the very same replies and files. */
    boolean identical() {
        return serial.stream()
                .anyMatch(
                        run -> differences(run, Noise.View.MASKED, item -> true).isEmpty());
    }

    /** Whether further serial runs could still change the verdict. */
    public boolean explained() {
        return identical()
                || agreeing(Noise.View.MASKED, item -> true).stream()
                        .anyMatch(run -> Collections.disjoint(run.order(), refusedWrites()));
    }

    List<String> succeededWrites() {
        return cast.burst().stream()
                .filter(call -> call.solo().writes() && !failed.contains(call.label()))
                .map(Call::label)
                .toList();
    }

    /** Overlapping reads that differ from themselves with no write between, as a count of requests does. They see calls, not the state. */
    Set<String> restlessReads() {
        List<String> writes = Cast.labels(
                cast.burst().stream().filter(call -> call.solo().writes()).toList());
        return cast.burst().stream()
                .filter(read -> !read.solo().writes())
                .filter(read -> cast.reads().stream()
                        .filter(later -> later.method().equals(read.method())
                                && later.params().equals(read.params())
                                && later.references().equals(read.references()))
                        .anyMatch(later -> serial.stream()
                                .filter(run -> writes.stream()
                                        .allMatch(write -> run.order().indexOf(write)
                                                < run.order().indexOf(read.label())))
                                .map(run -> noise.apply(run, Noise.View.UNORDERED))
                                .anyMatch(items -> !Objects.equals(items.get(read.label()), items.get(later.label())))))
                .map(Call::label)
                .collect(Collectors.toSet());
    }

    /** Writes that said "not now", or failed in a way that no serial run does. */
    Set<String> refusedWrites() {
        return cast.burst().stream()
                .filter(call -> call.solo().writes())
                .map(Call::label)
                .filter(label -> failed.contains(label) && observed.busy().contains(label))
                .collect(Collectors.toSet());
    }

    /** Calls whose failure no serial run shows, for this call or for another to the same tool. */
    List<Call> strangeFailures() {
        return cast.burst().stream()
                .filter(call -> failed.contains(call.label())
                        && !observed.busy().contains(call.label())
                        && serial.stream().noneMatch(run -> run.failed().contains(call.label())))
                .toList();
    }

    boolean isFinal(String item) {
        return Observation.isFile(item) || Cast.labels(cast.reads()).contains(item);
    }

    boolean isStored(String item) {
        return isFinal(item) && !isBackup(item);
    }

    boolean isDataFile(String item) {
        return Observation.isFile(item) && !isBackup(item);
    }

    /** A copy of another file as it was before the last save, which depends on how many writes shared that save. */
    boolean isBackup(String item) {
        String original = BACKUP.matcher(item).replaceFirst("");
        return Observation.isFile(item)
                && !original.equals(item)
                && observed.items().keySet().stream()
                        .anyMatch(other -> !other.equals(item)
                                && other.replaceFirst("\\.\\w+$", "").equals(original.replaceFirst("\\.\\w+$", "")));
    }

    Observation closest() {
        return serial.stream()
                .min(Comparator.comparingInt((Observation run) -> differences(
                                        run, Noise.View.UNORDERED, item -> !failed.contains(item))
                                .size())
                        .thenComparingInt(run -> differences(run, Noise.View.MASKED, item -> !failed.contains(item))
                                .size()))
                .orElseThrow();
    }
}
