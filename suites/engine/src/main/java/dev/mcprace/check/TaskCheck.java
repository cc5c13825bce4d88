package dev.mcprace.check;

import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Ledger;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Each task has an id of its own, can be found at once, and ends in its own outcome. */
final class TaskCheck implements Check.OfFrames {
    private static final int INVALID_PARAMS = -32602;

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        List<Exchange> starts = evidence.ledger().exchanges().stream()
                .filter(exchange -> exchange.taskId().isPresent())
                .toList();
        return starts.stream()
                .flatMap(start -> sameId(start, starts)
                        .or(() -> outcome(start, starts, evidence))
                        .or(() -> listed(start, starts, evidence.ledger()))
                        .stream())
                .limit(2);
    }

    /** A server may give each session ids of its own. */
    private static Optional<Suspicion> sameId(Exchange start, List<Exchange> starts) {
        return starts.stream()
                .filter(other -> !other.equals(start)
                        && other.connection() == start.connection()
                        && other.taskId().equals(start.taskId())
                        && !other.markers().equals(start.markers()))
                .findFirst()
                .map(other -> Suspicion.of(
                        Rule.TASK_MIX_UP, Proof.FRAMES, "Two calls were given the same task id.", start, other));
    }

    private static Optional<Suspicion> outcome(Exchange start, List<Exchange> starts, Evidence evidence) {
        Optional<Exchange> fetch = evidence.ledger().find(Labels.task(start.call()));
        Optional<Message> reply = fetch.flatMap(Exchange::reply);
        // tasks/result also passes on the errors of the call itself, which do not know the task's id.
        if (reply.filter(message -> message.error().path("code").asInt() == INVALID_PARAMS
                        && (fetch.orElseThrow().request().method().equals("tasks/get")
                                || message.error()
                                        .toString()
                                        .contains(start.taskId().orElseThrow())))
                .isPresent()) {
            return Optional.of(Suspicion.of(
                    Rule.TASK_MIX_UP,
                    Proof.FRAMES,
                    "A task could not be found right after its id had been returned.",
                    start));
        }
        Set<String> returned =
                reply.map(message -> Markers.in(message.result())).orElse(Set.of());
        boolean reflects = evidence.scenario().calls().stream()
                .anyMatch(
                        call -> call.label().equals(start.call()) && call.solo().reflects());
        return starts.stream()
                .filter(other -> reflects
                        && Collections.disjoint(returned, start.markers())
                        && !Collections.disjoint(returned, other.markers()))
                .findFirst()
                .map(other -> Suspicion.of(
                        Rule.TASK_MIX_UP,
                        Proof.FRAMES,
                        "A task of " + start.subject() + " ended in the outcome of another task.",
                        start,
                        other));
    }

    private static Optional<Suspicion> listed(Exchange start, List<Exchange> starts, Ledger ledger) {
        return ledger.exchanges().stream()
                .filter(list -> list.request().method().equals("tasks/list")
                        && starts.stream().noneMatch(own -> own.connection() == list.connection())
                        && list.result()
                                .findValuesAsText("taskId")
                                .contains(start.taskId().orElseThrow()))
                .findFirst()
                .map(list -> Suspicion.of(
                        Rule.TASK_VISIBLE,
                        Proof.FRAMES,
                        "One session's task is in another session's tasks/list.",
                        start,
                        list));
    }
}
