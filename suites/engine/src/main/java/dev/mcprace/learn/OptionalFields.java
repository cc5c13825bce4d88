package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Markers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A write is not one call. An update needs a field to have an effect, and a flag or a mode may take another path. So a
 * call that works is tried with each optional field alone.
 */
record OptionalFields(Trials trials) {
    /** Each costs a look at the state and a race. With many tools, breadth needs that time. */
    private static final int MOST = 5;

    private static final int MOST_AMONG_MANY_TOOLS = 2;

    void tryEach(Tool tool) {
        List<CallTemplate> known = trials.accepted(tool);
        known.stream()
                .filter(template ->
                        template.solo().writes() && template.ordinary() && !template.is(CallTemplate.Trait.GIVEN))
                .min(Comparator.comparing(template -> new Accidents(known).guessesAnId(template)))
                .filter(base -> base.millis() < Trials.SLOW_MILLIS)
                .ifPresent(base -> variants(tool, base, known)
                        // A call that brings nothing of its own is most in need of a text. Any other, of a flag.
                        .sorted(Comparator.comparing(variant -> bringsMore(variant, base) == base.bringsMarker()))
                        .limit(trials.many() ? MOST_AMONG_MANY_TOOLS : MOST)
                        .forEach(trials::keepIfAccepted));
    }

    private static boolean bringsMore(CallTemplate variant, CallTemplate base) {
        return Markers.in(variant.params()).size() > Markers.in(base.params()).size();
    }

    private Stream<CallTemplate> variants(Tool tool, CallTemplate base, List<CallTemplate> known) {
        return tool.inputSchema()
                .path("properties")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(field -> !base.params().path("arguments").has(field))
                .flatMap(field -> trials.withFields(tool, base, List.of(field)).stream()
                        .flatMap(drawn -> values(tool, drawn, field))
                        .filter(variant -> known.stream().noneMatch(other -> alike(other, variant, field))));
    }

    /** A flag is turned against its default, and a mode takes each other value. A made-up number or key would name nothing. */
    private static Stream<CallTemplate> values(Tool tool, CallTemplate drawn, String field) {
        String pointer = Json.child("/arguments", field);
        JsonNode value = drawn.params().at(pointer);
        JsonNode usual = tool.inputSchema().path("properties").path(field).path("default");
        List<JsonNode> choices = value.isBoolean()
                ? List.of(Json.tree(!value.asBoolean()))
                : Arguments.choices(tool.inputSchema(), field);
        return choices.isEmpty()
                ? Stream.of(drawn)
                        .filter(text -> !Markers.in(value).isEmpty()
                                && !Field.at(pointer).isPath())
                : choices.stream()
                        .filter(choice -> !choice.equals(usual))
                        .flatMap(choice -> Drafts.with(drawn, tool, pointer, choice).stream());
    }

    /** Whether a known call on the same things has that value already. */
    private static boolean alike(CallTemplate known, CallTemplate variant, String field) {
        return known.sources().keySet().equals(variant.sources().keySet())
                && Markers.blanked(known.params().path("arguments").path(field).toString())
                        .equals(Markers.blanked(
                                variant.params().path("arguments").path(field).toString()));
    }
}
