package dev.mcprace.check;

import dev.mcprace.base.Text;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Cue;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what it means that a client left something overdue, given what we were doing at the time. */
final class ClientLivenessCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Stream<Suspicion> piles = evidence.history()
                .all(Event.Checked.class)
                .filter(checked -> !checked.passed())
                .map(checked -> Suspicion.of(
                        checked.what().equals(Event.Checked.THREADS) ? Rule.THREAD_PILE_UP : Rule.MEMORY_PILE_UP,
                        Proof.TIMING,
                        "We flooded the client with requests and read no answers, and " + checked.output() + "."));
        List<Suspicion> resent = resent(evidence);
        return !resent.isEmpty()
                ? resent.stream()
                : Stream.concat(
                        piles,
                        evidence.history()
                                .all(Event.Overdue.class)
                                .limit(1)
                                .flatMap(overdue -> evidence.exchanges(overdue.calls()).stream()
                                        .flatMap(exchange -> explain(exchange, overdue, evidence).stream())));
    }

    /** 2026-07-28 tells a client to send a lost call again. */
    private static List<Suspicion> resent(Evidence evidence) {
        boolean exited = evidence.history().did(Action.EXIT);
        return Served.in(evidence).stream()
                .filter(call -> (exited || evidence.history().did(Action.END_STREAM))
                        && !evidence.scenario().revision().stateless()
                        && call.requests().size() > 1)
                .map(call -> Suspicion.of(
                        Rule.RESENT_CALL,
                        Proof.FRAMES,
                        (exited ? "The server exited" : "The call's stream ended")
                                + " in mid-call. The client sent the call again, though its caller had made it once.",
                        call.caller()))
                .toList();
    }

    private static Optional<Suspicion> explain(Exchange exchange, Event.Overdue overdue, Evidence evidence) {
        History history = evidence.history();
        String waited = Text.seconds(overdue.quietMillis());
        boolean stalled = history.all(Event.Acted.class)
                .filter(acted -> acted.at() < overdue.at()
                        && (acted.action() == Action.STALL || acted.action() == Action.RESUME))
                .reduce((earlier, later) -> later)
                .filter(acted -> acted.action() == Action.STALL)
                .isPresent();
        if (exchange.request().method().equals(ClientCalls.CLOSE)) {
            return suspect(Rule.CLOSE_HANGS, "Closing the client had not returned after " + waited + ".", exchange);
        }
        if (exchange.connection() == Call.WIRE) {
            return exchange.request().method().equals(ClientCalls.UNKNOWN_METHOD)
                    ? suspect(
                            Rule.UNKNOWN_METHOD,
                            "A request for an unknown method got no answer in " + waited + ".",
                            exchange)
                    // A callback may be waiting for a person.
                    : exchange.request().method().equals(ClientCalls.SAMPLING)
                            ? Optional.empty()
                            : suspect(
                                    Rule.LOST_REPLY,
                                    "Our ping with the id " + exchange.id() + " got no answer in " + waited + ".",
                                    exchange);
        }
        List<Served> calls = Served.in(evidence);
        Served call = calls.stream()
                .filter(served -> served.caller().equals(exchange))
                .findFirst()
                .orElse(null);
        if (call == null || call.askedForInput()) {
            return Optional.empty();
        }
        if (call.hasDeadline()) {
            return calls.stream()
                    .filter(other -> stalled
                            && other.hasDeadline()
                            && other.caller().endedAt() < Math.min(overdue.at(), other.repliedAt()))
                    .findFirst()
                    .flatMap(control -> suspect(
                            Rule.DEADLINE_MISSED,
                            "While we were not reading, a call with a deadline of "
                                    + exchange.request().params().path(Cue.TIMEOUT) + " ms had not returned after "
                                    + waited + ". While we read, the same deadline held.",
                            exchange,
                            control.caller()));
        }
        if (history.did(Action.EXIT) || history.did(Action.END_STREAM)) {
            return suspect(
                            Rule.UNNOTICED_END,
                            (history.did(Action.EXIT)
                                            ? "The server exited"
                                            : "The call's stream ended with no reply and no event id")
                                    + ", and the caller was still waiting " + waited + " later.",
                            exchange)
                    .map(found -> new Suspicion(
                            found.rule(),
                            found.proof(),
                            found.summary(),
                            found.calls(),
                            List.of(),
                            history.did(Action.EXIT) ? "exit" : "stream"));
        }
        if (stalled) {
            return suspect(
                    Rule.BLOCKED_DISPATCH,
                    "While we were not reading, a reply that we had sent did not reach its caller in " + waited + ".",
                    exchange);
        }
        if (history.did(Action.FLOOD_STDERR) && history.did(Action.BLOCKED)) {
            return suspect(
                    Rule.UNREAD_STDERR,
                    "Our write to stderr was still blocked after " + waited + ", and the reply behind it never left.",
                    exchange);
        }
        // After a stall a client may have given the connection up, or dropped what did not fit.
        if (history.did(Action.STALL)) {
            return Optional.empty();
        }
        return call.requests().isEmpty() || history.did(Action.BLOCKED)
                ? suspect(
                        Rule.HANG,
                        "A call neither " + (call.requests().isEmpty() ? "reached us" : "had its reply read")
                                + " nor failed in " + waited + ".",
                        exchange)
                : suspect(
                        Rule.LOST_REPLY,
                        "The client read our reply, and its caller had not got it after " + waited + ".",
                        exchange);
    }

    private static Optional<Suspicion> suspect(Rule rule, String summary, Exchange... involved) {
        return Optional.of(Suspicion.of(rule, Proof.TIMING, summary, involved));
    }
}
