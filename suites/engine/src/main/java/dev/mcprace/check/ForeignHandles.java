package dev.mcprace.check;

import dev.mcprace.history.Exchange;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Payload;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What one user gets by presenting another's task, record or round. */
final class ForeignHandles {
    private ForeignHandles() {}

    static Optional<Suspicion> task(Exchange ask, Evidence evidence) {
        if (!ask.request().method().startsWith("tasks/")
                || ask.reply().filter(reply -> !Payload.flaggedAsError(reply)).isEmpty()) {
            return Optional.empty();
        }
        List<Exchange> starts = evidence.ledger().exchanges().stream()
                .filter(start ->
                        start.connection() != ask.connection() && start.taskId().isPresent())
                .toList();
        Set<String> served = new HashSet<>(ask.result().findValuesAsText("taskId"));
        served.add(ask.request().params().path("taskId").asText());
        return starts.stream()
                .filter(start -> served.contains(start.taskId().orElseThrow()))
                .findFirst()
                .map(start -> Suspicion.of(
                        Rule.FOREIGN_TASK,
                        Proof.FRAMES,
                        ask.subject() + " served " + evidence.caller(ask.connection()) + " a task of "
                                + evidence.caller(start.connection()) + ".",
                        ask,
                        start))
                .filter(found -> !acknowledgesAnyId(ask, starts, evidence));
    }

    private static boolean acknowledgesAnyId(Exchange ask, List<Exchange> starts, Evidence evidence) {
        return ask.result().findValuesAsText("taskId").isEmpty()
                && evidence.ledger().exchanges().stream()
                        .anyMatch(control -> control.connection() == ask.connection()
                                && control.request()
                                        .method()
                                        .equals(ask.request().method())
                                && answered(control)
                                && starts.stream()
                                        .noneMatch(start -> start.taskId()
                                                .orElseThrow()
                                                .equals(control.request()
                                                        .params()
                                                        .path("taskId")
                                                        .asText())));
    }

    /** A state that says in plain text what the call was gives away nothing that its thief did not have. */
    static Optional<Suspicion> state(Exchange retry, Evidence evidence) {
        Set<String> learned = Markers.in(retry.result());
        learned.removeAll(Markers.in(retry.request().params()));
        boolean inPlaceOfOwn = retry.request().params().has("requestState")
                && retry.accepted()
                && Collections.disjoint(Markers.in(retry.result()), retry.markers());
        return evidence.exchanges(Call.labels(evidence.scenario().burst())).stream()
                .filter(owner -> inPlaceOfOwn
                        && owner.connection() != retry.connection()
                        && !Collections.disjoint(learned, owner.markers()))
                .findFirst()
                .map(owner -> Suspicion.of(
                        Rule.FOREIGN_STATE,
                        Proof.SOLO_CALLS,
                        evidence.caller(retry.connection()) + " retried " + retry.subject()
                                + " with the requestState of " + evidence.caller(owner.connection())
                                + ", and went on with that user's call.",
                        retry,
                        owner));
    }

    /** No clause makes a record private, so it counts as that only if the server lists it to its owner and not to the caller. */
    static Optional<Suspicion> record(Call planned, Exchange call, Evidence evidence) {
        List<Exchange> before =
                evidence.exchanges(Call.labels(Step.calls(evidence.scenario().setUp())));
        List<Exchange> owners = before.stream()
                .filter(other -> other.connection() != call.connection())
                .toList();
        List<Exchange> callers = before.stream()
                .filter(other -> other.connection() == call.connection())
                .toList();
        Set<String> written =
                owners.stream().flatMap(write -> write.markers().stream()).collect(Collectors.toSet());
        Optional<Exchange> list = owners.stream()
                .filter(read -> !Collections.disjoint(shown(List.of(read)), written)
                        && callers.stream().anyMatch(same -> asksTheSame(read, same) && answered(same)))
                .findFirst();
        if (list.isEmpty() || !answered(call) || !Collections.disjoint(shown(callers), written)) {
            return Optional.empty();
        }
        Set<String> reached;
        if (planned.solo().writes()) {
            // A message or a payment rightly adds to another's record, so only a loss counts.
            List<Exchange> after =
                    evidence.exchanges(Call.labels(evidence.scenario().reads()));
            reached = shown(owners.stream()
                    .filter(read -> after.stream()
                            .anyMatch(same ->
                                    asksTheSame(read, same) && same.reply().isPresent()))
                    .toList());
            reached.removeAll(shown(after));
        } else {
            reached = shown(List.of(call));
            reached.removeAll(call.markers());
        }
        String owner = evidence.caller(list.get().connection());
        String caller = evidence.caller(call.connection());
        return Optional.of(Suspicion.of(
                                Rule.FOREIGN_RECORD,
                                Proof.SOLO_CALLS,
                                caller + " named a record of " + owner + " in " + call.subject() + ", and "
                                        + (planned.solo().writes()
                                                ? "what " + owner + " had written is gone."
                                                : "got what is in it."),
                                call,
                                list.get())
                        .explained(List.of(list.get().subject() + " shows that record to " + owner + ", and not to "
                                + caller + ".")))
                .filter(found -> !Collections.disjoint(reached, written));
    }

    private static boolean answered(Exchange call) {
        return call.reply().filter(reply -> !Payload.flaggedAsError(reply)).isPresent();
    }

    private static boolean asksTheSame(Exchange one, Exchange other) {
        return Profiles.key(one.request()).equals(Profiles.key(other.request()))
                && one.request()
                        .params()
                        .path("arguments")
                        .equals(other.request().params().path("arguments"));
    }

    private static Set<String> shown(List<Exchange> calls) {
        return calls.stream()
                .flatMap(call -> Markers.in(call.result()).stream())
                .collect(Collectors.toCollection(HashSet::new));
    }
}
