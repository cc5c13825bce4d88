package dev.mcprace.learn;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.generate.Style;
import dev.mcprace.model.CallTemplate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A write may offer several optional ways to say what it acts on, and one that is made up then matches nothing. So this takes
 * one key from a write that stored it under the same name, leaves the other optional keys out, and fills in each text.
 */
record OneKey(TriedCalls trials) {
    private static final int MOST_GUESSES = 3;

    Stream<CallTemplate> guesses(Lead lead) {
        Tool tool = lead.tool();
        List<CallTemplate> creators = CallTemplate.byTool(trials.templates.stream()
                        .filter(call -> trials.mayWiden(tool) && !call.calls(tool) && trials.changesFiles(call.tool()))
                        .toList())
                .stream()
                .flatMap(own -> CallTemplate.creators(own).stream())
                .toList();
        return Stream.of(Style.TEXTS)
                .filter(style -> !creators.isEmpty())
                .flatMap(style -> trials.draft(tool, style).stream())
                .flatMap(full -> Links.arguments(full).keySet().stream()
                        .filter(pointer -> Field.at(pointer).isKey())
                        .flatMap(pointer ->
                                namesake(pointer, creators)
                                        .flatMap(source -> onlyBy(tool, full, pointer, source))
                                        .stream()))
                .limit(MOST_GUESSES);
    }

    private static Optional<CallTemplate.Source> namesake(String pointer, List<CallTemplate> creators) {
        return creators.stream()
                .flatMap(creator -> Links.arguments(creator).keySet().stream()
                        .filter(theirs -> Links.stems(Field.at(theirs).name())
                                .equals(Links.stems(Field.at(pointer).name())))
                        .map(theirs -> new CallTemplate.Source(creator, false, theirs)))
                .findFirst();
    }

    private static Optional<CallTemplate> onlyBy(
            Tool tool, CallTemplate full, String pointer, CallTemplate.Source source) {
        ObjectNode params = full.params().deepCopy();
        params.withObjectProperty("arguments")
                .properties()
                .removeIf(field -> new Field(field.getKey(), "").isKey()
                        && !tool.required().contains(field.getKey())
                        && !(pointer + "/").startsWith(Json.child("/arguments", field.getKey()) + "/"));
        return Drafts.of(full, tool, params, Map.of(pointer, source)).map(guess -> guess.after(full.prerequisites()));
    }
}
