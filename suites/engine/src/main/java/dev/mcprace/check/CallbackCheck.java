package dev.mcprace.check;

import dev.mcprace.history.Exchange;
import dev.mcprace.history.Heard;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.RequestId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a client does beside calls: progress, sampling and its view of the tools. */
final class CallbackCheck implements Check.OfFrames {
    private static final long SLOW_MILLIS = 150;

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        List<Served> calls = Served.in(evidence);
        List<Heard> reports = evidence.ledger().heard().stream()
                .filter(heard -> heard.connection() == Call.CALLERS)
                .toList();
        return Stream.concat(
                calls.stream().flatMap(call -> Stream.concat(progress(call, reports).stream(), heldUp(call, evidence))),
                staleTools(evidence, calls));
    }

    private static Optional<Suspicion> progress(Served call, List<Heard> reports) {
        Exchange caller = call.caller();
        List<Heard> own = reports.stream()
                .filter(report -> RequestId.of(report.message().params().path("progressToken"))
                        .equals(caller.id()))
                .toList();
        if (own.stream()
                .anyMatch(report -> !caller.markers()
                        .containsAll(Markers.in(report.message().params())))) {
            return Optional.of(Suspicion.of(
                    Rule.WRONG_CALLER, Proof.FRAMES, "A caller got the progress of another call.", caller));
        }
        long sent = call.sent().stream()
                .filter(event -> event.frame().json().path("method").asText().equals("notifications/progress"))
                .count();
        return !own.isEmpty() && own.size() < sent && caller.accepted()
                ? Optional.of(Suspicion.of(
                        Rule.LOST_PROGRESS,
                        Proof.TIMING,
                        "Progress that came alone reached the caller, and progress in the same write as the reply did not.",
                        caller))
                : Optional.empty();
    }

    private static Stream<Suspicion> heldUp(Served call, Evidence evidence) {
        long repliedAt = call.repliedAt();
        return evidence.ledger().exchanges().stream()
                .filter(asked -> asked.request().method().equals(ClientCalls.SAMPLING)
                        && asked.reply().isPresent()
                        && call.caller().reply().isPresent()
                        && asked.sentAt() < repliedAt
                        && asked.endedAt() - repliedAt > SLOW_MILLIS * 1_000_000
                        && call.caller().endedAt() - repliedAt > 0.9 * (asked.endedAt() - repliedAt))
                .map(asked -> Suspicion.of(
                        Rule.SLOW_CALLBACK,
                        Proof.TIMING,
                        "A reply took " + (call.caller().endedAt() - repliedAt) / 1_000_000
                                + " ms to reach its caller: until the sampling callback had returned.",
                        call.caller(),
                        asked));
    }

    private static Stream<Suspicion> staleTools(Evidence evidence, List<Served> calls) {
        Set<String> changing = evidence.scenario().steps().stream()
                .flatMap(step -> step instanceof Step.Serve serve ? serve.cues().stream() : Stream.empty())
                .filter(cue -> cue.kind() == Cue.Kind.CHANGE_TOOLS)
                .map(Cue::call)
                .collect(Collectors.toSet());
        return calls.stream()
                .map(Served::caller)
                .filter(change -> changing.contains(change.call()) && change.accepted())
                .flatMap(change -> calls.stream()
                        .map(Served::caller)
                        .filter(fence -> fence.sentAt() > change.endedAt())
                        .limit(1)
                        .flatMap(fence -> evidence.ledger().exchanges().stream()
                                .filter(view -> view.request().method().equals("tools/list")
                                        && view.sentAt() > fence.endedAt()
                                        && view.result().has("tools")
                                        && Collections.disjoint(Markers.in(view.result()), change.markers()))
                                .map(view -> Suspicion.of(
                                        Rule.STALE_TOOL_LIST,
                                        Proof.TIMING,
                                        "We added a tool. Two calls later, the client's view still lacked it.",
                                        change,
                                        fence,
                                        view))));
    }
}
