package dev.mcprace.check;

import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.RequestId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a cancellation should bring about. A server may ignore any, so these are warnings, and need a witness. */
final class CancellationCheck implements Check.OfFrames {
    private static final long GRACE_MILLIS = 1000;

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        if (!evidence.scenario().steps().stream().filter(Step::disturbs).allMatch(Step.Cancel.class::isInstance)
                || evidence.ledger().anyBreach()) {
            return Stream.empty();
        }
        List<Exchange> calls =
                evidence.exchanges(Call.labels(evidence.scenario().burst()));
        return Stream.concat(ignoredForZero(calls, evidence).stream(), leftOpen(calls, evidence).stream());
    }

    /**
     * Id 0 was cancelled first and was answered, while the calls before and after it were stopped. Calls that wait for our
     * answers prove nothing, since any of them may end first.
     */
    private static Optional<Suspicion> ignoredForZero(List<Exchange> calls, Evidence evidence) {
        if (calls.size() != 3
                || !calls.stream().allMatch(Exchange::abandoned)
                || evidence.ledger().heard().stream()
                        .anyMatch(heard -> heard.message().isRequest() && !heard.is("ping"))) {
            return Optional.empty();
        }
        Exchange zero = calls.get(1);
        boolean alone = zero.id().equals(RequestId.of(0))
                && zero.accepted()
                && !calls.get(0).accepted()
                && !calls.get(2).accepted();
        return Optional.of(Suspicion.of(
                        Rule.CANCEL_IGNORED,
                        Proof.TIMING,
                        "We cancelled three calls to " + zero.subject()
                                + ", and only the one with id 0 ran to its end.",
                        zero,
                        calls.get(0),
                        calls.get(2)))
                .filter(suspicion -> alone);
    }

    /** A later call of the same kind has been answered, so the work is long over. */
    private static Optional<Suspicion> leftOpen(List<Exchange> calls, Evidence evidence) {
        long end = evidence.history()
                .all(Event.Sent.class)
                .mapToLong(Event.Sent::at)
                .max()
                .orElse(0);
        return calls.stream()
                .filter(call -> call.abandoned()
                        && call.reply().isEmpty()
                        && evidence.ledger().connection(call.connection()).transport() == Transport.HTTP)
                .filter(call -> !evidence.ledger().wasResumed(call.connection(), call.stream())
                        && evidence.history()
                                .all(Event.Ended.class)
                                .noneMatch(ended ->
                                        ended.connection() == call.connection() && ended.stream() == call.stream()))
                .flatMap(call -> calls.stream()
                        .filter(later -> later.accepted()
                                && later.subject().equals(call.subject())
                                && later.sentAt() >= call.sentAt()
                                && (end - later.endedAt()) / 1_000_000 >= GRACE_MILLIS)
                        .map(later -> Suspicion.of(
                                Rule.OPEN_AFTER_CANCEL,
                                Proof.TIMING,
                                "The POST of a cancelled call to " + call.subject()
                                        + " was still open a second after a later call had been answered.",
                                call,
                                later)))
                .findFirst();
    }
}
