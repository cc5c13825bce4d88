package dev.mcprace.confirm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Delta debugging over a scenario's calls and then its other steps. jqwik cuts lists only at their ends, so it is not used here. */
public final class Shrinker {
    private static final Pattern PADDED = Pattern.compile("(zq\\w{6})w++");

    private final Predicate<Scenario> fails;
    private final BooleanSupplier timeIsUp;
    private final Set<Scenario> tried = new HashSet<>();
    private Scenario best;

    private Shrinker(Scenario failing, Predicate<Scenario> fails, BooleanSupplier timeIsUp) {
        this.best = failing;
        this.fails = fails;
        this.timeIsUp = timeIsUp;
    }

    /** The smallest values that still show it: no padding, no values from replies that a new one can stand for, and ones. */
    static Scenario shrinkValues(Scenario failing, Predicate<Scenario> fails, BooleanSupplier timeIsUp) {
        Shrinker shrinker = new Shrinker(failing, fails, timeIsUp);
        shrinker.mapArguments(value ->
                value.isTextual() ? Json.tree(PADDED.matcher(value.asText()).replaceAll("$1")) : value);
        if (shrinker.adopt(shrinker.best.mapCalls(call -> unlinked(call, shrinker.best)))) {
            shrinker.removeCalls();
        }
        shrinker.mapArguments(
                value -> value.isIntegralNumber() && value.asLong() > 1 && failing.writes() ? Json.tree(1) : value);
        return shrinker.best;
    }

    private void mapArguments(UnaryOperator<JsonNode> change) {
        adopt(best.mapCalls(call -> call.withParams((ObjectNode) Json.mapLeaves(
                call.params(),
                (pointer, value) ->
                        pointer.startsWith("/arguments/") && !call.references().containsKey(pointer)
                                ? change.apply(value)
                                : value))));
    }

    /** A text that a write takes from a reply may only happen to come from there. */
    private static Call unlinked(Call call, Scenario scenario) {
        Map<String, Call.Reference> kept = new LinkedHashMap<>(call.references());
        kept.keySet()
                .removeIf(pointer -> scenario.burst().contains(call)
                        && !Markers.in(call.params().at(pointer)).isEmpty());
        return new Call(call.label(), call.connection(), call.id(), call.method(), call.params(), kept, call.solo());
    }

    /** The same with lists in place of its tool calls. If that shows the fault too, it is in no tool. */
    static Scenario withoutTools(Scenario scenario) {
        return Slices.keeping(scenario, call -> scenario.burst().contains(call) || !call.callsTool())
                .mapCalls(call -> call.callsTool()
                        ? Call.plain(call.label(), call.connection(), "tools/list", Json.object())
                                .withId(call.id())
                        : call)
                .judgedBy(scenario.testsClient() ? scenario.oracle() : Oracle.REPLIES);
    }

    /** The suspects are the calls that the evidence points at, which are tried on their own first. */
    public static Scenario shrink(
            Scenario failing, Collection<String> suspects, Predicate<Scenario> fails, BooleanSupplier timeIsUp) {
        Shrinker shrinker = new Shrinker(failing, fails, timeIsUp);
        // Each try of a cold scenario costs a start, and the starting state is mostly enough.
        shrinker.adopt(failing.starting(start -> start.cold(start.cold() && !start.pristine())));
        shrinker.adopt(Slices.withCauses(shrinker.best, suspects));
        shrinker.narrowToPair(suspects);
        shrinker.dropOtherReads(suspects);
        shrinker.thinSetUp();
        shrinker.removeCalls();
        shrinker.serializeAllButTwo();
        shrinker.removeSteps();
        shrinker.simplify();
        return shrinker.best;
    }

    /** Two calls are enough for most races, and getting there in one step saves most of the runs. */
    private void narrowToPair(Collection<String> suspects) {
        List<String> widest = best.phases().stream().max(Comparator.comparingInt(List::size)).orElse(List.of()).stream()
                .map(Call::label)
                .sorted(Comparator.comparing(label -> !suspects.contains(label)))
                .toList();
        if (widest.size() > 2) {
            adopt(Slices.keeping(best, call -> widest.indexOf(call.label()) < 2));
        }
    }

    /** One read shows the harm, where the overlapping calls' own replies do not. */
    private void dropOtherReads(Collection<String> suspects) {
        List<Call> reads = best.reads();
        adopt(Slices.withoutOrphans(
                Slices.keeping(best, call -> !reads.contains(call) || suspects.contains(call.label()))));
    }

    /**
     * A set-up repeats the same chain for each record, so its calls are needed or needless tool by tool. Where the others
     * use their replies, the first one's may do for all.
     */
    private void thinSetUp() {
        Step.calls(best.setUp()).stream()
                .collect(Collectors.groupingBy(
                        Call::subject, LinkedHashMap::new, Collectors.mapping(Call::label, Collectors.toList())))
                .values()
                .stream()
                .filter(alike -> alike.size() > 1)
                .forEach(alike -> {
                    List<String> rest = new ArrayList<>(Call.labels(best.calls()));
                    rest.removeAll(alike);
                    if (!keepOnly(rest) && best.call(alike.get(0)).isPresent()) {
                        adopt(Slices.withFirstForAll(best, alike));
                    }
                });
    }

    /** A wide batch may be needed only to use up a quota, which calls that come first do as well. */
    private void serializeAllButTwo() {
        List<Call> burst = best.burst();
        if (best.oracle() == Oracle.MARKER_SURVIVAL && best.overlap().size() == 1 && burst.size() > 2) {
            adopt(Slices.allButTwoFirst(best));
        }
    }

    private boolean keepOnly(Collection<String> labels) {
        return adopt(Slices.withReferences(best, labels));
    }

    private boolean adopt(Scenario candidate) {
        if (timeIsUp.getAsBoolean() || candidate.equals(best) || !tried.add(candidate) || !fails.test(candidate)) {
            return false;
        }
        best = candidate;
        return true;
    }

    private void removeCalls() {
        for (int chunk = (best.calls().size() + 1) / 2; chunk >= 1 && !timeIsUp.getAsBoolean(); ) {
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
        for (int i = best.overlap().size() - 1; i >= 0; i--) {
            List<Step> rest = new ArrayList<>(best.overlap());
            if (rest.remove(i).disturbs()) {
                adopt(best.overlapping(rest));
            }
        }
        adopt(best.observing(
                best.observation().stream().filter(step -> !step.disturbs()).toList()));
        adopt(best.observing(best.observation().stream()
                .filter(step -> !(step instanceof Step.Connect))
                .toList()));
    }

    private void simplify() {
        adopt(best.overlapping(best.overlap().stream()
                .map(step ->
                        step instanceof Step.Send send && (send.packing() == Step.Packing.ARRAY || send.cutAt() > 0)
                                ? new Step.Send(send.calls(), Step.Packing.SEPARATE, 0, 0, send.lead())
                                : step)
                .toList()));
        // Putting equal ids on one connection would turn legal traffic into a breach.
        if (best.calls().stream()
                        .allMatch(call -> call.id() == null && !call.method().equals("initialize"))
                && best.steps().stream().noneMatch(Step::disturbs)
                && !best.start().twoProcesses()
                && !best.testsClient()) {
            adopt(best.mapCalls(call -> call.on(0)));
        }
    }
}
