package dev.mcprace.learn;

import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.generate.Style;
import dev.mcprace.model.CallTemplate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fields by which many tools of a server say what they act on. Schemas often call them optional. */
final class CommonKeys {
    private static final int LEAST_TOOLS = 3;
    private static final int MOST_WITHOUT_KEY = 3;

    private final Map<String, Long> tools;

    private final List<Tool> all;

    CommonKeys(List<Tool> all) {
        this.all = all;
        tools = all.stream()
                .flatMap(CommonKeys::fields)
                .filter(name -> new Field(name, "").isKey() && !new Field(name, "").isPosition())
                .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    }

    private static Stream<String> fields(Tool tool) {
        return tool.inputSchema().path("properties").propertyStream().map(Map.Entry::getKey);
    }

    /** A key that other tools work without is optional indeed, and a wrong one would only bring refusals. */
    Stream<CallTemplate> filledIn(Lead lead, TriedCalls trials) {
        return optionalIn(lead.tool()).stream()
                .filter(key -> all.stream()
                                .filter(other -> optionalIn(other).contains(key)
                                        && trials.accepted(other).stream()
                                                .anyMatch(call -> !call.params()
                                                        .path("arguments")
                                                        .has(key)))
                                .count()
                        < MOST_WITHOUT_KEY)
                .flatMap(key -> trials.draft(lead.tool().requiring(List.of(key)), Style.BARE).stream());
    }

    /** The commonest of its own, unless it requires that one anyway. */
    private List<String> optionalIn(Tool tool) {
        return fields(tool)
                .filter(name -> tools.getOrDefault(name, 0L) >= LEAST_TOOLS)
                .max(Comparator.comparing(name -> tools.getOrDefault(name, 0L)))
                .filter(name -> !tool.required().contains(name))
                .stream()
                .toList();
    }
}
