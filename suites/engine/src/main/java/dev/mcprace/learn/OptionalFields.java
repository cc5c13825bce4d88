package dev.mcprace.learn;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.generate.Style;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Markers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A write is not one call. An update needs a field to have an effect, and a flag or a mode may take another path. So a
 * call that works is tried with each optional field alone.
 */
record OptionalFields(TriedCalls trials) {
    /** Each costs a look at the state and a race. With many tools, breadth needs that time. */
    private static final int MOST = 5;

    private static final int MOST_AMONG_MANY_TOOLS = 2;

    private static final int MOST_GUESSES = 6;

    /** Where it wants one of several optional fields and does not say which, each in turn. */
    Stream<CallTemplate> eachAlone(Lead lead) {
        return lead.draft().accepted()
                ? trials.mayWiden(lead.tool())
                        ? variants(lead.tool(), lead.draft(), List.of()).limit(MOST_GUESSES)
                        : Stream.empty()
                : absent(lead.tool(), lead.draft())
                        .limit(MOST_GUESSES)
                        .flatMap(field -> trials.withFields(lead.tool(), lead.draft(), List.of(field)).stream()
                                .flatMap(drawn ->
                                        Stream.concat(suggested(lead.tool(), drawn, field), Stream.of(drawn))));
    }

    /** A refusal that blames nothing may be for a field that was left out. One whose description has an example is quickly tried. */
    Stream<CallTemplate> withExamples(Tool tool, Refusal refusal) {
        return absent(tool, refusal.draft())
                .filter(field -> refusal.blamed().isEmpty())
                .flatMap(field -> trials.withFields(tool, refusal.draft(), List.of(field)).stream()
                        .flatMap(drawn -> suggested(tool, drawn, field)))
                .limit(2);
    }

    /** Where its description has an example, a made-up text seldom has the form that it wants. */
    private Stream<CallTemplate> suggested(Tool tool, CallTemplate drawn, String field) {
        String pointer = Json.child("/arguments", field);
        return Field.in(tool.inputSchema(), pointer).suggestions().stream()
                .filter(example -> (!drawn.solo().writes() || trials.mayWiden(tool))
                        && drawn.params().at(pointer).isTextual()
                        && !Field.at(pointer).isPath())
                .limit(2)
                .flatMap(example -> Drafts.with(drawn, tool, pointer, Json.tree(example)).stream());
    }

    /** An update may say the same of an unknown record and of a call with nothing to set, so neither mend alone is progress. */
    Stream<CallTemplate> withSomethingToSet(Tool tool, CallTemplate linked) {
        return absent(tool, linked)
                .filter(field -> linked.solo().writes() && !linked.bringsMarker() && trials.mayWiden(tool))
                .flatMap(field -> trials.withFields(tool, linked, List.of(field)).stream()
                        .filter(guess -> guess.bringsMarker() && !new Field(field, "").isPath()))
                .limit(2);
    }

    /** With every optional text, however deep, beside the values that it has. */
    Stream<CallTemplate> allTexts(Lead lead) {
        JsonNode own = lead.draft().params();
        return trials.draft(lead.tool(), Style.TEXTS).stream().flatMap(drawn -> {
            ObjectNode params = (ObjectNode)
                    Json.mapLeaves(drawn.params(), (at, leaf) -> own.at(at).isValueNode() ? own.at(at) : leaf);
            own.path("arguments").forEachEntry(params.withObjectProperty("arguments")::putIfAbsent);
            return Drafts.of(lead.draft(), lead.tool(), params, lead.draft().sources()).stream();
        });
    }

    /** An update may have its fields inside an item or an object. Each text in there is tried alone, and keys last. */
    Stream<CallTemplate> nestedTexts(Tool tool) {
        return trials.accepted(tool).stream()
                .filter(base -> trials.mayWiden(tool) && base.solo().writes() && base.linked() && !base.bringsMarker())
                .limit(1)
                .flatMap(base -> trials.draft(tool, Style.NESTED_TEXTS).stream()
                        .flatMap(drawn -> Links.arguments(drawn).entrySet().stream())
                        .filter(text -> text.getKey().lastIndexOf('/') > "/arguments".length()
                                && base.params().at(text.getKey()).isMissingNode()
                                && !Markers.in(text.getValue()).isEmpty()
                                && !Character.isDigit(
                                        text.getKey().charAt(text.getKey().length() - 1)))
                        .sorted(Comparator.comparing(
                                text -> Field.at(text.getKey()).isKey()))
                        .flatMap(text -> withNested(tool, base, text.getKey(), text.getValue()).stream()))
                .limit(MOST_AMONG_MANY_TOOLS);
    }

    private static Optional<CallTemplate> withNested(Tool tool, CallTemplate base, String pointer, JsonNode value) {
        JsonPointer at = JsonPointer.compile(pointer);
        ObjectNode params = base.params().deepCopy();
        params.withObject(at.head(), JsonNode.OverwriteMode.ALL, true)
                .set(at.last().getMatchingProperty(), value);
        return Drafts.of(base, tool, params, base.sources());
    }

    /** The mode that it has by default may only list. */
    Stream<CallTemplate> otherModes(Lead lead) {
        return absent(lead.tool(), lead.draft())
                .filter(field -> trials.mayWiden(lead.tool()))
                .flatMap(field -> Drafts.otherChoices(lead.draft(), lead.tool(), field))
                .limit(MOST_GUESSES);
    }

    /** Each flag in turn, given or not. One may stand for a dry run, or have to be set to go ahead. */
    Stream<CallTemplate> flagsTurned(Lead lead) {
        CallTemplate draft = lead.draft();
        return Stream.concat(
                        Links.arguments(draft).entrySet().stream()
                                .filter(argument -> argument.getValue().isBoolean())
                                .flatMap(flag -> Drafts.with(
                                        draft,
                                        lead.tool(),
                                        flag.getKey(),
                                        Json.tree(!flag.getValue().asBoolean()))
                                        .stream()),
                        variants(lead.tool(), draft, List.of())
                                .filter(variant -> variant.params()
                                        .path("arguments")
                                        .propertyStream()
                                        .anyMatch(field -> field.getValue().isBoolean()
                                                && !draft.params()
                                                        .path("arguments")
                                                        .has(field.getKey()))))
                .filter(guess -> trials.mayWiden(lead.tool()))
                .limit(MOST_GUESSES);
    }

    Stream<CallTemplate> variants(Tool tool) {
        List<CallTemplate> known = trials.accepted(tool);
        return known.stream()
                .filter(template -> trials.mayWiden(tool)
                        && template.solo().writes()
                        && template.ordinary()
                        && !template.is(CallTemplate.Trait.GIVEN))
                .min(Comparator.comparing(template -> new WastefulWrites(known).guessesAnId(template)))
                .filter(base -> base.millis() < TriedCalls.SLOW_MILLIS)
                .stream()
                .flatMap(base -> variants(tool, base, known)
                        // A call that brings nothing of its own is most in need of a text. Any other, of a flag.
                        .sorted(Comparator.comparing(variant -> bringsMore(variant, base) == base.bringsMarker()))
                        .limit(trials.many() ? MOST_AMONG_MANY_TOOLS : MOST));
    }

    static Stream<String> absent(Tool tool, CallTemplate call) {
        return tool.inputSchema()
                .path("properties")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(field -> !call.params().path("arguments").has(field));
    }

    private static boolean bringsMore(CallTemplate variant, CallTemplate base) {
        return Markers.in(variant.params()).size() > Markers.in(base.params()).size();
    }

    private Stream<CallTemplate> variants(Tool tool, CallTemplate base, List<CallTemplate> known) {
        return absent(tool, base)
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
