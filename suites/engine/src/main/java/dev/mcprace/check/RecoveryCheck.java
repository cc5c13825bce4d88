package dev.mcprace.check;

import dev.mcprace.base.Text;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a server owes a client that is slow or has hung up, and those who come after it. Mostly warnings. */
final class RecoveryCheck implements Check.OfFrames {
    private static final long SLOW_CALL_MILLIS = 450;
    /** A frame this long holds up what follows it on the wire, whatever the tool did. */
    private static final int SLOW_FRAME_CHARS = 4 << 20;

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Stream<Suspicion> checked = evidence.history()
                .all(Event.Checked.class)
                .filter(event -> !event.passed())
                .flatMap(event -> switch (event.what()) {
                    case Event.Checked.NEW_SESSION ->
                        evidence.history().all(Event.Exited.class).findAny().isPresent()
                                        || evidence.profiles()
                                                .hints()
                                                .isBusy(event.output()
                                                        .lines()
                                                        .findFirst()
                                                        .orElse(""))
                                ? Stream.empty()
                                : Stream.of(Suspicion.of(
                                                Rule.NO_RECOVERY,
                                                Proof.INFERRED,
                                                "Afterwards no new client could connect.")
                                        .explained(
                                                event.output().lines().limit(6).toList()));
                    case Event.Checked.SERVED_WHILE_STALLED ->
                        Stream.of(Suspicion.of(
                                Rule.BLOCKED_BY_READER,
                                Proof.TIMING,
                                "Calls went unanswered for as long as " + event.output() + " was not read."));
                    default -> Stream.empty();
                });
        return Stream.concat(
                checked,
                Stream.of(untidyExit(evidence), abandoned(evidence), slowPing(evidence))
                        .flatMap(Optional::stream));
    }

    private static Optional<Suspicion> untidyExit(Evidence evidence) {
        History history = evidence.history();
        return history.all(Event.Exited.class)
                .filter(exited ->
                        exited.code() != 0 && (history.did(Action.CLOSE_INPUT) || history.did(Action.CLOSE_OUTPUT)))
                .findFirst()
                .map(exited -> Suspicion.of(
                                Rule.UNTIDY_EXIT,
                                Proof.FRAMES,
                                "When we hung up, the server exited with code " + exited.describeCode() + ".")
                        .explained(LivenessCheck.lastWords(exited.stderr())));
    }

    private static Optional<Suspicion> abandoned(Evidence evidence) {
        Ledger ledger = evidence.ledger();
        Set<String> overdue = evidence.history()
                .all(Event.Overdue.class)
                .flatMap(event -> event.calls().stream())
                .collect(Collectors.toSet());
        List<Exchange> left = ledger.exchanges().stream()
                .filter(exchange -> ledger.hungUp(exchange.connection())
                        && !exchange.abandoned()
                        && !Labels.isOurs(exchange.call()))
                .toList();
        List<Exchange> pending = left.stream()
                .filter(exchange -> exchange.owed() && overdue.contains(exchange.call()))
                .toList();
        if (evidence.history().did(Action.CLOSE_INPUT)) {
            List<Exchange> dropped = left.stream()
                    .filter(exchange -> exchange.state() == Exchange.State.CUT_SHORT || pending.contains(exchange))
                    .toList();
            return Optional.of(dropped)
                    .filter(calls -> !calls.isEmpty())
                    .map(calls -> Suspicion.of(
                            Rule.DROPPED_AT_END,
                            Proof.FRAMES,
                            LivenessCheck.describe(calls) + " got no reply after our input had ended.",
                            calls));
        }
        boolean ended = evidence.history()
                .all(Event.Status.class)
                .anyMatch(status -> status.method().equals("DELETE") && status.code() < 300);
        return Optional.of(pending)
                .filter(calls -> ended && !calls.isEmpty())
                .map(calls -> Suspicion.of(
                        Rule.PENDING_AT_END,
                        Proof.TIMING,
                        LivenessCheck.describe(calls) + " was left open after its session had ended"
                                + (calls.get(0).status() == 0 ? ": its POST never got a status line." : "."),
                        calls));
    }

    /** The ping waited for the call if it took long and was answered only as the call ended. */
    private static Optional<Suspicion> slowPing(Evidence evidence) {
        List<Call> calls = evidence.scenario().calls();
        if (evidence.scenario().steps().stream().anyMatch(Step::disturbs)
                || calls.stream().filter(call -> call.method().equals("ping")).count() != 1
                || evidence.history()
                        .all(Event.Received.class)
                        .anyMatch(received -> received.frame().text().length() > SLOW_FRAME_CHARS)) {
            return Optional.empty();
        }
        List<Exchange> slow = evidence.exchanges(calls.stream()
                .filter(call -> call.solo().millis() >= SLOW_CALL_MILLIS)
                .map(Call::label)
                .toList());
        return evidence.exchanges(Call.labels(calls)).stream()
                .filter(ping ->
                        ping.request().method().equals("ping") && ping.reply().isPresent())
                .flatMap(ping -> slow.stream()
                        .filter(call -> call.reply().isPresent()
                                && call.overlaps(ping)
                                && ping.millis() > Math.max(350, call.millis() / 2)
                                && ping.endedAt() > call.endedAt() - 50_000_000)
                        .map(call -> Suspicion.of(
                                Rule.SLOW_PING,
                                Proof.TIMING,
                                "A ping waited " + Text.seconds(ping.millis()) + " for a call to " + call.subject()
                                        + ".",
                                call,
                                ping)))
                .findFirst();
    }
}
