package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Text;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.ShortJson;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Payload;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Draws a history: a row for each call, whose bar shows what it overlapped, with our other actions in between. */
final class Timeline {
    private static final int MOST_ROWS = 10;
    private static final int BAR = 12;

    private record Row(long at, String text) {}

    private Timeline() {}

    private static Stream<Exchange> calls(Counterexample counterexample) {
        // These repeat calls alone to have something to compare with, which the finding's text sums up.
        boolean selfContained = counterexample.suspicion().rule().family().equals("identity")
                || counterexample.suspicion().rule() == Rule.LOST_BETWEEN_WORKERS
                || counterexample.suspicion().proof() == Proof.SOLO_CALLS;
        return counterexample.evidence().ledger().exchanges().stream()
                .filter(exchange -> (!Labels.isOurs(exchange.call()) && !selfContained)
                        || counterexample.suspicion().calls().contains(exchange.call()))
                // Of a call that was tried again and again, the last try tells all.
                .filter(exchange -> Labels.origin(exchange.call()).equals(exchange.call())
                        || counterexample
                                .evidence()
                                .ledger()
                                .find(exchange.call())
                                .filter(exchange::equals)
                                .isPresent());
    }

    /** The suspects, and as many other calls as there is room for, in the order sent. */
    static List<Exchange> shown(Counterexample counterexample, int most) {
        return calls(counterexample)
                .sorted(Comparator.comparing(
                        exchange -> !counterexample.suspicion().calls().contains(exchange.call())))
                .limit(most)
                .sorted(Comparator.comparingLong(Exchange::sentAt))
                .toList();
    }

    static List<Long> moments(List<Exchange> calls) {
        return calls.stream()
                .flatMap(exchange -> Stream.of(exchange.sentAt(), exchange.endedAt()))
                .distinct()
                .sorted()
                .toList();
    }

    /** In so many lines, with fewer calls if it must. */
    static void draw(Counterexample counterexample, UnaryOperator<String> shown, int most, Lines lines) {
        int calls = MOST_ROWS;
        while (calls > 2 && rows(counterexample, shown, calls).size() > most) {
            calls--;
        }
        rows(counterexample, shown, calls).stream().limit(most).forEach(lines::exact);
    }

    private static List<String> rows(Counterexample counterexample, UnaryOperator<String> plain, int most) {
        Evidence evidence = counterexample.evidence();
        List<Exchange> shown = shown(counterexample, most);
        List<Long> moments = moments(shown);
        boolean users = evidence.scenario().oracle() == Oracle.IDENTITIES;
        boolean severalClients =
                users || shown.stream().map(Exchange::connection).distinct().count() > 1;
        boolean chosenIds = !users && evidence.scenario().calls().stream().anyMatch(call -> call.id() != null);
        String margin = " ".repeat(BAR + 6);
        List<Row> rows = new ArrayList<>();
        for (Exchange exchange : shown) {
            String who = evidence.scenario().testsClient()
                    ? (exchange.connection() == Call.WIRE ? "we ask, id " + exchange.id() + ", " : "")
                    : (severalClients ? evidence.caller(exchange.connection()) + ", " : "")
                            + (chosenIds ? "id " + exchange.id() + ", " : "");
            String head = Lines.inert(plain.apply("  " + name(evidence, exchange.call()) + " " + bar(exchange, moments)
                    + " " + who + request(exchange)));
            String reply = "-> " + Lines.inert(plain.apply(reply(exchange)));
            (head.length() + reply.length() < Lines.WIDTH
                            ? Stream.of(head + " " + reply)
                            : Stream.of(head, margin + reply))
                    .forEach(line -> rows.add(new Row(exchange.sentAt(), Text.clip(line, Lines.WIDTH))));
        }
        evidence.history().events().stream()
                .flatMap(event -> action(event, evidence)
                        .map(what -> new Row(event.at(), Text.clip(margin + "(" + what + ")", Lines.WIDTH)))
                        .stream())
                .limit(most + 2L)
                .forEach(rows::add);
        List<String> more = calls(counterexample)
                .filter(call -> !shown.contains(call))
                .map(Exchange::subject)
                .toList();
        String unshown =
                "  and " + Text.count(more.size(), "more call") + ": " + String.join(", ", new LinkedHashSet<>(more));
        return Stream.of(
                        rows.stream().sorted(Comparator.comparingLong(Row::at)).map(Row::text),
                        evidence.scenario().steps().stream()
                                .flatMap(step -> step instanceof Step.Send send ? manner(send) : Stream.empty())
                                .distinct()
                                .map(how -> "  (" + how + ")"),
                        Stream.of(Text.clip(Lines.inert(plain.apply(unshown)), Lines.WIDTH))
                                .filter(line -> !more.isEmpty()))
                .flatMap(some -> some)
                .toList();
    }

    static String reply(Exchange exchange) {
        return exchange.reply()
                .map(reply -> (Payload.flaggedAsError(reply) ? "error " : "")
                        + ShortJson.of(reply.isError() ? reply.error().path("message") : reply.payload()))
                .orElseGet(exchange::describe);
    }

    private static Stream<String> manner(Step.Send send) {
        return Stream.of(
                        send.packing() == Step.Packing.ARRAY ? "sent as one batch array" : "",
                        send.lead() == Step.Lead.NONE
                                ? ""
                                : "in the same write as " + send.lead().name().toLowerCase(Locale.ROOT)
                                        + ", on a new process",
                        send.cutAt() > 0
                                ? "the last request pauses for " + send.staggerMicros() / 1000 + " ms part way through"
                                : "")
                .filter(how -> !how.isEmpty());
    }

    private static String name(Evidence evidence, String call) {
        return String.format("%-2s", evidence.scenario().nameOf(call));
    }

    private static String bar(Exchange exchange, List<Long> moments) {
        double step = (BAR - 1.0) / Math.max(1, moments.size() - 1);
        int from = Math.min(BAR - 2, (int) Math.round(moments.indexOf(exchange.sentAt()) * step));
        int to = Math.max(from + 1, (int) Math.round(moments.indexOf(exchange.endedAt()) * step));
        return " ".repeat(from) + "|" + "-".repeat(to - from - 1) + (exchange.endedAt() == Long.MAX_VALUE ? "?" : "|")
                + " ".repeat(BAR - 1 - to);
    }

    static String request(Exchange exchange) {
        if (!exchange.request().params().isObject()) {
            return exchange.subject();
        }
        ObjectNode params = exchange.request().params().deepCopy();
        params.remove("_meta");
        JsonNode arguments = exchange.isToolCall() ? params.path("arguments") : params;
        return (exchange.isToolCall() ? params.path("name").asText() : exchange.subject())
                + (arguments.isEmpty() ? "" : " " + ShortJson.of(arguments));
    }

    static Optional<String> action(Event event, Evidence evidence) {
        if (event instanceof Event.Acted acted
                && (acted.action() == Action.HOLD || acted.action() == Action.RELEASE)
                && !evidence.scenario().burst().isEmpty()) {
            String held = evidence.scenario()
                    .nameOf(evidence.scenario().burst().get(0).label());
            return Optional.of(
                    acted.action() == Action.HOLD
                            ? "we hold " + held + " inside the server"
                            : "we let " + held + " go on");
        }
        if (event instanceof Event.Acted acted) {
            return Optional.of((acted.action() == Action.BLOCKED ? "" : "we ")
                    + acted.action().description());
        }
        if (event instanceof Event.Refreshed refreshed) {
            return Optional.of("refresh token "
                    + (evidence.history()
                                    .all(Event.Refreshed.class)
                                    .map(Event.Refreshed::token)
                                    .distinct()
                                    .toList()
                                    .indexOf(refreshed.token())
                            + 1)
                    + " is sent, and gets HTTP " + refreshed.status());
        }
        if (event instanceof Event.Exited exited) {
            return Optional.of("the server exits with code " + exited.code());
        }
        if (event instanceof Event.Ended ended && ended.how() == Event.Ending.DROPPED && ended.stream() > 0) {
            return evidence.ledger().onStream(ended.connection(), ended.stream()).stream()
                    .findFirst()
                    .map(exchange -> "we hang up on " + evidence.scenario().nameOf(exchange.call()));
        }
        if (event instanceof Event.Sent sent && evidence.scenario().testsClient()) {
            return served(sent, evidence);
        }
        if (event instanceof Event.Sent sent) {
            return sent.frame().messages().stream()
                    .filter(message -> message.method().equals("notifications/cancelled"))
                    .findFirst()
                    .map(cancel -> {
                        JsonNode id = cancel.params().path("requestId");
                        return "client " + (sent.connection() + 1) + " cancels "
                                + evidence.ledger().exchanges().stream()
                                        .filter(exchange -> exchange.connection() == sent.connection()
                                                && exchange.id().equals(RequestId.of(id)))
                                        .findFirst()
                                        .map(exchange -> evidence.scenario().nameOf(exchange.call()))
                                        .orElse("id " + id);
                    });
        }
        return Optional.empty();
    }

    /** What we sent as the server, apart from requests, which have rows of their own. */
    private static Optional<String> served(Event.Sent sent, Evidence evidence) {
        Message message = new Message(sent.frame().json());
        String call = sent.calls().get(0);
        if (message.isRequest() || Labels.isOurs(call)) {
            return Optional.empty();
        }
        String what = message.result().has("requestState")
                ? "input_required"
                : message.isResponse() ? "the reply" : message.method();
        return Optional.of("we send " + what + " for " + evidence.scenario().nameOf(call));
    }
}
