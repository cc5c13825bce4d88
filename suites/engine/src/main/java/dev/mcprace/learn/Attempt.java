package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.generate.Field;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Hints;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.wire.Markers;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One call that was made alone.
 *
 * @param template with what the call has shown
 * @param complains whether its reply is not marked as a failure and yet reads like one
 * @param said its reply, read as a refusal
 * @param changedFiles other than those that a refused call changes too
 */
record Attempt(CallTemplate template, Exchange exchange, boolean complains, Refusal said, boolean changedFiles) {
    private static final Pattern EXTENDED = Pattern.compile("(" + Markers.PATTERN + ")(\\.[a-z][a-z0-9]{1,5})\\b");

    /** Whether it is worth building on. */
    boolean promising() {
        return template.accepted() && !complains;
    }

    /** Whether a reply lacked the value that the call was to take from it, so that a made-up one was sent. */
    boolean lostALink() {
        return said.calls().stream()
                .filter(call -> call.label().equals(exchange.call()))
                .anyMatch(call -> call.references().keySet().stream()
                        .anyMatch(pointer -> !Markers.in(call.params().at(pointer))
                                        .isEmpty()
                                && call.params()
                                        .at(pointer)
                                        .equals(exchange.request().params().at(pointer))));
    }

    /** Whether a short text of the call is a piece of a marker that came before it, and so may be found only by chance. */
    boolean mayBeLucky() {
        List<String> earlier = said.calls().stream()
                .filter(call -> !call.label().equals(exchange.call()))
                .flatMap(call -> Markers.in(call.params()).stream())
                .toList();
        return Json.anyText(
                exchange.request().params().path("arguments"),
                text -> !text.isEmpty()
                        && text.length() < Markers.LENGTH
                        && earlier.stream().anyMatch(marker -> marker.contains(text)));
    }

    /** A tool may complete the name of the file that it makes, and not every other tool does the same. */
    Optional<CallTemplate> withAddedExtensions() {
        String reply = exchange.describe();
        JsonNode params = Json.mapLeaves(template.params(), (pointer, own) -> {
            Matcher longer = EXTENDED.matcher(reply);
            while (Field.at(pointer).isPath() && !template.sources().containsKey(pointer) && longer.find()) {
                if (exchange.request().params().at(pointer).asText().endsWith(longer.group(1))) {
                    return Json.tree(own.asText() + longer.group(2));
                }
            }
            return own;
        });
        return params.equals(template.params())
                ? Optional.empty()
                : Optional.of(CallTemplate.draft(
                        template.method(),
                        (ObjectNode) params,
                        template.sources(),
                        template.solo().writes()));
    }

    Optional<ReplyKind> kind(Hints hints, boolean detailed) {
        return exchange.reply().map(reply -> ReplyKind.of(exchange.request(), reply, hints, detailed));
    }
}
