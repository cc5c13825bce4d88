package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.check.Evidence;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Frame;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Evidence with its large values cut down. A report shows only their starts, and must not take longer for their size. */
final class Abridged {
    /** More than any report shows of one frame. */
    private static final int LONGEST_VALUE = 8000;

    private static final long LARGEST_COMPARISON = 4 << 20;
    /** Down to here are a message's id, method and flags. */
    private static final int DEPTH_OF_ENVELOPE = 2;

    private static final int MOST_OF_ENVELOPE = 20;

    private int left = LONGEST_VALUE;

    private Abridged() {}

    static Counterexample of(Counterexample counterexample) {
        return new Counterexample(counterexample.suspicion(), of(counterexample.evidence()));
    }

    /** The very same object if nothing in it is large. */
    static Evidence of(Evidence evidence) {
        History history = new History(
                evidence.history().events().stream().map(Abridged::of).toList());
        Scenario scenario = evidence.scenario().mapCalls(call -> call.withParams((ObjectNode) value(call.params())));
        Comparison whole = evidence.comparison();
        Comparison comparison = whole == null ? null : of(whole);
        if (history.equals(evidence.history())
                && scenario.equals(evidence.scenario())
                && (whole == null || whole.equals(comparison))) {
            return evidence;
        }
        Evidence abridged = Evidence.of(scenario, history, evidence.profiles());
        return comparison == null ? abridged : abridged.compared(comparison, evidence.files());
    }

    private static Event of(Event event) {
        if (event instanceof Event.Sent sent && isLarge(sent.frame())) {
            return new Event.Sent(sent.at(), sent.connection(), sent.stream(), sent.calls(), of(sent.frame()));
        }
        return event instanceof Event.Received got && isLarge(got.frame())
                ? new Event.Received(got.at(), got.connection(), got.stream(), of(got.frame()), got.eventId())
                : event;
    }

    private static Frame of(Frame frame) {
        JsonNode json = frame.json();
        if (json.isArray()) {
            return Frame.of(Json.write(
                    Json.array(json.valueStream().map(Abridged::value).toArray())));
        }
        return Frame.of(json.isObject() ? Json.write(value(json)) : Text.clip(frame.text(), LONGEST_VALUE));
    }

    private static Comparison of(Comparison comparison) {
        long size = Stream.of(List.of(comparison.observed()), comparison.serial(), comparison.partial())
                .flatMap(List::stream)
                .flatMap(run -> run.items().values().stream())
                .mapToLong(Abridged::size)
                .sum();
        return size <= LARGEST_COMPARISON
                ? comparison
                : new Comparison(
                        of(comparison.observed()),
                        comparison.serial().stream().map(Abridged::of).toList(),
                        comparison.partial().stream().map(Abridged::of).toList(),
                        comparison.masks());
    }

    private static Observation of(Observation run) {
        Map<String, JsonNode> items = new LinkedHashMap<>();
        run.items().forEach((name, item) -> items.put(name, value(item)));
        return new Observation(
                run.order(),
                items,
                run.failed(),
                run.unknown(),
                run.busy(),
                run.formats(),
                run.problems(),
                run.logs(),
                run.backups());
    }

    private static boolean isLarge(Frame frame) {
        return frame.text().length() > LONGEST_VALUE;
    }

    private static long size(JsonNode value) {
        long size = 10L + (value.isTextual() ? value.asText().length() : 0);
        for (JsonNode part : value) {
            size += size(part);
        }
        return size;
    }

    private static JsonNode value(JsonNode value) {
        return size(value) <= LONGEST_VALUE ? value : new Abridged().cut(value, 0);
    }

    private JsonNode cut(JsonNode value, int depth) {
        left -= 10;
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.propertyStream()
                    .takeWhile(field -> left > 0 || (depth < DEPTH_OF_ENVELOPE && copy.size() < MOST_OF_ENVELOPE))
                    .forEach(field ->
                            copy.set(Text.clip(field.getKey(), LONGEST_VALUE), cut(field.getValue(), depth + 1)));
            return copy;
        }
        if (value.isArray()) {
            ArrayNode copy = Json.array();
            value.valueStream().takeWhile(item -> left > 0).forEach(item -> copy.add(cut(item, depth + 1)));
            return copy;
        }
        if (!value.isTextual()) {
            return value;
        }
        // Half, so that one long text leaves room for its neighbours.
        String text = Text.clip(value.asText(), Math.max(left / 2, 200));
        left -= text.length();
        return Json.tree(text);
    }
}
