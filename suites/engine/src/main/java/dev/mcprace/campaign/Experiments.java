package dev.mcprace.campaign;

import dev.mcprace.confirm.Tester;
import dev.mcprace.fuzz.Mutations;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.run.Runner;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.Combinations;
import dev.mcprace.workload.Generator;
import dev.mcprace.workload.StateScenarios;
import dev.mcprace.workload.UserScenarios;
import dev.mcprace.workload.Workload;
import dev.mcprace.workload.Workloads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queue of one server model. It takes the experiment that closes most open duties for each expected second, except
 * that the first race of each write and the first try of each probe come before any second one.
 */
final class Experiments {
    /** How far down the queue to go. */
    enum Depth {
        FIRST_TRIES,
        DUTIES,
        /** The workloads that only warn, and are no duty. */
        OPTIONAL,
        SPARE
    }

    /** A source, with what its experiments have taken and the one that is next. */
    final class Entry {
        final Source source;
        private final boolean optional;
        private @Nullable Scenario next;
        private long taken;
        private long nanos;

        private Entry(Source source, boolean optional) {
            this.source = source;
            this.optional = optional;
        }

        String name() {
            return source.workload() + " (" + source.shape() + ")";
        }

        Scenario scenario() {
            if (next == null) {
                long own = new SplittableRandom(
                                settings.seed() + (name() + model.endpoint().revision()).hashCode())
                        .nextLong();
                next = Workloads.finished(source.plan(own), model, own + taken);
            }
            return next;
        }

        void charge(long moreNanos) {
            next = null;
            taken++;
            nanos += moreNanos;
        }

        /** As measured, or else from its first scenario. */
        double expectedMillis() {
            return 1
                    + (taken > 0
                            ? nanos / 1e6 / taken
                            : scenario().expectedMillis(tester.runner().startMillis()));
        }

        private double millisLeft() {
            long tries = source.triesLeft();
            return tries == 0 ? 0 : tries * expectedMillis();
        }

        /** Spare time is shared equally between these three. */
        private String group() {
            return source.workload().equals(Mutations.NAME)
                    ? Mutations.NAME
                    : Set.of(StateScenarios.NAME, UserScenarios.NAME).contains(source.workload())
                            ? StateScenarios.NAME
                            : "protocol";
        }
    }

    final ServerModel model;
    final Tester tester;
    final LaterPaths laterPaths;
    private final Settings settings;
    private final List<Entry> entries = new ArrayList<>();

    /** What the optional workloads would like to do, which a pass does not need. */
    private final Duties extras = new Duties();

    /** A further revision gets only the workloads that can differ in it, and one try of each of their shapes. */
    Experiments(
            List<Workload> workloads,
            ServerModel model,
            Runner runner,
            Settings settings,
            Duties duties,
            boolean further) {
        this.model = model;
        this.tester = new Tester(runner, model.profiles());
        this.settings = settings;
        this.laterPaths = new LaterPaths(model.state().traces(), duties, settings.shard());
        List<Workload> chosen = workloads.stream()
                .filter(workload -> !further || workload.differsByRevision())
                .toList();
        Combinations combinations = new Combinations(chosen);
        for (Workload workload : chosen) {
            boolean optional = workload.onlyWarns()
                    && !settings.suites().contains(workload.name())
                    && !settings.grading().raises(workload.name());
            Stream.concat(workload.generators(model).stream(), combinations.generators(workload, model).stream())
                    .filter(generator ->
                            generator.batchArrays() || !model.endpoint().onlyBatches())
                    .map(generator -> further && !generator.batchArrays()
                            ? generator.tries(Math.min(1, generator.tries()))
                            : generator)
                    .map(generator -> new Probe(
                            workload.name(),
                            generator,
                            model.endpoint().revision(),
                            optional ? extras : duties,
                            settings.shard()))
                    .forEach(probe -> entries.add(new Entry(probe, optional)));
            if (workload.name().equals(StateScenarios.NAME)
                    && !model.state().writers().isEmpty()) {
                PairSearch pairs = new PairSearch(
                        model,
                        duties,
                        settings.shard(),
                        laterPaths,
                        runner.resetsCheaply() || model.state().reset() == StateFacts.Reset.RESTORE);
                laterPaths.onPromotion(pairs::promoted);
                entries.add(new Entry(pairs, false));
            }
        }
        entries.add(new Entry(laterPaths, false));
    }

    /** For a shape of state race that was not known when the queue was made. */
    void add(Generator generator, Duties duties) {
        entries.add(new Entry(
                new Probe(StateScenarios.NAME, generator, model.endpoint().revision(), duties, settings.shard()),
                false));
    }

    Optional<Entry> next(Depth depth, long millisLeft) {
        if (depth == Depth.SPARE) {
            laterPaths.oweNoMore();
            tester.keepFewSerialRuns();
            return spare(millisLeft);
        }
        return entries.stream()
                .filter(entry -> entry.source.openDuties() > 0
                        && (!entry.optional || depth == Depth.OPTIONAL)
                        && (entry.source.untried() || depth != Depth.FIRST_TRIES))
                .map(entry -> Map.entry(
                        entry,
                        entry.source.untried()
                                ? entry.expectedMillis()
                                : entry.millisLeft() / entry.source.openDuties()))
                .min(Comparator.comparing((Map.Entry<Entry, Double> rated) -> rated.getKey().optional)
                        .thenComparing(rated -> !rated.getKey().source.untried())
                        .thenComparing(Map.Entry::getValue))
                .map(Map.Entry::getKey);
    }

    /** The group that has had least time, and in it the source that has. The pairs count as much as all others of theirs. */
    private Optional<Entry> spare(long millisLeft) {
        Map<String, Long> byGroup = entries.stream()
                .collect(Collectors.groupingBy(Entry::group, Collectors.summingLong(entry -> entry.nanos)));
        return entries.stream()
                .filter(entry -> entry.source.endless())
                .sorted(Comparator.comparingLong((Entry entry) -> byGroup.getOrDefault(entry.group(), 0L))
                        .thenComparingLong(entry -> entry.source instanceof PairSearch
                                ? 2 * entry.nanos - byGroup.getOrDefault(entry.group(), 0L)
                                : entry.nanos))
                // Spare work must not run into the grace.
                .filter(entry -> entry.expectedMillis() <= millisLeft)
                .findFirst();
    }

    /** While fuzzing, the mutations get as much time as the duties. */
    Optional<Entry> mutationDue() {
        long all = entries.stream().mapToLong(entry -> entry.nanos).sum();
        return entries.stream()
                .filter(entry -> entry.group().equals(Mutations.NAME) && 2 * entry.nanos < all)
                .findFirst();
    }

    /** How long its open duties should take. */
    long millisLeft() {
        return (long) entries.stream()
                .filter(entry -> !entry.optional)
                .mapToDouble(Entry::millisLeft)
                .sum();
    }

    boolean isOptional(String workload) {
        return entries.stream()
                .anyMatch(entry -> entry.optional && entry.source.workload().equals(workload));
    }

    List<String> unfinishedOptional() {
        return extras.gaps(settings.shard()).stream().map(Gap::subject).toList();
    }

    Set<String> workloads() {
        return entries.stream()
                .filter(entry -> !entry.source.equals(laterPaths))
                .map(entry -> entry.source.workload())
                .collect(Collectors.toSet());
    }
}
