package dev.mcprace.check;

import dev.mcprace.base.Text;
import dev.mcprace.history.Action;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Cue;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Each caller gets the result that we sent for its call, and nothing else in its place. */
final class CallerCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        return Served.in(evidence).stream()
                .flatMap(call -> call
                        .caller()
                        .reply()
                        .flatMap(reply -> tookRequest(call, evidence)
                                .or(() -> reply.isError()
                                        ? failed(call, reply, evidence)
                                        : content(call, reply, evidence)))
                        .stream());
    }

    /** The frames prove it only if the caller ended before any reply, and the request was never answered. */
    private static Optional<Suspicion> tookRequest(Served call, Evidence evidence) {
        Exchange caller = call.caller();
        return call.requests().stream()
                .flatMap(request -> evidence.ledger().find(Labels.sameId(Call.WIRE, request.id())).stream())
                .filter(ping -> ping.reply().isEmpty()
                        && ping.sentAt() < caller.endedAt()
                        && (caller.endedAt() < call.repliedAt()
                                || (!caller.reply().orElseThrow().isError()
                                        && Markers.in(caller.result()).isEmpty())))
                .findFirst()
                .map(ping -> Suspicion.of(
                        Rule.REQUEST_AS_REPLY,
                        Proof.FRAMES,
                        "We sent a ping with the id of a pending call (" + ping.id()
                                + "). The ping got no answer, and the caller was handed "
                                + Text.clip(caller.describe(), 80) + " in place of our reply.",
                        caller,
                        ping));
    }

    private static Optional<Suspicion> failed(Served call, Message reply, Evidence evidence) {
        boolean excused = call.hasDeadline()
                || call.askedForInput()
                || evidence.profiles().hints().isBusy(reply)
                || Stream.of(Action.STALL, Action.EXIT, Action.END_STREAM, Action.FLOOD)
                        .anyMatch(evidence.history()::did)
                || evidence.scenario().calls().stream()
                        .anyMatch(other -> other.method().equals(ClientCalls.CLOSE));
        String when = call.requests().isEmpty()
                ? "It never reached us."
                : call.repliedAt() < call.caller().endedAt() ? "We had answered it." : "We had yet to answer it.";
        return excused
                ? Optional.empty()
                : Optional.of(Suspicion.of(
                        Rule.FAILED_CALL,
                        Proof.TIMING,
                        "A caller got " + Text.clip(call.caller().describe(), 200) + ". " + when,
                        call.caller()));
    }

    private static Optional<Suspicion> content(Served call, Message reply, Evidence evidence) {
        Exchange caller = call.caller();
        String text = reply.result().toString();
        Set<String> returned = Markers.in(text);
        if (!Collections.disjoint(returned, caller.markers())) {
            // The whole character shows that the driver itself can print it.
            boolean garbled = text.contains(Cue.WIDE_CHARACTER)
                    && text.indexOf(Cue.WIDE_CHARACTER) == text.lastIndexOf(Cue.WIDE_CHARACTER);
            return garbled
                    ? Optional.of(Suspicion.of(
                            Rule.ALTERED_REPLY,
                            Proof.FRAMES,
                            "A character whose bytes came in two writes reached the caller garbled.",
                            caller))
                    : Optional.empty();
        }
        if (returned.isEmpty()) {
            return call.askedForInput()
                            || call.hasDeadline()
                            || evidence.history().did(Action.EXIT)
                            || evidence.history().did(Action.END_STREAM)
                            || reply.result().path("isError").asBoolean()
                    ? Optional.empty()
                    : Optional.of(Suspicion.of(
                            Rule.ALTERED_REPLY, Proof.FRAMES, "A caller got a result that we never sent.", caller));
        }
        List<Exchange> owners = evidence.ledger().exchanges().stream()
                .filter(other -> !Collections.disjoint(other.markers(), returned))
                .limit(1)
                .toList();
        return Optional.of(Suspicion.of(
                Rule.WRONG_CALLER,
                Proof.FRAMES,
                owners.isEmpty()
                        ? "A caller got a reply that was not for its call."
                        : "A caller got the reply of another call.",
                Stream.concat(Stream.of(caller), owners.stream()).toList()));
    }
}
