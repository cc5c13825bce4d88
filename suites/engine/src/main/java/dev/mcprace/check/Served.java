package dev.mcprace.check;

import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Cue;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One caller's call, with what passed over the wire for it. */
record Served(Exchange caller, List<Message> requests, List<Event.Sent> sent) {
    static List<Served> in(Evidence evidence) {
        Map<String, List<Message>> byMarker = new HashMap<>();
        evidence.ledger().heard().stream()
                .filter(heard -> heard.connection() == Call.WIRE && heard.is("tools/call"))
                .forEach(heard -> Markers.in(heard.message().params().at("/arguments/text"))
                        .forEach(marker -> byMarker.computeIfAbsent(marker, key -> new ArrayList<>())
                                .add(heard.message())));
        Map<String, List<Event.Sent>> byLabel = evidence.history()
                .all(Event.Sent.class)
                .filter(sent -> sent.connection() == Call.WIRE)
                .collect(Collectors.groupingBy(sent -> sent.calls().get(0)));
        return evidence.ledger().exchanges().stream()
                .filter(exchange -> exchange.connection() == Call.CALLERS && exchange.isToolCall())
                .map(caller -> new Served(
                        caller,
                        caller.markers().stream()
                                .flatMap(marker -> byMarker.getOrDefault(marker, List.of()).stream())
                                .toList(),
                        byLabel.getOrDefault(caller.call(), List.of())))
                .toList();
    }

    /** When we sent its result; {@code Long.MAX_VALUE} if we did not. */
    long repliedAt() {
        return sent.stream()
                .filter(event -> event.frame().json().path("result").has("content"))
                .mapToLong(Event.Sent::at)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    boolean askedForInput() {
        return sent.stream()
                .anyMatch(event -> event.frame().json().path("result").has("requestState"));
    }

    boolean hasDeadline() {
        return caller.request().params().has(Cue.TIMEOUT);
    }
}
