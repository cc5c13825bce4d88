package dev.mcprace.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The scenarios that one process has been through, oldest first. A fault may need what they left: a quota that is nearly
 * spent, a warm pool, a leaked lock.
 */
public final class ProcessHistory {
    public static final ProcessHistory NONE = new ProcessHistory(List.of());

    /** In calls, with a kilobyte of arguments counting as one. More could not be replayed and shrunk in a run's time. */
    private static final long HEAVIEST = 4000;

    /** Those above are the handshakes of one scenario. */
    private static final int ORDINARY_CONNECTIONS = 10;

    private record Entry(Scenario scenario, long weight) {}

    private final List<Entry> entries;

    private ProcessHistory(List<Entry> entries) {
        this.entries = entries;
    }

    /** With one more, and without the oldest if it has grown too long. */
    public ProcessHistory then(Scenario scenario) {
        Deque<Entry> kept = new ArrayDeque<>(entries);
        kept.add(new Entry(
                scenario,
                scenario.calls().stream()
                        .mapToLong(call -> 1 + characters(call.params()) / 1000)
                        .sum()));
        for (long weight = kept.stream().mapToLong(Entry::weight).sum(); weight > HEAVIEST; ) {
            weight -= kept.remove().weight;
        }
        return new ProcessHistory(List.copyOf(kept));
    }

    private static long characters(JsonNode value) {
        long sum = value.isTextual() ? value.asText().length() : 0;
        for (JsonNode child : value) {
            sum += characters(child);
        }
        return sum;
    }

    public List<Scenario> scenarios() {
        return entries.stream().map(Entry::scenario).toList();
    }

    /** The scenario on a new process, after the calls of this history have been made one at a time. */
    public Scenario inTurnBefore(Scenario scenario) {
        return before(
                scenario,
                step -> step instanceof Step.Send send
                        ? Step.inTurn(send.calls())
                        : step instanceof Step.Settle ? List.of(step) : List.of());
    }

    /** The same, with their overlaps and their cancellations. */
    public Scenario asItWasBefore(Scenario scenario) {
        return before(scenario, List::of);
    }

    private Scenario before(Scenario scenario, Function<Step, List<Step>> change) {
        List<Step> setUp = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            String prefix = "h" + (i + 1) + ".";
            for (List<Step> part : entries.get(i).scenario.parts()) {
                Stream.concat(part.stream(), Stream.of(new Step.Await()))
                        .flatMap(step -> replayable(step, prefix).stream())
                        .flatMap(step -> change.apply(step).stream())
                        .forEach(setUp::add);
            }
        }
        setUp.addAll(scenario.setUp());
        return Slices.keeping(scenario.settingUp(setUp), call -> true).starting(start -> start.cold(true));
    }

    /** Under labels of its own. Empty for a step that judges, or that would end the connection or the process. */
    private static Optional<Step> replayable(Step step, String prefix) {
        if (step instanceof Step.Send send) {
            return Optional.of(Step.Send.together(send.calls().stream()
                    .filter(call -> !call.method().matches("initialize|subscriptions/listen"))
                    .map(call -> call.relabelled(prefix::concat).withId(null).on(ordinary(call.connection())))
                    .toList()));
        }
        if (step instanceof Step.Cancel cancel && cancel.call() != null) {
            return Optional.of(new Step.Cancel(ordinary(cancel.connection()), prefix + cancel.call(), null));
        }
        if (step instanceof Step.Drop drop) {
            return Optional.of(new Step.Drop(prefix + drop.call()));
        }
        return Optional.of(step)
                .filter(wait ->
                        wait instanceof Step.Await || wait instanceof Step.Settle || wait instanceof Step.Pause);
    }

    private static int ordinary(int connection) {
        return connection < ORDINARY_CONNECTIONS || Connections.isUsers(connection) ? connection : 0;
    }
}
