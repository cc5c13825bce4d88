package dev.mcprace.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.run.LiveHistory;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** Plays the cues of a {@link Step.Serve}. */
final class Cues {
    private static final long ARRIVING_MILLIS = 1000;
    private static final long REPORTING_MILLIS = 500;

    private final MockServer server;
    private final LiveHistory live;
    private final Map<Integer, List<Frame>> unsent = new LinkedHashMap<>();
    private final Set<Integer> finished = new HashSet<>();
    private final Map<String, Integer> progress = new HashMap<>();

    Cues(MockServer server, LiveHistory live) {
        this.server = server;
        this.live = live;
    }

    void play(Step.Serve serve) {
        // A client may send one call at a time, so those that do not come are left for the next wait.
        live.until(
                () -> serve.cues().stream()
                        .allMatch(cue -> server.arrival(cue.call()).isPresent() || settled(cue.call())),
                live.clock().in(ARRIVING_MILLIS));
        boolean split = serve.framing() == Step.Framing.SPLIT;
        for (Cue cue : serve.cues()) {
            if (cue.kind() == Cue.Kind.WITHHOLD) {
                server.withhold(cue.call());
            }
            (cue.kind() == Cue.Kind.REPEAT ? server.arrival(cue.call()) : server.pending(cue.call()))
                    .ifPresent(arrival -> play(cue, arrival, split));
            if (serve.framing() != Step.Framing.JOINED) {
                flush(split);
            }
        }
        flush(split);
        finished.forEach(server.front::finish);
        finished.clear();
        if (!progress.isEmpty()) {
            live.until(this::progressReported, live.clock().in(REPORTING_MILLIS));
        }
    }

    private boolean settled(String call) {
        return live.ledger.find(call).filter(Exchange::owed).isEmpty();
    }

    private boolean progressReported() {
        return live.history()
                        .all(Event.Received.class)
                        .filter(received -> received.connection() == Call.CALLERS
                                && received.frame().json().has("method"))
                        .count()
                >= progress.values().stream().mapToInt(Integer::intValue).sum();
    }

    private void play(Cue cue, MockServer.Arrival arrival, boolean split) {
        RequestId id = arrival.request().id();
        String marker = MockServer.markerOf(arrival);
        switch (cue.kind()) {
            case REPLY ->
                conclude(
                        cue,
                        arrival,
                        server.text(id, split ? Cue.WIDE_CHARACTER + marker + Cue.WIDE_CHARACTER : marker));
            case INPUT_REQUIRED -> conclude(cue, arrival, server.success(id, inputRequired(marker)));
            case PROGRESS -> {
                JsonNode token = arrival.request().params().at("/_meta/progressToken");
                if (!token.isMissingNode()) {
                    queue(
                            cue.call(),
                            arrival,
                            Message.notification(
                                    "notifications/progress",
                                    Json.object(
                                            "progressToken",
                                            token,
                                            "progress",
                                            progress.merge(cue.call(), 1, Integer::sum),
                                            "message",
                                            marker)));
                }
            }
            case SAME_ID -> pingWithIdOf(cue.call(), arrival);
            case CHANGE_TOOLS -> server.changeTools(cue.call(), arrival);
            case END_STREAM -> {
                live.record(at -> new Event.Acted(at, Call.WIRE, Action.END_STREAM));
                server.take(cue.call()).ifPresent(taken -> finished.add(taken.stream()));
            }
            case REPEAT, STRAY -> {
                live.record(at -> new Event.Acted(at, Call.WIRE, Action.BREACH));
                queue(
                        "~breach",
                        arrival,
                        server.text(
                                cue.kind() == Cue.Kind.REPEAT ? id : RequestId.of(987_654_321),
                                Markers.salted(marker, 1)));
            }
            case EXPECT, WITHHOLD -> {}
        }
    }

    /** The reply is held until the ping has had some effect, so that a caller who ends sooner has taken the ping for it. */
    private void pingWithIdOf(String call, MockServer.Arrival arrival) {
        String label = Labels.sameId(Call.WIRE, arrival.request().id());
        server.ask(
                Call.plain(label, Call.WIRE, "ping", Json.object())
                        .withId(arrival.request().id()),
                OptionalInt.of(arrival.stream()));
        live.until(() -> settled(label) || settled(call), live.clock().in(ARRIVING_MILLIS));
    }

    private ObjectNode inputRequired(String marker) {
        ObjectNode result = Json.object("resultType", "input_required", "requestState", "state-" + marker);
        if (server.capabilities.has("sampling")) {
            result.set(
                    "inputRequests",
                    Json.object(
                            "ask",
                            Json.object(
                                    "method", "sampling/createMessage", "params", ClientCalls.sampling(marker, 0))));
        }
        return result;
    }

    private void conclude(Cue cue, MockServer.Arrival arrival, Message reply) {
        queue(cue.call(), arrival, reply);
        server.take(cue.call()).ifPresent(taken -> finished.add(taken.stream()));
    }

    private void queue(String label, MockServer.Arrival arrival, Message message) {
        unsent.computeIfAbsent(arrival.stream(), stream -> new ArrayList<>())
                .add(server.recorded(arrival.stream(), label, message));
    }

    private void flush(boolean split) {
        unsent.forEach((stream, frames) -> server.front.write(stream, frames, split));
        unsent.clear();
    }
}
