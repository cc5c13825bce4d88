package dev.mcprace.campaign;

import dev.mcprace.check.Cast;
import dev.mcprace.fuzz.Corpus;
import dev.mcprace.fuzz.Features;
import dev.mcprace.fuzz.Mutations;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.shrink.Shrinker;
import dev.mcprace.world.Deadline;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps what a trial reached that is new, cut down to the calls that reach it. */
final class Feedback {
    private static final long MINIMIZING_MILLIS = 8000;

    private final Corpus corpus;
    private final Function<Scenario, Optional<Trial>> again;

    Feedback(Corpus corpus, Function<Scenario, Optional<Trial>> again) {
        this.corpus = corpus;
        this.again = again;
    }

    /** What single calls do is where the search starts, and is not worth keeping. */
    void takeForGranted(Trial trial) {
        Features.behaviours(trial.evidence()).forEach(corpus::discover);
        Features.sharingState(trial.evidence()).forEach(corpus::relate);
    }

    void learn(Trial trial, Deadline searchEnds) {
        Scenario scenario = trial.scenario();
        if (!trial.suspicions().isEmpty() || !trial.complete() || !Mutations.takesApart(scenario)) {
            return;
        }
        Features.sharingState(trial.evidence()).forEach(corpus::relate);
        for (Features.Behaviour behaviour : Features.behaviours(trial.evidence())) {
            if (!searchEnds.passed() && corpus.discover(behaviour)) {
                corpus.add(new Corpus.Entry(
                        minimized(trial, behaviour, searchEnds.within(MINIMIZING_MILLIS)),
                        List.of(behaviour.key()),
                        true));
            }
        }
        List<String> orders = Features.orders(trial.evidence()).stream()
                .filter(corpus::discover)
                .sorted()
                .toList();
        if (!orders.isEmpty() && scenario.calls().size() <= 12) {
            corpus.add(new Corpus.Entry(scenario, orders, false));
        }
    }

    /** Nothing after the call that showed it can matter. Its solo time is taken anew, since a set-up may have changed it. */
    private Scenario minimized(Trial trial, Features.Behaviour behaviour, Deadline deadline) {
        List<List<Call>> phases = trial.scenario().phases();
        if (behaviour.call().isEmpty()) {
            return trial.scenario()
                    .keeping(call -> !Cast.of(trial.scenario()).reads().contains(call));
        }
        int at = (int) phases.stream()
                .takeWhile(phase -> !Cast.labels(phase).contains(behaviour.call()))
                .count();
        Set<String> upTo = phases.stream()
                .limit(at + 1L)
                .flatMap(List::stream)
                .map(Call::label)
                .collect(Collectors.toSet());
        Scenario start = trial.scenario()
                .keeping(call -> upTo.contains(call.label()))
                .without(Need.SERIAL_ORDERS)
                .without(Need.WIDE)
                .without(Need.READ_AFTER_WRITE)
                .without(Need.MODEL)
                .in(Mutations.NAME);
        Trial[] best = {trial};
        Scenario smallest = Shrinker.shrink(
                start,
                List.of(behaviour.call()),
                candidate -> Cast.labels(candidate.calls()).contains(behaviour.call())
                        && again.apply(candidate)
                                .filter(tried -> {
                                    boolean shows = Features.behaviours(tried.evidence()).stream()
                                            .anyMatch(other -> other.key().equals(behaviour.key()));
                                    best[0] = shows ? tried : best[0];
                                    return shows;
                                })
                                .isPresent(),
                deadline);
        return smallest.mapCalls(call -> best[0].evidence()
                .ledger()
                .find(call.label())
                .filter(exchange -> exchange.reply().isPresent()
                        && exchange.millis() > call.solo().millis())
                .map(exchange -> call.taking(exchange.millis()))
                .orElse(call));
    }
}
