package dev.mcprace.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.RequestId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Nothing hangs, crashes or loses a reply. */
final class LivenessCheck implements Check.OfFrames {
    /** What a package manager or the runtime adds after the server's own last words. */
    private static final Pattern LAUNCHER = Pattern.compile(
            "npm (error|ERR!|warn|notice)|\\s*ELIFECYCLE|error Command failed|info Visit|Node\\.js v\\d|exit status \\d");

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        // A restart that fails is the state check's to explain.
        if (evidence.history()
                .all(Event.Checked.class)
                .anyMatch(checked -> checked.what().equals(Observation.RESTART))) {
            return Stream.empty();
        }
        return exit(evidence)
                .or(() -> onStderr(evidence))
                .or(() -> silence(evidence))
                .or(() -> cutShort(evidence))
                .or(() -> broken(evidence))
                .stream();
    }

    private static List<Exchange> unanswered(Evidence evidence, Predicate<Exchange> filter) {
        return evidence.ledger().exchanges().stream()
                .filter(exchange -> exchange.reply().isEmpty()
                        && !exchange.abandoned()
                        && !exchange.request().method().matches("tasks/result|subscriptions/listen")
                        && !evidence.ledger().hungUp(exchange.connection())
                        && filter.test(exchange))
                .toList();
    }

    private static Optional<Suspicion> exit(Evidence evidence) {
        if (evidence.ledger().connectionsHungUp()
                && evidence.ledger().connection(0).transport() == Transport.STDIO) {
            return Optional.empty();
        }

        List<Exchange> lost = unanswered(
                evidence, exchange -> !Labels.isOurs(exchange.call()) && exchange.state() != Exchange.State.REFUSED);
        String toll = lost.isEmpty() ? "." : ", leaving " + Text.count(lost.size(), "call") + " unanswered.";
        Optional<Event.Exited> exited =
                evidence.history().all(Event.Exited.class).findFirst();
        if (exited.isPresent()) {
            return Optional.of(Suspicion.of(
                            Rule.EXIT,
                            Proof.FRAMES,
                            "The server exited with code " + exited.get().describeCode() + toll,
                            lost)
                    .explained(lastWords(exited.get().stderr())));
        }
        List<Exchange> probes = evidence.ledger().exchanges().stream()
                .filter(exchange -> Labels.isProbe(exchange.call()))
                .toList();
        boolean refused = !probes.isEmpty()
                && probes.stream()
                        .allMatch(probe -> evidence.history()
                                .all(Event.Ended.class)
                                .anyMatch(ended -> ended.how() == Event.Ending.UNREACHABLE
                                        && ended.connection() == probe.connection()
                                        && ended.stream() == probe.stream()));
        return refused
                ? Optional.of(
                        Suspicion.of(Rule.EXIT, Proof.FRAMES, "The server stopped accepting connections" + toll, lost))
                : Optional.empty();
    }

    static List<String> lastWords(String stderr) {
        List<String> lines = stderr.lines()
                .filter(line -> !line.isBlank()
                        && !line.matches("\\s+at .*")
                        && !LAUNCHER.matcher(line).lookingAt())
                .toList();
        return lines.isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of("The end of its stderr:"),
                                lines.stream()
                                        .skip(Math.max(0, lines.size() - 6))
                                        .map(line -> "  " + Text.clip(line.strip(), 150)))
                        .toList();
    }

    /** A server that logs all of its replies has the answered ones there too. */
    private static Optional<Suspicion> onStderr(Evidence evidence) {
        List<Exchange> silent = unanswered(evidence, exchange -> exchange.state() == Exchange.State.PENDING);
        if (silent.isEmpty() || evidence.ledger().connection(0).transport() != Transport.STDIO) {
            return Optional.empty();
        }
        Set<RequestId> ids = evidence.history()
                .all(Event.Stderr.class)
                .map(Event.Stderr::text)
                .collect(joining())
                .lines()
                .map(Json::parse)
                .filter(line -> line.has("jsonrpc") && (line.has("result") || line.has("error")))
                .map(line -> RequestId.of(line.path("id")))
                .collect(Collectors.toSet());
        List<Exchange> astray =
                silent.stream().filter(call -> ids.contains(call.id())).toList();
        boolean logged = evidence.ledger().exchanges().stream()
                .anyMatch(call -> call.reply().isPresent() && ids.contains(call.id()));
        return astray.isEmpty() || logged
                ? Optional.empty()
                : Optional.of(Suspicion.of(
                        Rule.REPLY_ON_STDERR,
                        Proof.FRAMES,
                        describe(astray) + " got no reply on stdout: " + (astray.size() == 1 ? "it" : "the replies")
                                + " went to stderr.",
                        astray));
    }

    private static Optional<Suspicion> silence(Evidence evidence) {
        Map<String, Event.Overdue> overdue = new HashMap<>();
        evidence.history()
                .all(Event.Overdue.class)
                .forEach(event -> event.calls().forEach(call -> overdue.put(call, event)));
        List<Exchange> silent = unanswered(
                evidence,
                exchange -> exchange.state() == Exchange.State.PENDING && overdue.containsKey(exchange.call()));
        if (silent.isEmpty()) {
            return Optional.empty();
        }
        String waited =
                Text.seconds(requireNonNull(overdue.get(silent.get(0).call())).quietMillis());
        List<Exchange> calls = silent.stream()
                .filter(exchange -> !Labels.isProbe(exchange.call()))
                .toList();
        if (calls.isEmpty()) {
            return Optional.of(Suspicion.of(
                    Rule.HANG,
                    Proof.TIMING,
                    "The server stopped answering: a later request got no reply in " + waited + ".",
                    silent));
        }
        if (calls.size() == silent.size()
                && calls.stream().allMatch(call -> call.call().equals(Labels.sameId(call.connection(), call.id())))) {
            return Optional.of(Suspicion.of(
                    Rule.REQUEST_AS_ANSWER,
                    Proof.TIMING,
                    "We sent a request with the id of the server's pending one, and it was never answered.",
                    calls));
        }
        String what = describe(calls) + " got no reply in " + waited;
        Optional<Exchange> lookalike = evidence.neighbours(calls.get(0))
                .filter(other -> other.abandoned()
                        && !other.id().equals(calls.get(0).id())
                        && other.id().confusableWith(calls.get(0).id()))
                .findFirst();
        if (silent.size() == 1 && lookalike.isPresent()) {
            return Optional.of(new Suspicion(
                    Rule.LOST_REPLY,
                    Proof.TIMING,
                    what + ", after we had cancelled the id " + lookalike.get().id() + ".",
                    List.of(calls.get(0).call(), lookalike.get().call()),
                    List.of(
                            "Likely the code that handles cancellations, as a rule the SDK, takes a number and a string for one id."),
                    "a cancelled id of the other type"));
        }
        return Optional.of(
                calls.size() < silent.size()
                        ? Suspicion.of(
                                Rule.HANG, Proof.TIMING, what + ", and the server answered nothing after that.", silent)
                        : Suspicion.of(
                                        Rule.LOST_REPLY,
                                        Proof.TIMING,
                                        what + ", though the server answered a later request.",
                                        calls)
                                .explained(withoutStream(calls.get(0), evidence)));
    }

    /** A request of the server's that is tied to no call travels on the GET stream, which a new session may not have yet. */
    private static List<String> withoutStream(Exchange call, Evidence evidence) {
        List<Event.Status> statuses = evidence.history()
                .all(Event.Status.class)
                .filter(status -> status.connection() == call.connection())
                .toList();
        boolean tooEarly = call.isToolCall()
                && evidence.scenario().overlap().stream()
                        .anyMatch(step -> step instanceof Step.Send send && send.lead() != Step.Lead.NONE)
                && statuses.stream().anyMatch(status -> status.session() != null)
                && statuses.stream().noneMatch(status -> status.method().equals("GET") && status.at() < call.sentAt())
                && evidence.ledger().heard().stream()
                        .noneMatch(heard -> heard.message().isRequest());
        return tooEarly
                ? List.of(
                        "Likely a request for sampling, elicitation or roots that went to no stream: the client had not opened its GET stream yet. Send it on the stream of the call that needs it.")
                : List.of();
    }

    private static Optional<Suspicion> cutShort(Evidence evidence) {
        List<Exchange> cut = unanswered(evidence, exchange -> exchange.state() == Exchange.State.CUT_SHORT);
        return cut.isEmpty()
                ? Optional.empty()
                : Optional.of(Suspicion.of(
                        Rule.LOST_REPLY,
                        Proof.TIMING,
                        describe(cut) + " got no reply: the server ended the stream that it was due on.",
                        cut));
    }

    private static Optional<Suspicion> broken(Evidence evidence) {
        List<Exchange> broken = unanswered(evidence, exchange -> exchange.state() == Exchange.State.BROKEN);
        return broken.isEmpty()
                ? Optional.empty()
                : Optional.of(Suspicion.of(
                        Rule.DROPPED_CONNECTION,
                        Proof.TIMING,
                        describe(broken) + " got no reply: " + broken.get(0).describe() + ".",
                        broken));
    }

    static String describe(List<Exchange> calls) {
        return calls.size() == 1
                ? "A call to " + calls.get(0).subject() + " (id " + calls.get(0).id() + ")"
                : Text.count(calls.size(), "call");
    }
}
