package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Samples;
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
import dev.mcprace.world.TargetSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds further calls of a tool: with other fields, with each of its choices, and slow enough to hold a window open. */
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

    private final Trials trials;
    private final Set<String> toldApart = new HashSet<>();

    Variations(Trials trials) {
        this.trials = trials;
    }

    void vary(Tool tool) {
        USUAL.stream()
                .limit(trials.many() ? 1 : USUAL.size())
                .takeWhile(style ->
                        trials.accepted(tool).stream().noneMatch(template -> template.millis() > Trials.SLOW_MILLIS)
                                || trials.accepted(tool).size() > 1)
                .forEach(style -> trials.attempt(tool, style));
        FALLBACKS.stream().takeWhile(style -> trials.refused(tool)).forEach(style -> trials.attempt(tool, style));
        // A write may take the empty folder for a file, and do nothing with it.
        trials.accepted(tool).stream()
                .limit(1)
                .filter(template -> template.solo().writes())
                .forEach(template -> Links.arguments(template).forEach((pointer, own) -> {
                    if (own.asText().equals(TargetSpec.DIR)) {
                        Drafts.with(template, tool, pointer, Json.tree(TargetSpec.DIR + "/" + Samples.name("txt")))
                                .ifPresent(trials::keepIfAccepted);
                    }
                }));
    }

    /** A required choice, such as a mode or a filter, often decides whether a write adds or a read sees anything. */
    void tryEachChoice(Tool tool) {
        List<CallTemplate> accepted = trials.accepted(tool);
        if (accepted.isEmpty() || accepted.get(0).millis() > Trials.SLOW_MILLIS) {
            return;
        }
        Json.elements(tool.inputSchema().path("required"))
                .map(JsonNode::asText)
                .filter(field -> Arguments.choices(tool.inputSchema(), field).size() > 1)
                .limit(1)
                .forEach(field -> {
                    String pointer = Json.child("/arguments", field);
                    Arguments.choices(tool.inputSchema(), field).stream()
                            .limit(MOST_CHOICES)
                            .filter(choice -> accepted.stream()
                                    .noneMatch(
                                            known -> known.params().at(pointer).equals(choice)))
                            .flatMap(choice -> Drafts.with(accepted.get(0), tool, pointer, choice).stream())
                            .forEach(trials::keepIfAccepted);
                });
    }

    /** A move from a place to the same place is accepted, and changes nothing. */
    void tellApart(Tool tool) {
        if (trials.refused(tool) || !toldApart.add(tool.label())) {
            return;
        }
        trials.accepted(tool).stream()
                .filter(template -> template.solo().writes() && template.millis() < Trials.SLOW_MILLIS)
                .findFirst()
                .ifPresent(template -> {
                    Set<JsonNode> seen = new HashSet<>();
                    Json.leaves(new Planner(0, Revision.V2025_11_25)
                                    .call(template)
                                    .params())
                            .entrySet()
                            .stream()
                            .filter(argument -> argument.getKey().startsWith("/arguments/")
                                    && argument.getValue().isTextual()
                                    && Markers.in(argument.getValue()).isEmpty()
                                    && !seen.add(argument.getValue()))
                            .findFirst()
                            .ifPresent(twin -> Stream.concat(
                                            Arguments.choices(
                                                    tool.inputSchema(),
                                                    Field.at(twin.getKey()).name())
                                                    .stream(),
                                            Stream.concat(
                                                            Field.in(tool.inputSchema(), twin.getKey())
                                                                    .suggestions()
                                                                    .stream(),
                                                            Text.examples(tool.description()).stream()
                                                                    .filter(Policy::mayReuse))
                                                    .map(Json::tree))
                                    .filter(value -> !value.equals(twin.getValue()))
                                    .distinct()
                                    .limit(MOST_CHOICES)
                                    .flatMap(value -> Drafts.with(template, tool, twin.getKey(), value).stream())
                                    .filter(guess -> trials.accepted(tool).stream()
                                            .noneMatch(
                                                    known -> Trials.form(known).equals(Trials.form(guess))))
                                    .forEach(trials::keepIfAccepted));
                });
    }

    /** Turns up a field that makes the tool wait, tenfold at a time because its unit is unknown. */
    void findWindow(Tool tool) {
        CallTemplate base = trials.plainest(tool).orElse(null);
        if (base == null || (base.accepted() && base.millis() > Trials.SLOW_MILLIS)) {
            return;
        }
        Links.arguments(base).entrySet().stream()
                .filter(argument -> argument.getValue().isNumber()
                        && new Field(
                                        Field.at(argument.getKey()).name(),
                                        tool.inputSchema()
                                                .path("properties")
                                                .path(Field.at(argument.getKey())
                                                        .name())
                                                .path("description")
                                                .asText(""))
                                .isWait())
                .findFirst()
                .ifPresent(knob -> {
                    for (double value : new double[] {0.01, 0.1, 1, 10, 100}) {
                        Optional<CallTemplate> slower = Drafts.with(base, tool, knob.getKey(), Arguments.number(value))
                                .flatMap(trials::keepIfAccepted);
                        long millis = slower.map(CallTemplate::millis).orElse(0L);
                        if (millis >= WINDOW_MILLIS) {
                            if (millis < LONG_MILLIS) {
                                Drafts.with(base, tool, knob.getKey(), Arguments.number(value * 8))
                                        .ifPresent(trials::keepIfAccepted);
                            }
                            return;
                        }
                    }
                });
    }
}
