package dev.mcprace.confirm;

import dev.mcprace.compare.Observation;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Orders;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The serial scenarios that could explain a run with overlap. */
final class SerialOrders {
    private SerialOrders() {}

    /** The orders that respect real time, likeliest first. A write that is not known to have succeeded may also be left out. */
    static List<List<Call>> candidates(Scenario scenario, Ledger ledger, Observation observed, int most) {
        Function<Call, Exchange> exchange = call -> ledger.find(call.label()).orElseThrow();
        List<Call> likeliest = asStored(scenario, observed).orElseGet(() -> byCompletion(scenario, ledger));
        List<Call> unsure = likeliest.stream()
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
                .mapToObj(leftOut -> likeliest.stream()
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
        // The first wait is for the reads. A second is for files that are saved late, which no call depends on.
        long settle = scenario.observation().stream()
                .filter(Step.Settle.class::isInstance)
                .mapToLong(step -> ((Step.Settle) step).millis())
                .findFirst()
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
        // The race had the samples of a call that is left out here.
        Stream<Step> samples = order.size() == scenario.burst().size()
                ? Stream.empty()
                : scenario.samples().stream().map(Step.Sample::new);
        return scenario.settingUp(Stream.concat(samples, scenario.setUp().stream())
                        .filter(step -> !(step instanceof Step.Invariant))
                        .toList())
                .overlapping(steps)
                .observing(scenario.observation().stream()
                        .filter(step -> !(step instanceof Step.Connect || step instanceof Step.Invariant)
                                && (!(step instanceof Step.Verify)
                                        || observed.problems().containsKey(Observation.VERIFY)))
                        .toList());
    }

    /** A file that holds a marker of each call mostly has them in the order of their effects, which their replies need not keep. */
    private static Optional<List<Call>> asStored(Scenario scenario, Observation observed) {
        Map<String, Call> owners = new HashMap<>();
        scenario.burst().forEach(call -> scenario.ownMarkers(call).forEach(marker -> owners.put(marker, call)));
        return observed.items().entrySet().stream()
                .filter(item -> Observation.isFile(item.getKey()))
                .map(file -> Markers.in(file.getValue()).stream()
                        .flatMap(marker -> Stream.ofNullable(owners.get(marker)))
                        .distinct()
                        .toList())
                .filter(order -> order.size() == scenario.burst().size())
                .findFirst();
    }

    static List<Call> byCompletion(Scenario scenario, Ledger ledger) {
        return scenario.burst().stream()
                .sorted(Comparator.comparingLong(
                        call -> ledger.find(call.label()).orElseThrow().endedAt()))
                .toList();
    }
}
