package dev.mcprace.campaign;

import dev.mcprace.confirm.Shrinker;
import dev.mcprace.confirm.Tester;
import dev.mcprace.confirm.Trial;
import dev.mcprace.fuzz.Corpus;
import dev.mcprace.fuzz.Features;
import dev.mcprace.fuzz.Mutations;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.world.Deadline;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps what a trial reached that is new, cut down to the calls that reach it. */
final class Feedback {
    private static final long MINIMIZING_MILLIS = 8000;

    private final Corpus corpus;
    private final Search search;

    Feedback(Corpus corpus, Search search) {
        this.corpus = corpus;
        this.search = search;
    }

    /** What single calls do is where the search starts, and is not worth keeping. */
    void markAsSeen(Trial trial) {
        Features.behaviours(trial.evidence()).forEach(corpus::discover);
        Features.sharingState(trial.evidence()).forEach(corpus::relate);
    }

    void seed(List<Scenario> scenarios) {
        scenarios.stream().filter(Mutations::takesApart).forEach(corpus::seed);
    }

    void learn(Tester tester, Trial trial, Deadline searchEnds) {
        Scenario scenario = trial.scenario();
        if (!trial.suspicions().isEmpty() || !trial.complete() || !Mutations.takesApart(scenario)) {
            return;
        }
        Features.sharingState(trial.evidence()).forEach(corpus::relate);
        for (Features.Behaviour behaviour : Features.behaviours(trial.evidence())) {
            if (!searchEnds.passed() && corpus.discover(behaviour)) {
                corpus.add(new Corpus.Entry(
                        minimized(tester, trial, behaviour, searchEnds.within(MINIMIZING_MILLIS)),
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
    private Scenario minimized(Tester tester, Trial trial, Features.Behaviour behaviour, Deadline deadline) {
        List<List<Call>> phases = trial.scenario().phases();
        if (behaviour.call().isEmpty()) {
            return trial.scenario().observing(List.of());
        }
        int at = (int) phases.stream()
                .takeWhile(phase -> !Call.labels(phase).contains(behaviour.call()))
                .count();
        Set<String> upTo = phases.stream()
                .limit(at + 1L)
                .flatMap(List::stream)
                .map(Call::label)
                .collect(Collectors.toSet());
        Scenario start = Slices.keeping(trial.scenario(), call -> upTo.contains(call.label()))
                .judgedBy(Oracle.REPLIES)
                .in(Mutations.NAME);
        Trial[] best = {trial};
        Scenario smallest = Shrinker.shrink(
                start,
                List.of(behaviour.call()),
                candidate -> Call.labels(candidate.calls()).contains(behaviour.call())
                        && again(tester, candidate)
                                .filter(tried -> {
                                    boolean shows = Features.behaviours(tried.evidence()).stream()
                                            .anyMatch(other -> other.key().equals(behaviour.key()));
                                    best[0] = shows ? tried : best[0];
                                    return shows;
                                })
                                .isPresent(),
                deadline::passed);
        return smallest.mapCalls(call -> best[0].evidence()
                .ledger()
                .find(call.label())
                .filter(exchange -> exchange.reply().isPresent()
                        && exchange.millis() > call.solo().millis())
                .map(exchange -> call.taking(exchange.millis()))
                .orElse(call));
    }

    private Optional<Trial> again(Tester tester, Scenario scenario) {
        search.status("minimizing a new behaviour");
        Optional<Trial> trial = search.stopped() ? Optional.empty() : tester.again(scenario, WaitLimit.BRIEF, false);
        trial.ifPresent(made -> search.consider(tester, made));
        return trial;
    }
}
