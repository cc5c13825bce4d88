package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Interleaving;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** A row for each call, with those of the set-up folded away. Clicking a bar checks a radio button, which shows its frames. */
record HtmlTimeline(Counterexample counterexample, List<Exchange> calls, Secrets secrets) {
    private static final int MOST_CALLS = 80;
    private static final int LONGEST_FRAME = 6000;
    private static final int LONGEST_SUMMARY = 200;

    /** Empty if no call was made. */
    static Optional<JsonNode> of(Counterexample counterexample, Secrets secrets) {
        List<Exchange> calls = Timeline.shown(counterexample, MOST_CALLS);
        return calls.isEmpty()
                ? Optional.empty()
                : Optional.of(new HtmlTimeline(counterexample, calls, secrets).values());
    }

    private JsonNode values() {
        Evidence evidence = counterexample.evidence();
        List<String> setUp = Call.labels(Step.calls(evidence.scenario().setUp()));
        List<Exchange> folded = calls.stream()
                .filter(call -> setUp.contains(call.call())
                        && !counterexample.suspicion().calls().contains(call.call()))
                .toList();
        List<Exchange> rest =
                calls.stream().filter(call -> !folded.contains(call)).toList();
        List<Long> moments = Timeline.moments(rest);
        return Json.object(
                "setUp",
                folded.isEmpty()
                        ? List.of()
                        : List.of(Json.object(
                                "count",
                                Text.count(folded.size(), "call"),
                                "calls",
                                folded.stream()
                                        .map(call -> Text.clip(
                                                frame(name(call) + " " + Timeline.request(call) + " -> "
                                                        + Timeline.reply(call)),
                                                LONGEST_SUMMARY))
                                        .toList())),
                "bars",
                rest.stream().map(call -> bar(call, moments)).toList(),
                "inside",
                Interleaving.toShow(evidence).map(Interleaving::sentence).orElse(""),
                "actions",
                evidence.history().events().stream()
                        .flatMap(event -> Timeline.action(event, evidence).stream())
                        .limit(12)
                        .collect(Collectors.joining("; ")));
    }

    private String name(Exchange call) {
        return counterexample.scenario().nameOf(call.call());
    }

    private JsonNode bar(Exchange call, List<Long> moments) {
        int from = moments.indexOf(call.sentAt());
        double step = 100.0 / Math.max(1, moments.size() - 1);
        return Json.object(
                "index",
                calls.indexOf(call),
                "name",
                name(call) + " " + call.subject(),
                "caller",
                calls.stream().map(Exchange::connection).distinct().count() > 1 ? laneName(call.connection()) : "",
                "suspect",
                counterexample.suspicion().calls().contains(call.call()),
                "unanswered",
                call.reply().isEmpty(),
                "left",
                String.format(Locale.ROOT, "%.1f", step * from),
                "width",
                String.format(Locale.ROOT, "%.1f", step * Math.max(1, moments.indexOf(call.endedAt()) - from)),
                "millis",
                String.format(Locale.ROOT, "%.2f", (call.endedAt() - call.sentAt()) / 1e6),
                "request",
                frame(call.request().json().toString()),
                "reply",
                frame(call.reply().map(reply -> reply.json().toString()).orElse(call.describe())));
    }

    private String laneName(int connection) {
        if (counterexample.scenario().testsClient()) {
            return connection == Call.WIRE ? "server" : "callers";
        }
        return connection == Call.OPERATIONS
                ? "operations"
                : counterexample.evidence().caller(connection);
    }

    private String frame(String text) {
        return Text.clip(counterexample.evidence().portable(secrets.scrub(text)), LONGEST_FRAME);
    }
}
