package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.generate.Style;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Guesses further calls of a tool: with other fields, with each of its choices, and slow enough to hold a window open. */
final class Variations {
    private static final long WINDOW_MILLIS = 60;
    private static final long LONG_MILLIS = 700;
    private static final int MOST_CHOICES = 5;

    private static final List<Style> USUAL = List.of(Style.TEXTS, Style.VARIED, Style.VARIED);
    private static final List<Style> FALLBACKS = List.of(
            Style.ALL_PATHS,
            Style.SUGGESTED,
            Style.SUGGESTED,
            Style.SUGGESTED,
            Style.FOLDER,
            Style.RELATIVE,
            Style.VARIED,
            Style.VARIED);

    private final TriedCalls trials;

    Variations(TriedCalls trials) {
        this.trials = trials;
    }

    Stream<CallTemplate> usualStyles(Tool tool) {
        return USUAL.stream()
                .limit(trials.many() ? 1 : USUAL.size())
                .takeWhile(style ->
                        trials.accepted(tool).stream().noneMatch(template -> template.millis() > TriedCalls.SLOW_MILLIS)
                                || trials.accepted(tool).size() > 1)
                .flatMap(style -> trials.draft(tool, style).stream());
    }

    Stream<CallTemplate> otherStyles(Tool tool) {
        return Stream.concat(USUAL.stream().limit(trials.many() ? 1 : USUAL.size()), FALLBACKS.stream())
                .flatMap(style -> trials.draft(tool, style).stream());
    }

    /** A required choice, such as a mode or a filter, often decides whether a write adds or a read sees anything. */
    Stream<CallTemplate> eachChoice(Tool tool) {
        return trials.accepted(tool).stream().limit(1).flatMap(base -> unreachedChoices(tool, base));
    }

    Stream<CallTemplate> unreachedChoices(Tool tool, CallTemplate base) {
        return tool.required().stream()
                .filter(field -> (!base.accepted() || base.millis() <= TriedCalls.SLOW_MILLIS)
                        && Arguments.choices(tool.inputSchema(), field).size() > 1)
                .limit(1)
                .flatMap(field -> Drafts.otherChoices(base, tool, field)
                        .limit(MOST_CHOICES - 1)
                        .filter(guess -> trials.accepted(tool).stream()
                                .noneMatch(known -> known.params()
                                        .path("arguments")
                                        .path(field)
                                        .equals(guess.params().path("arguments").path(field)))));
    }

    /** A move from a place to the same place is accepted, and changes nothing. */
    Stream<CallTemplate> toldApart(Tool tool) {
        return trials.accepted(tool).stream()
                .filter(template -> template.solo().writes() && template.millis() < TriedCalls.SLOW_MILLIS)
                .limit(1)
                .flatMap(template -> {
                    Set<JsonNode> seen = new HashSet<>();
                    return Json.leaves(new Planner(0, Revision.V2025_11_25)
                                    .call(template)
                                    .params())
                            .entrySet()
                            .stream()
                            .filter(argument -> argument.getKey().startsWith("/arguments/")
                                    && argument.getValue().isTextual()
                                    && Markers.in(argument.getValue()).isEmpty()
                                    && !seen.add(argument.getValue()))
                            .limit(1)
                            .flatMap(twin -> otherWords(tool, twin.getKey())
                                    .filter(value -> !value.equals(twin.getValue()))
                                    .limit(MOST_CHOICES)
                                    .flatMap(value -> Drafts.with(template, tool, twin.getKey(), value).stream()));
                });
    }

    private static Stream<JsonNode> otherWords(Tool tool, String pointer) {
        return Stream.concat(
                        Arguments.choices(tool.inputSchema(), Field.at(pointer).name()).stream(),
                        Stream.concat(
                                        Field.in(tool.inputSchema(), pointer).suggestions().stream(),
                                        Text.examples(tool.description()).stream()
                                                .filter(Policy::mayReuse))
                                .map(Json::tree))
                .distinct();
    }

    /** Turns up a field that makes the tool wait, tenfold at a time because its unit is unknown, and then once more. */
    Stream<CallTemplate> slower(Tool tool) {
        CallTemplate base = trials.plainest(tool)
                .filter(call -> !call.accepted() || call.millis() <= TriedCalls.SLOW_MILLIS)
                .orElse(null);
        String knob = Stream.ofNullable(base)
                .flatMap(call -> Links.arguments(call).entrySet().stream())
                .filter(argument -> argument.getValue().isNumber()
                        && Field.in(tool.inputSchema(), argument.getKey()).isWait())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
        if (base == null || knob == null) {
            return Stream.empty();
        }
        Supplier<Optional<CallTemplate>> window = () -> trials.accepted(tool).stream()
                .filter(call -> call.millis() >= WINDOW_MILLIS && !call.equals(base))
                .findFirst();
        return Stream.of(0.01, 0.1, 1.0, 10.0, 100.0, Double.NaN)
                .flatMap(value -> window.get().isEmpty()
                        ? Stream.of(value).filter(Double::isFinite)
                        : window
                                .get()
                                .filter(call -> call.millis() < LONG_MILLIS)
                                .map(call -> 8 * call.params().at(knob).asDouble())
                                .stream())
                .flatMap(value -> Drafts.with(base, tool, knob, Arguments.number(value)).stream());
    }
}
