package dev.mcprace.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Jq;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Message;
import dev.mcprace.world.Instance;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Evaluates the user's rules, and records what came of each. */
record Invariants(Instance instance, LiveHistory live, Waiter waiter, Sender sender) {
    private static final int LONGEST_OUTPUT = 2000;

    private record Verdict(boolean holds, String seen) {}

    void check(Step.Invariant invariant) {
        try {
            Verdict verdict = switch (invariant.language()) {
                case JQ -> jq(invariant);
                case ROWS ->
                    jq(
                            invariant.text(),
                            rows(requireNonNull(invariant.read()).path("name").asText()));
                case SQL -> sql(invariant.text());
                case COMMAND -> command(invariant.text());
            };
            live.record(at -> new Event.Checked(
                    at,
                    Event.Checked.INVARIANT + invariant.name(),
                    verdict.holds,
                    Text.clip(verdict.seen, LONGEST_OUTPUT)));
        } catch (SetupException e) {
            live.record(at -> new Event.Checked(
                    at,
                    Event.Checked.UNEVALUATED + invariant.name(),
                    true,
                    Text.clip(String.valueOf(e.getMessage()), 300)));
        }
    }

    private Verdict jq(Step.Invariant invariant) {
        String label = Event.Checked.INVARIANT + invariant.name();
        sender.send(Step.Send.of(Call.plain(label, 0, "tools/call", requireNonNull(invariant.read()))));
        waiter.await(exchange -> exchange.call().equals(label));
        Exchange read = live.ledger.find(label).orElseThrow();
        JsonNode input = read.reply()
                .filter(reply -> !sender.profiles.hints().isFailure(reply))
                .map(Invariants::result)
                .orElseThrow(() -> new SetupException(read.subject() + " gave " + read.describe()));
        return jq(invariant.text(), input);
    }

    /** A name that is misspelled must not pass for a resource with no rows. */
    private JsonNode rows(String resource) {
        Map<String, byte[]> files = instance.store().snapshot().files();
        return Stream.of(Snapshot.Group.values())
                .map(group -> files.get(group.file(resource)))
                .filter(Objects::nonNull)
                .findFirst()
                .map(rows -> Json.parse(new String(rows, UTF_8)))
                .orElseThrow(() -> new SetupException("the store has no '" + resource + "'. It has: "
                        + files.keySet().stream()
                                .filter(Snapshot::holdsRows)
                                .map(Snapshot::title)
                                .collect(Collectors.joining(", "))));
    }

    private static Verdict jq(String expression, JsonNode input) {
        try {
            List<JsonNode> results = Jq.apply(expression, input);
            if (!results.stream().allMatch(JsonNode::isBoolean)) {
                throw new SetupException("it gives " + Text.clip(results.toString(), 60) + ", and not true or false");
            }
            return new Verdict(results.stream().allMatch(JsonNode::asBoolean), Json.write(input));
        } catch (SetupException e) {
            throw new SetupException(e.getMessage() + ". Its input was " + input, e);
        }
    }

    /** A list may come as one block for each item, and then only its structured copy says that it is a list. */
    private static JsonNode result(Message reply) {
        JsonNode structured = reply.result().path("structuredContent");
        return structured
                .valueStream()
                .filter(list -> structured.size() == 1
                        && list.isArray()
                        && list.size() == reply.result().path("content").size()
                        && !structured.equals(reply.payload()))
                .findFirst()
                .orElse(reply.payload());
    }

    /** It gives one truth value, or else the rows that break the rule. */
    private Verdict sql(String query) {
        List<JsonNode> rows = instance.store().query(query);
        List<JsonNode> values = rows.stream().flatMap(JsonNode::valueStream).toList();
        boolean truth = values.size() == 1
                && (values.get(0).isBoolean() || values.get(0).isNull());
        return truth
                ? new Verdict(values.get(0).asBoolean(true), values.get(0).toString())
                : new Verdict(rows.isEmpty(), Json.write(Json.tree(rows)));
    }

    private Verdict command(String line) {
        // A container's files reach the folder only when they are looked at.
        instance.store().snapshot();
        Instance.Finished finished = instance.run(instance.fill(line));
        if (finished.neverRan()) {
            throw new SetupException("its command cannot be run: " + finished.output());
        }
        return new Verdict(finished.code() == 0, "exit " + finished.code() + ": " + finished.output());
    }
}
