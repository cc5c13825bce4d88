package dev.mcprace.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.catalog.Tool;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A call that has been made alone, with what was learned from it. Scenarios are built from recipes and not from fresh
 * arguments, because a hang can be told from slow work only if the time for these very numbers is known.
 *
 * @param sources the arguments that have to come from an earlier call, by JSON pointer into {@code params}
 * @param offers the values in its reply that a later call may use, by selector
 */
public record CallTemplate(
        String method,
        ObjectNode params,
        Map<String, Source> sources,
        Call.Solo solo,
        Set<Trait> traits,
        int replyBytes,
        Map<String, JsonNode> offers) {
    /** An argument of an earlier call, by pointer, or a value of its reply, by selector. */
    public record Source(CallTemplate template, boolean inReply, String selector) {}

    public enum Trait {
        ACCEPTED,
        /** The server asks the client something before it answers. */
        ASKS,
        /** It reports progress or logs. */
        TALKS,
        /** Its reply is large. */
        BULK,
        /** It needs a client that declares roots. */
        ROOTS,
        /** It may write, but was not seen to change what any read or file shows. */
        QUIET,
        /** It runs as a task. */
        TASK
    }

    public CallTemplate with(Trait trait) {
        return new CallTemplate(
                method,
                params,
                sources,
                solo,
                Stream.concat(traits.stream(), Stream.of(trait)).collect(Collectors.toSet()),
                replyBytes,
                offers);
    }

    /** Whether any workload can use it as it is. */
    public boolean ordinary() {
        return !is(Trait.BULK) && !is(Trait.ROOTS) && !is(Trait.TASK);
    }

    /** A guess that has yet to be tried. */
    public static CallTemplate draft(String method, ObjectNode params, Map<String, Source> sources, boolean writes) {
        return new CallTemplate(
                method, params, sources, new Call.Solo(Integer.MAX_VALUE, false, writes), Set.of(), 0, Map.of());
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public boolean accepted() {
        return is(Trait.ACCEPTED);
    }

    public boolean callsTool() {
        return (method.equals("tools/call") || method.equals(Exchange.OPERATION))
                && Markers.in(params.path("name").asText()).isEmpty();
    }

    /** For a call that is not marked read-only but is only used to read. */
    public CallTemplate asReader() {
        return new CallTemplate(
                method,
                params,
                sources,
                new Call.Solo(solo.millis(), solo.reflects(), false),
                traits,
                replyBytes,
                offers);
    }

    public String key() {
        return Profiles.key(method, params);
    }

    public boolean calls(Tool tool) {
        return method.equals("tools/call")
                && params.path("name").asText().equals(tool.name())
                && (tool.action().isEmpty() || tool.action().equals(Actions.of(params)));
    }

    /** Whether it names nothing in particular, as a list does. */
    public boolean keyless() {
        return sources.isEmpty() && Markers.in(params).isEmpty();
    }

    /** Tells apart the calls of one tool by the words that they choose, such as a filter. */
    public static String variant(String method, JsonNode params) {
        return Profiles.key(method, params)
                + params.path("arguments")
                        .valueStream()
                        .map(JsonNode::textValue)
                        .filter(word -> word != null && word.matches("[A-Za-z_ -]+"))
                        .toList();
    }

    public long millis() {
        return solo.millis();
    }

    /** How many calls must come before it, one after the other. */
    public int depth() {
        return sources.values().stream()
                .mapToInt(source -> source.template.depth() + 1)
                .max()
                .orElse(0);
    }
}
