package dev.mcprace.confirm;

import dev.mcprace.compare.Observation;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Orders;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The serial scenarios that could explain a run with overlap. */
final class SerialOrders {
    private SerialOrders() {}

    /** The orders that respect real time, likeliest first. A write that is not known to have succeeded may also be left out. */
    static List<List<Call>> candidates(Scenario scenario, Ledger ledger, Observation observed, int most) {
        Function<Call, Exchange> exchange = call -> ledger.find(call.label()).orElseThrow();
        List<Call> byCompletion = byCompletion(scenario, ledger);
        List<Call> unsure = byCompletion.stream()
                .filter(call ->
                        // What was taken for a read may have hidden its effect while it was watched.
                        observed.unknown().contains(call.label())
                                || (observed.failed().contains(call.label())
                                        && call.solo().writes()))
                .toList();
        int likelyOut = IntStream.range(0, unsure.size())
                .filter(i -> observed.busy().contains(unsure.get(i).label()))
                .map(i -> 1 << i)
                .sum();
        return IntStream.range(0, 1 << unsure.size())
                .map(subset -> subset ^ likelyOut)
                .mapToObj(leftOut -> byCompletion.stream()
                        .filter(call -> !unsure.contains(call) || (leftOut >> unsure.indexOf(call) & 1) == 0)
                        .toList())
                .flatMap(kept -> Orders.of(List.of(kept), most).stream())
                .filter(order -> IntStream.range(0, order.size())
                        .noneMatch(i -> order.stream()
                                .skip(i + 1L)
                                .anyMatch(later -> !unsure.contains(later)
                                        && exchange.apply(later).endedAt()
                                                < exchange.apply(order.get(i)).sentAt())))
                .toList();
    }

    /** The scenario with its burst made one call at a time, and no fault. The user's check runs only if it has something to confirm. */
    static Scenario unrolled(Scenario scenario, List<Call> order, Observation observed) {
        long settle = scenario.observation().stream()
                .mapToLong(step -> step instanceof Step.Settle settling ? settling.millis() : 0)
                .max()
                .orElse(0);
        boolean wide = scenario.oracle() == Oracle.MARKER_SURVIVAL;
        // The looks in between tell a log and a backup from the data.
        boolean looks = !wide && scenario.observation().contains(new Step.Look());
        List<Step> steps = new ArrayList<>();
        for (Call call : order) {
            if (!steps.isEmpty()) {
                steps.add(wide ? new Step.Pause(settle) : new Step.Settle(settle));
            }
            if (looks && !(steps.isEmpty() && scenario.setUp().isEmpty())) {
                steps.add(new Step.Look());
            }
            steps.addAll(Step.inTurn(List.of(call.withId(null))));
        }
        return scenario.settingUp(scenario.setUp().stream()
                        .filter(step -> !(step instanceof Step.Invariant))
                        .toList())
                .overlapping(steps)
                .observing(scenario.observation().stream()
                        .filter(step -> !(step instanceof Step.Connect || step instanceof Step.Invariant)
                                && (!(step instanceof Step.Verify)
                                        || observed.problems().containsKey(Observation.VERIFY)))
                        .toList());
    }

    static List<Call> byCompletion(Scenario scenario, Ledger ledger) {
        return scenario.burst().stream()
                .sorted(Comparator.comparingLong(
                        call -> ledger.find(call.label()).orElseThrow().endedAt()))
                .toList();
    }
}
