package dev.mcprace.check;

import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sets what went into a gateway against what came out of it at our backend. That backend is correct, so any fault is the gateway's. */
final class GatewayCheck implements Check.OfFrames {
    /** A cancellation that left us later than this before the backend's reply may have met that reply on its way. */
    private static final long CROSSING_NANOS = 50_000_000;

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        if (!applies(evidence)
                || evidence.ledger().anyBreach()
                || evidence.history().did(Action.RESEND)) {
            return Stream.empty();
        }
        Map<String, List<Exchange>> byMarker = new LinkedHashMap<>();
        evidence.ledger().exchanges().stream()
                .filter(Exchange::isToolCall)
                .forEach(call -> marker(call)
                        .ifPresent(marker -> byMarker.computeIfAbsent(marker, key -> new ArrayList<>())
                                .add(call)));
        return byMarker.values().stream()
                .filter(calls -> calls.size() == 1)
                .map(calls -> calls.get(0))
                .flatMap(call -> repeated(call, evidence).or(() -> lostCancellation(call, evidence)).stream())
                .limit(4);
    }

    private static boolean applies(Evidence evidence) {
        return evidence.history().all(Event.Behind.class).findAny().isPresent();
    }

    private static Optional<String> marker(Exchange call) {
        return Markers.in(call.request().params().path("arguments")).stream().findFirst();
    }

    private static List<Event.Behind> behind(Exchange call, Event.Passage passage, Evidence evidence) {
        String marker = marker(call).orElse(null);
        return evidence.history()
                .all(Event.Behind.class)
                .filter(event ->
                        event.passage() == passage && event.marker().equals(marker) && event.at() > call.sentAt())
                .toList();
    }

    private static Optional<Suspicion> repeated(Exchange call, Evidence evidence) {
        int arrivals = behind(call, Event.Passage.RECEIVED, evidence).size();
        boolean writes = evidence.scenario()
                .call(call.call())
                .filter(planned -> planned.solo().writes())
                .isPresent();
        return Optional.of(Suspicion.of(
                        Rule.REPEATED_CALL,
                        Proof.FRAMES,
                        "We sent one call to " + call.subject() + ", and the gateway passed it on " + arrivals
                                + " times.",
                        call))
                .filter(found -> arrivals > 1)
                .map(found ->
                        writes ? found : found.lowered(Basis.SHOULD, "That tool only reads, so no harm was done."));
    }

    private static Optional<Suspicion> lostCancellation(Exchange call, Evidence evidence) {
        boolean cancelled = evidence.scenario().steps().stream()
                .anyMatch(step ->
                        step instanceof Step.Cancel cancel && call.call().equals(cancel.call()));
        return behind(call, Event.Passage.ANSWERED, evidence).stream()
                .filter(answered -> cancelled
                        && answered.at() - CROSSING_NANOS > call.abandonedAt()
                        && behind(call, Event.Passage.RECEIVED, evidence).stream()
                                .anyMatch(arrived -> arrived.at() < call.abandonedAt())
                        && behind(call, Event.Passage.CANCELLED, evidence).isEmpty())
                .findFirst()
                .map(answered -> Suspicion.of(
                        Rule.LOST_CANCELLATION,
                        Proof.TIMING,
                        "We cancelled a call to " + call.subject()
                                + " while the backend was at work on it, and the gateway never passed that on.",
                        call));
    }

    /** With what the gateway did to bring it about. */
    static Suspicion blamed(Suspicion found, Evidence evidence) {
        if (!applies(evidence)) {
            return found;
        }
        if (found.rule() == Rule.STALE_READ && !StaleReadCheck.anyAnnounced(found, evidence)) {
            return found.lowered(Basis.SHOULD, "A gateway may keep a list until it has announced the change.");
        }
        return deed(found, evidence)
                .map(deed ->
                        found.explained(Stream.concat(found.details().stream(), Stream.of("The gateway " + deed + "."))
                                .toList()))
                .orElse(found);
    }

    private static Optional<String> deed(Suspicion found, Evidence evidence) {
        List<Exchange> calls = evidence.exchanges(found.calls());
        return switch (found.rule()) {
            case WRONG_CALLER, WRONG_STREAM, WRONG_ID, LEAK, DUPLICATE_REPLY, CHANGED_ANSWER ->
                Optional.of(
                        broadcast(found, calls, evidence)
                                ? "sent one client's message to every client"
                                : found.rule() == Rule.DUPLICATE_REPLY
                                        ? "repeated a reply that its backend gave once"
                                        : "crossed two messages: its backend gave each call its own");
            case PROGRESS_ORDER -> Optional.of("reordered or repeated messages that its backend sent in order");
            case LOST_REPLY, HANG ->
                calls.stream()
                        .filter(call -> marker(call).isPresent())
                        .findFirst()
                        .flatMap(call ->
                                behind(call, Event.Passage.RECEIVED, evidence).isEmpty()
                                        ? Optional.of("dropped the request: its backend never got it")
                                        : behind(call, Event.Passage.ANSWERED, evidence).stream()
                                                .findFirst()
                                                .map(answered -> "dropped the reply: its backend gave one"));
            default -> Optional.empty();
        };
    }

    /** Whether one and the same frame reached several clients. Two may rightly get equal replies only if those say nothing of their calls. */
    private static boolean broadcast(Suspicion found, List<Exchange> calls, Evidence evidence) {
        boolean astray = found.rule() == Rule.WRONG_STREAM || found.rule() == Rule.LEAK;
        return evidence
                .history()
                .all(Event.Received.class)
                .filter(received -> received.frame().messages().stream()
                        .anyMatch(message -> calls.stream()
                                .anyMatch(call -> !Collections.disjoint(call.markers(), Markers.in(message.json()))
                                        || (astray
                                                && (message.isNotification()
                                                        || call.id().equals(message.id()))))))
                .collect(Collectors.groupingBy(
                        received -> received.frame().text(),
                        Collectors.mapping(Event.Received::connection, Collectors.toSet())))
                .values()
                .stream()
                .anyMatch(clients -> clients.size() > 1);
    }
}
