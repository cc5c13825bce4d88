package dev.mcprace.check;

import static java.util.Objects.requireNonNull;

import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Heard;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Ledger;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Our answer to a server's question reaches the call that asked, and our own request is not taken for one. */
final class AnswerCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Ledger ledger = evidence.ledger();
        Map<String, Set<String>> answersByCall = new LinkedHashMap<>();
        List<Suspicion> found = new ArrayList<>();
        for (Heard ask : evidence.ledger().heard().stream()
                .filter(heard -> heard.message().isRequest())
                .toList()) {
            Optional<Event.Sent> answer = evidence.history()
                    .all(Event.Sent.class)
                    .filter(sent -> sent.connection() == ask.connection()
                            && sent.at() > ask.event().at()
                            && sent.frame().messages().stream()
                                    .anyMatch(message -> message.isResponse()
                                            && message.id().equals(ask.message().id())))
                    .findFirst();
            asker(ask, ledger).ifPresent(asker -> {
                answer.ifPresent(sent -> answersByCall
                        .computeIfAbsent(asker.call(), call -> new HashSet<>())
                        .addAll(Markers.in(sent.frame().text())));
                ledger.find(Labels.sameId(ask.connection(), ask.message().id()))
                        .filter(ours -> asker.reply().isPresent()
                                && ours.sentAt() < asker.endedAt()
                                && asker.endedAt() < answer.map(Event.Sent::at).orElse(0L))
                        .ifPresent(ours -> found.add(Suspicion.of(
                                Rule.REQUEST_AS_ANSWER,
                                Proof.TIMING,
                                "We sent a request with the id of the server's pending one, and the call to "
                                        + asker.subject() + " went on as if that were the answer.",
                                asker,
                                ours)));
            });
        }
        ledger.exchanges().stream()
                .filter(round -> round.request().params().has("inputResponses")
                        || round.request().params().has("requestState"))
                .forEach(round -> {
                    Set<String> given = answersByCall.computeIfAbsent(round.call(), call -> new HashSet<>());
                    given.addAll(Markers.in(round.request().params().path("inputResponses")));
                });
        answersByCall
                .keySet()
                .forEach(call -> crossed(ledger.find(call).orElseThrow(), answersByCall, evidence)
                        .ifPresent(found::add));
        return found.stream().limit(4);
    }

    /** The one call whose marker the question repeats. The stream that it came on says less: any may be used. */
    private static Optional<Exchange> asker(Heard ask, Ledger ledger) {
        Set<String> markers = Markers.in(ask.message().params());
        List<Exchange> running = ledger.exchanges().stream()
                .filter(exchange -> exchange.connection() == ask.connection()
                        && exchange.isToolCall()
                        && exchange.sentAt() < ask.event().at()
                        && ask.event().at() < exchange.endedAt())
                .toList();
        List<Exchange> named = running.stream()
                .filter(exchange -> !Collections.disjoint(exchange.markers(), markers))
                .toList();
        List<Exchange> candidates = !named.isEmpty() ? named : running.size() == 1 ? running : ask.hosts(ledger);
        return candidates.size() == 1 ? Optional.of(candidates.get(0)) : Optional.empty();
    }

    private static Optional<Suspicion> crossed(
            Exchange call, Map<String, Set<String>> answersByCall, Evidence evidence) {
        Set<String> own = requireNonNull(answersByCall.get(call.call()));
        Set<String> returned = Markers.in(call.result());
        boolean reflects = evidence.scenario().calls().stream()
                .anyMatch(planned ->
                        planned.label().equals(call.call()) && planned.solo().reflects());
        return answersByCall.entrySet().stream()
                .filter(other -> !other.getKey().equals(call.call()))
                .flatMap(other -> {
                    Exchange owner = evidence.ledger().find(other.getKey()).orElseThrow();
                    boolean wrongAnswer = !own.isEmpty()
                            && Collections.disjoint(returned, own)
                            && !Collections.disjoint(returned, other.getValue());
                    boolean wrongState = reflects
                            && call.accepted()
                            && call.request().params().has("requestState")
                            && Collections.disjoint(returned, call.markers())
                            && !Collections.disjoint(returned, owner.markers());
                    return wrongAnswer || wrongState
                            ? Stream.of(Suspicion.of(
                                    Rule.WRONG_ANSWER,
                                    Proof.FRAMES,
                                    "A call to " + call.subject() + " went on with the "
                                            + (wrongAnswer ? "answer that we gave to" : "state of")
                                            + " another call to " + owner.subject() + ".",
                                    call,
                                    owner))
                            : Stream.empty();
                })
                .findFirst();
    }
}
