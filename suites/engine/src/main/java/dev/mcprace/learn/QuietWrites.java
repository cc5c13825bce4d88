package dev.mcprace.learn;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A write may show no effect only because of the state that it met, or because it was not waited for. Watches it again in others. */
final class QuietWrites {
    private static final long JOB_MILLIS = 900;
    private static final int MOST_OTHERS = 6;

    private final Effects effects;
    private final List<CallTemplate> effective;
    private final Function<Scenario, Run> runner;
    private final Watcher watcher;
    private final SoloCalls soloCalls;
    private final Supplier<Planner> planners;
    private final boolean throwaway;
    private int patientWatches;

    QuietWrites(
            Effects effects,
            Function<Scenario, Run> runner,
            Watcher watcher,
            SoloCalls soloCalls,
            Supplier<Planner> planners,
            boolean throwaway) {
        this.effects = effects;
        this.effective = effects.effective();
        this.runner = runner;
        this.watcher = watcher;
        this.soloCalls = soloCalls;
        this.planners = planners;
        this.throwaway = throwaway;
    }

    /**
     * Watches each writer on a nearly empty store and on a fuller one, since it may need a record or count what is left.
     *
     * @param eachAnew whether resets are cheap enough for each writer to get an empty store, as its races will
     */
    void watchInOtherStates(List<CallTemplate> templates, boolean eachAnew, Deadline deadline) {
        List<CallTemplate> tools = CallTemplate.byTool(effects.writers(templates)).stream()
                .map(own -> own.get(0))
                .filter(template -> template.millis() < Effects.SLOWEST_MILLIS)
                .sorted(Comparator.comparing(CallTemplate::bringsMarker))
                .toList();
        List<CallTemplate> creators = CallTemplate.creators(effects.withSavedWrites(effective));
        effects.startAnew();
        for (int records = 1; records <= 2; records++) {
            for (CallTemplate template : tools.stream()
                    .filter(tool ->
                            (tool.keyless() || (effects.writes(tool.key()) && tools.size() <= TriedCalls.MANY_TOOLS))
                                    && !deadline.passed())
                    .toList()) {
                if (eachAnew && records == 1) {
                    effects.startAnew();
                }
                int copies = template.keyless() ? records : records - 1;
                Function<Planner, Call> plan = planner -> {
                    creators.forEach(
                            creator -> Collections.nCopies(copies, creator).forEach(planner.sharing(0)::ahead));
                    return planner.sharing(0).call(template);
                };
                if (effects.watch(plan).filter(Watcher.StateView::changed).isPresent()
                        && !effects.writes(template.key())) {
                    effective.add(template.without(CallTemplate.Trait.QUIET));
                }
            }
        }
    }

    /**
     * A switch that is already on stays as it is, and so does an empty list that is cleared. Finds the call after which such
     * a write does change something.
     */
    void watchAfterOthers(List<CallTemplate> templates, Predicate<CallTemplate> meantToWrite, Deadline deadline) {
        List<CallTemplate> switches = effective.stream()
                .filter(template ->
                        template.keyless() && template.prerequisites().isEmpty())
                .limit(MOST_OTHERS)
                .toList();
        for (CallTemplate template : switches) {
            // It may have had an effect only because another had come first.
            if (throwaway && switches.size() > 1 && !deadline.passed() && !changesFromStart(template)) {
                afterOthers(template, deadline).ifPresent(better -> effective.set(effective.indexOf(template), better));
            }
        }
        List<CallTemplate> stillIdle = new ArrayList<>();
        for (List<CallTemplate> own : CallTemplate.byTool(effects.writers(templates))) {
            CallTemplate template = own.get(own.size() - 1).without(CallTemplate.Trait.QUIET);
            if (!deadline.passed()
                    && effects.idle(template.key())
                    && template.millis() < Effects.SLOWEST_MILLIS
                    && meantToWrite.test(template)) {
                Optional.of(template)
                        .filter(call -> (call.keyless() || !call.prerequisites().isEmpty()) && changesFromStart(call))
                        .or(() -> afterOthers(template, deadline))
                        .ifPresentOrElse(effective::add, () -> stillIdle.add(template));
            }
        }
        if (stillIdle.size() < 2 || changeLater(stillIdle)) {
            stillIdle.stream().takeWhile(template -> !deadline.passed()).forEach(this::watchPatiently);
        }
    }

    /** One wait for all of them, which mostly shows that none needs its own. */
    private boolean changeLater(List<CallTemplate> templates) {
        Planner planner = planners.get();
        templates.forEach(planner::ahead);
        List<Call> reads =
                watcher.affordable(planner, Observers.of(planner, effects.possibleReaders(), planner.setUp()));
        Run run = runner.apply(planner.scenario(Learner.NAME, watcher.steps(reads, 0))
                .observing(Stream.concat(Stream.of(new Step.Pause(JOB_MILLIS)), watcher.steps(reads, 1).stream())
                        .toList())
                .starting(start -> start.pristine(throwaway)));
        return !watcher.look(run, reads, 0)
                .items()
                .equals(watcher.look(run, reads, 1).items());
    }

    /** A made-up number that has an effect on a new store is an amount, so the calls that take it from a reply are dropped. */
    void dropLinkedAmounts(Deadline deadline) {
        for (List<CallTemplate> own : CallTemplate.byTool(effective)) {
            own.stream()
                    .filter(template -> throwaway
                            && !deadline.passed()
                            && template.sources().isEmpty()
                            && new WastefulWrites(own).guessesAnId(template))
                    .limit(1)
                    .filter(template -> {
                        effects.startAnew();
                        return effects.watch(planner -> planner.call(template))
                                .filter(Watcher.StateView::changed)
                                .isPresent();
                    })
                    .forEach(template -> effective.removeIf(other -> own.contains(other)
                            && other.sources().keySet().stream()
                                    .anyMatch(pointer ->
                                            other.params().at(pointer).isNumber()
                                                    && !Field.at(pointer).isKey())));
        }
    }

    /**
     * A call may only start a job, and a switch that is already on shows nothing. It stays quiet then, since a race cannot
     * count on its effect.
     */
    private void watchPatiently(CallTemplate template) {
        if (patientWatches++ < MOST_OTHERS) {
            watcher.watch(planners, planner -> planner.call(template), effects.possibleReaders(), throwaway, JOB_MILLIS)
                    .filter(Watcher.StateView::changed)
                    .ifPresent(sight -> {
                        effects.noteFootprint(sight);
                        sight.readers().forEach(effects::noteSensitive);
                    });
        }
    }

    private boolean changesFromStart(CallTemplate template) {
        effects.startAnew();
        return effects.watch(planner -> {
                    CallTemplate.creators(effects.withSavedWrites(effective)).stream()
                            .filter(creator -> creator.prerequisites().isEmpty())
                            .forEach(planner::ahead);
                    return planner.call(template);
                })
                .filter(Watcher.StateView::changed)
                .isPresent();
    }

    /** With a new value in place of one that it took from another call, with a flag turned over, or after another write. */
    private Optional<CallTemplate> afterOthers(CallTemplate template, Deadline deadline) {
        Stream<CallTemplate> flipped = Links.arguments(template).entrySet().stream()
                .filter(argument -> argument.getValue().isBoolean())
                .limit(2)
                .map(argument -> template.withParams((ObjectNode) Json.mapLeaves(
                        template.params(),
                        (at, leaf) -> at.equals(argument.getKey()) ? Json.tree(!leaf.asBoolean()) : leaf)));
        Stream<CallTemplate> renewed = template.sources().keySet().stream()
                .filter(pointer -> template.sources().size() > 1
                        && !Markers.in(template.params().at(pointer)).isEmpty())
                .sorted(Comparator.reverseOrder())
                .limit(3)
                .map(pointer -> {
                    Map<String, CallTemplate.Source> rest = new LinkedHashMap<>(template.sources());
                    rest.remove(pointer);
                    return template.withSources(rest);
                })
                .filter(soloCalls::mayCall);
        Stream<CallTemplate> later = effects.withSavedWrites(effective).stream()
                .filter(other -> !other.equals(template)
                        && other.prerequisites().stream().noneMatch(template::equals))
                .limit(MOST_OTHERS)
                .map(other -> template.after(Stream.concat(template.prerequisites().stream(), Stream.of(other))
                        .toList()));
        return Stream.of(renewed, flipped, later).flatMap(some -> some).toList().stream()
                .filter(guess -> !deadline.passed()
                        && effects.watch(planner -> planner.sharing(1).call(guess))
                                .filter(Watcher.StateView::changed)
                                .isPresent())
                .findFirst();
    }
}
