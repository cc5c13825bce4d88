package dev.mcprace.check;

import dev.mcprace.history.Action;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a client sends: its ids, its answers to us and the retries of its rounds. */
final class ClientFrameCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        List<Served> calls = Served.in(evidence);
        return Stream.of(
                        duplicateIds(calls, evidence),
                        calls.stream().flatMap(call -> crossedRounds(call, calls)),
                        evidence.ledger().exchanges().stream()
                                .filter(exchange -> exchange.connection() == Call.WIRE)
                                .flatMap(exchange -> answer(exchange).stream()))
                .flatMap(found -> found);
    }

    private static Stream<Suspicion> duplicateIds(List<Served> calls, Evidence evidence) {
        boolean stateless = evidence.scenario().revision().stateless();
        Map<RequestId, Served> owners = new HashMap<>();
        return calls.stream()
                .flatMap(call -> call.requests().stream()
                        .flatMap(request -> Stream.ofNullable(owners.put(request.id(), call))
                                // In 2026-07-28 an id is free again once it has been answered.
                                .filter(other -> !other.equals(call)
                                        && (!stateless
                                                || (other.sent().isEmpty()
                                                        && call.sent().isEmpty()
                                                        && !other.hasDeadline()
                                                        && !evidence.history().did(Action.END_STREAM))))
                                .map(other -> Suspicion.of(
                                        Rule.DUPLICATE_ID,
                                        Proof.FRAMES,
                                        "Two calls were both sent with the id " + request.id() + ".",
                                        other.caller(),
                                        call.caller()))))
                .limit(1);
    }

    private static Stream<Suspicion> crossedRounds(Served call, List<Served> all) {
        return call.requests().stream()
                .skip(1)
                .flatMap(retry -> Stream.of("requestState", "inputResponses")
                        .flatMap(field -> all.stream()
                                .filter(other -> !other.equals(call)
                                        && !Collections.disjoint(
                                                other.caller().markers(),
                                                Markers.in(retry.params().path(field))))
                                .map(other -> Suspicion.of(
                                        Rule.WRONG_ANSWER,
                                        Proof.FRAMES,
                                        "A call was retried with the " + field + " of another call.",
                                        call.caller(),
                                        other.caller()))))
                .limit(1);
    }

    private static Optional<Suspicion> answer(Exchange asked) {
        return asked.reply().flatMap(reply -> {
            if (!asked.id().wellTyped()) {
                return Optional.of(Suspicion.of(
                        Rule.INVALID_MESSAGE,
                        Proof.FRAMES,
                        "The client echoed the id " + asked.id() + ", which is neither a string nor an integer.",
                        asked));
            }
            if (!asked.request().method().equals(ClientCalls.UNKNOWN_METHOD)
                    || reply.error().path("code").asInt() == Message.METHOD_NOT_FOUND) {
                return Optional.empty();
            }
            return Optional.of(
                    reply.isError()
                            ? Suspicion.of(
                                    Rule.WRONG_ERROR_CODE,
                                    Proof.FRAMES,
                                    "An unknown method was refused with the code "
                                            + reply.error().path("code") + ".",
                                    asked)
                            : Suspicion.of(
                                    Rule.UNKNOWN_METHOD,
                                    Proof.FRAMES,
                                    "An unknown method was answered with a result.",
                                    asked));
        });
    }
}
