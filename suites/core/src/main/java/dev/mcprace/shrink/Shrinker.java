package dev.mcprace.shrink;

import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Delta debugging over a scenario's calls and then its other steps. jqwik cuts lists only at their ends, so it is not used here. */
public final class Shrinker {
    private final Predicate<Scenario> fails;
    private final Deadline deadline;
    private final Set<Scenario> tried = new HashSet<>();
    private Scenario best;

    private Shrinker(Scenario failing, Predicate<Scenario> fails, Deadline deadline) {
        this.best = failing;
        this.fails = fails;
        this.deadline = deadline;
    }

    /** The suspects are the calls that the evidence points at, which are tried on their own first. */
    public static Scenario shrink(
            Scenario failing, Collection<String> suspects, Predicate<Scenario> fails, Deadline deadline) {
        Shrinker shrinker = new Shrinker(failing, fails, deadline);
        shrinker.adopt(focusWithCauses(failing, suspects));
        shrinker.narrowToPair(suspects);
        shrinker.removeCalls();
        shrinker.removeSteps();
        shrinker.simplify();
        return shrinker.best;
    }

    /** These calls, and those whose replies they use. */
    public static Scenario focus(Scenario scenario, Collection<String> labels) {
        Set<String> kept = new HashSet<>(labels);
        List<Call> calls = scenario.calls();
        for (int i = calls.size() - 1; i >= 0; i--) {
            if (kept.contains(calls.get(i).label())) {
                calls.get(i).references().values().forEach(reference -> kept.add(reference.call()));
            }
        }
        return scenario.keeping(call -> kept.contains(call.label()));
    }

    /** The same, and also the earlier writes that made the things which these calls name. */
    public static Scenario focusWithCauses(Scenario scenario, Collection<String> labels) {
        Set<String> kept = new HashSet<>(labels);
        Set<String> named = new HashSet<>();
        List<List<Call>> phases = scenario.phases();
        for (int i = phases.size() - 1; i >= 0; i--) {
            List<Call> phase = phases.get(i);
            if (phase.size() == 1
                    && phase.get(0).solo().writes()
                    && !Collections.disjoint(named, Markers.in(phase.get(0).params()))) {
                kept.add(phase.get(0).label());
            }
            phase.stream()
                    .filter(call -> kept.contains(call.label()))
                    .forEach(call -> named.addAll(Markers.in(call.params())));
        }
        return focus(scenario, kept);
    }

    /** Two calls are enough for most races, and getting there in one step saves most of the runs. */
    private void narrowToPair(Collection<String> suspects) {
        List<String> widest = best.phases().stream().max(Comparator.comparingInt(List::size)).orElse(List.of()).stream()
                .map(Call::label)
                .sorted(Comparator.comparing(label -> !suspects.contains(label)))
                .toList();
        if (widest.size() > 2) {
            adopt(best.keeping(call -> widest.indexOf(call.label()) < 2));
        }
    }

    private boolean keepOnly(Collection<String> labels) {
        return adopt(focus(best, labels));
    }

    private boolean adopt(Scenario candidate) {
        if (deadline.passed() || candidate.equals(best) || !tried.add(candidate) || !fails.test(candidate)) {
            return false;
        }
        best = candidate;
        return true;
    }

    private void removeCalls() {
        for (int chunk = (best.calls().size() + 1) / 2; chunk >= 1 && !deadline.passed(); ) {
            boolean removed = false;
            for (int start = 0; start < best.calls().size(); ) {
                List<String> rest =
                        new ArrayList<>(best.calls().stream().map(Call::label).toList());
                rest.subList(start, Math.min(rest.size(), start + chunk)).clear();
                if (!rest.isEmpty() && keepOnly(rest)) {
                    removed = true;
                } else {
                    start += chunk;
                }
            }
            chunk = chunk == 1 && !removed
                    ? 0
                    : Math.max(1, Math.min(chunk / 2, best.calls().size() / 2));
        }
    }

    private void removeSteps() {
        for (int i = best.steps().size() - 1; i >= 0; i--) {
            List<Step> rest = new ArrayList<>(best.steps());

            if (rest.remove(i).disturbs()) {
                adopt(best.with(rest));
            }
        }
    }

    private void simplify() {
        adopt(best.with(best.steps().stream()
                .map(step -> step instanceof Step.Send send && send.packing() == Step.Packing.ARRAY
                        ? new Step.Send(send.calls(), Step.Packing.SEPARATE, 0, 0, send.lead())
                        : step)
                .toList()));
        // Putting equal ids on one connection would turn legal traffic into a breach.
        if (best.calls().stream()
                        .allMatch(call -> call.id() == null && !call.method().equals("initialize"))
                && best.steps().stream().noneMatch(Step::disturbs)
                && !best.has(Need.TWO_PROCESSES)
                && !best.has(Need.CLIENT)) {
            adopt(best.mapCalls(call -> call.on(0)));
        }
    }
}
