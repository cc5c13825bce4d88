package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.SingleCall;
import dev.mcprace.check.Move;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.model.Traces;
import dev.mcprace.world.TargetSpec;
import java.util.Locale;
import java.util.stream.Stream;

/** What {@code mcprace call} prints. */
public record CallReport(SingleCall made, Secrets secrets) {
    private static final int LONGEST_VALUE = 600;

    public JsonNode json() {
        Exchange call = made.call();
        return secrets.scrub(Json.mapText(
                Json.object(
                        "formatVersion",
                        Stored.FORMAT_VERSION,
                        "kind",
                        "call",
                        "setup",
                        made.setUp().stream()
                                .map(earlier -> Json.object("tool", earlier.subject(), "reply", reply(earlier)))
                                .toList(),
                        "tool",
                        call.subject(),
                        "arguments",
                        call.request().params().path("arguments"),
                        "accepted",
                        call.accepted(),
                        "reply",
                        reply(call),
                        "changes",
                        made.changes().stream()
                                .map(change -> Json.object(
                                        "what",
                                        change.what(),
                                        "before",
                                        orNull(change.before()),
                                        "after",
                                        orNull(change.after())))
                                .toList(),
                        "class",
                        Traces.classOf(made.trace()),
                        "steps",
                        steps().map(step -> Json.object(
                                        "kind",
                                        name(step.kind()),
                                        "what",
                                        step.path(),
                                        "file",
                                        step.file(),
                                        "line",
                                        step.line()))
                                .toList()),
                this::portable));
    }

    public String text() {
        Exchange call = made.call();
        Lines lines = new Lines(text -> secrets.scrub(portable(text)));
        made.setUp()
                .forEach(earlier -> lines.hanging(
                        0,
                        2,
                        "Set-up: " + earlier.subject() + " gave " + Text.clip(earlier.describe(), LONGEST_VALUE)));
        lines.hanging(0, 2, call.subject() + " gave " + call.describe()).blank();
        lines.exact(made.changes().isEmpty() ? "No file or list was seen to change." : "It changed:");
        made.changes()
                .forEach(change -> lines.hanging(
                        2, 2, change.what() + ": " + shown(change.before()) + " -> " + shown(change.after())));
        lines.blank()
                .exact(
                        switch (Traces.classOf(made.trace())) {
                            case ATOMIC -> "It never yielded.";
                            case ONE_TURN -> "It yielded only within one turn of the event loop.";
                            case YIELDS -> "It yielded, so another call can come between its steps.";
                            case THREADS -> "It ran on a thread, so another call can run beside it.";
                            case UNKNOWN -> "No hook saw all of its steps.";
                        });
        steps().forEach(step -> lines.hanging(
                2, 2, new Move((name(step.kind()) + " " + step.path()).strip(), step.file(), step.line()).toString()));
        return lines.toString();
    }

    private Stream<TraceEntry> steps() {
        return made.trace().stream()
                .filter(step -> step.isAccess()
                        || step.kind() == TraceEntry.Kind.WAIT
                        || step.kind() == TraceEntry.Kind.UNGATED);
    }

    private String portable(String text) {
        return text.replace(made.dir(), TargetSpec.DIR);
    }

    private static String name(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static JsonNode reply(Exchange call) {
        return call.reply()
                .<JsonNode>map(reply -> reply.isError() ? Json.object("error", reply.error()) : reply.result())
                .orElse(NullNode.getInstance());
    }

    private static JsonNode orNull(JsonNode value) {
        return value.isMissingNode() ? NullNode.getInstance() : value;
    }

    private static String shown(JsonNode value) {
        return value.isMissingNode() ? "nothing" : Text.clip(value.toString(), LONGEST_VALUE);
    }
}
