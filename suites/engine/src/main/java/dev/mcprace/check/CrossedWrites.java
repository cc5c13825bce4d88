package dev.mcprace.check;

import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Follows a write's markers. A value that reached no other user when the tool was called alone must reach none now. */
final class CrossedWrites {
    private CrossedWrites() {}

    static Optional<Suspicion> of(Call planned, Exchange write, Evidence evidence) {
        Scenario scenario = evidence.scenario();
        Optional<Call> alone = Step.calls(scenario.setUp()).stream()
                .filter(call ->
                        call.connection() == planned.connection() && call.tool().equals(planned.tool()))
                .reduce((earlier, last) -> last);
        Optional<Exchange> solo = alone.flatMap(call -> evidence.ledger().find(call.label()))
                .filter(call -> call.reply()
                        .filter(reply -> !evidence.profiles().hints().isFailure(reply))
                        .isPresent());
        if (solo.isEmpty()) {
            return Optional.empty();
        }
        Set<String> earlier = new HashSet<>(solo.get().markers());
        earlier.retainAll(scenario.ownMarkers(alone.orElseThrow()));
        Set<String> now = new HashSet<>(write.markers());
        now.retainAll(scenario.ownMarkers(planned));
        return evidence.history()
                .all(Event.Received.class)
                .filter(received -> received.connection() != write.connection()
                        && Connections.isUsers(received.connection())
                        && holds(received, now))
                .filter(received -> !earlier.isEmpty()
                        && evidence.history()
                                .all(Event.Received.class)
                                .noneMatch(
                                        other -> other.connection() == received.connection() && holds(other, earlier)))
                .flatMap(received -> crossed(write, solo.get(), received, now, evidence).stream())
                .findFirst();
    }

    private static boolean holds(Event.Received received, Set<String> markers) {
        return !Collections.disjoint(Markers.in(received.frame().text()), markers);
    }

    private static Optional<Suspicion> crossed(
            Exchange write, Exchange solo, Event.Received received, Set<String> markers, Evidence evidence) {
        String writer = evidence.caller(write.connection());
        String other = evidence.caller(received.connection());
        List<String> details = List.of(
                "Called alone, " + write.subject() + " shows " + other + " nothing of what " + writer + " writes.");
        Exchange told = evidence.ledger().deliveries().stream()
                .filter(delivery -> delivery.event().equals(received)
                        && !Collections.disjoint(Markers.in(delivery.response().json()), markers))
                .flatMap(delivery -> Stream.ofNullable(delivery.exchange()))
                .findFirst()
                .orElse(null);
        if (told == null) {
            return Optional.of(Suspicion.of(
                            Rule.CROSSED_MESSAGE,
                            Proof.SOLO_CALLS,
                            "A message about the " + write.subject() + " of " + writer + " went to " + other + ".",
                            write)
                    .explained(details));
        }
        // Only a call that this user has also made after the solo write shows what they may see of one.
        boolean comparable = evidence.ledger().exchanges().stream()
                .anyMatch(call -> call.connection() == told.connection()
                        && call.subject().equals(told.subject())
                        && call.sentAt() > solo.endedAt()
                        && call.endedAt() < write.sentAt());
        if (evidence.scenario().burst().stream().noneMatch(call -> call.label().equals(told.call()))) {
            return Optional.of(Suspicion.of(
                                    Rule.CROSSED_WRITE,
                                    Proof.SOLO_CALLS,
                                    "What " + writer + " wrote with " + write.subject() + " is in the data of " + other
                                            + ".",
                                    Stream.concat(
                                                    Stream.of(write, told),
                                                    evidence.neighbours(write).limit(1))
                                            .toList())
                            .explained(details))
                    .filter(found -> comparable);
        }
        // "Locked by X" rightly names a neighbour.
        return Optional.of(Suspicion.of(
                                Rule.CROSSED_REPLY,
                                Proof.SOLO_CALLS,
                                other + " called " + told.subject() + ", and got data of " + writer + ".",
                                told,
                                write)
                        .explained(details))
                .filter(found -> told.gotOnlyOthersMarkers() && told.accepted());
    }
}
