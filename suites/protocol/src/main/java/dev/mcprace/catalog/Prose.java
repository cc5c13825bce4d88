package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Many servers say what their fields take only in the tool's description, as a docstring does. This reads it from there. */
final class Prose {
    private static final int LONGEST = 20_000;
    private static final int MOST_FIELDS = 200;

    private Prose() {}

    /** The tool with each field's paragraph as that field's description, unless it has one. */
    static Tool moved(Tool tool) {
        if (!tool.description().contains("\n")
                || tool.inputSchema().path("properties").size() > MOST_FIELDS) {
            return tool;
        }
        JsonNode json = tool.json().deepCopy();
        json.at("/inputSchema/properties").forEachEntry((name, property) -> {
            if (property instanceof ObjectNode field && !field.has("description")) {
                paragraph(tool, name).ifPresent(text -> field.put("description", text));
            }
            JsonNode list = property.has("anyOf") ? property.path("anyOf").path(0) : property;
            if (list.path("items") instanceof ObjectNode record
                    && record.path("type").asText().equals("object")
                    && !record.has("properties")) {
                List<String> keys = keysOf(tool.description(), name);
                keys.forEach(key -> record.withObjectProperty("properties")
                        .putObject(key)
                        .put("type", key.matches("[xyz]|width|height") ? "number" : "string"));
                keys.forEach(record.withArrayProperty("required")::add);
            }
        });
        return new Tool(json, tool.action());
    }

    /** What follows a line's first word, with the lines under it that are indented further. */
    private static Optional<String> paragraph(Tool tool, String name) {
        List<String> lines = Text.clip(tool.description(), LONGEST).lines().toList();
        Pattern head = Pattern.compile("\\s*+(?::param |[-*] )?[`*]*+" + Pattern.quote(name)
                + "[`*]*+ ?(?:\\([^)]*+\\))? *+[:\\u2013\\u2014-]");
        for (int i = 0; i < lines.size(); i++) {
            Matcher matcher = head.matcher(lines.get(i));
            if (matcher.lookingAt()) {
                int indent = indent(lines.get(i));
                return Optional.of(Stream.concat(
                                Stream.of(lines.get(i).substring(matcher.end())),
                                lines.stream().skip(i + 1L).takeWhile(line -> !line.isBlank() && indent(line) > indent))
                        .map(String::strip)
                        .collect(Collectors.joining(" ")));
            }
        }
        return Optional.empty();
    }

    private static int indent(String line) {
        return line.length() - line.stripLeading().length();
    }

    /** The fields that an action's paragraph names, but not as optional. */
    static List<String> fieldsOf(Tool tool, String action) {
        String text = paragraph(tool, action).orElse("").replaceAll("\\{[^}]*}|\\w+\\?", " ");
        List<String> words = List.of(text.substring(text.indexOf(':') + 1).split("\\W+", -1));
        return text.contains(":")
                ? tool.inputSchema()
                        .path("properties")
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .filter(words::contains)
                        .toList()
                : List.of();
    }

    /** The keys of the records that a text gives the form of after a field's name, as in "points (list of {x, y, label?})". */
    private static List<String> keysOf(String text, String field) {
        Matcher form = Pattern.compile("\\b" + Pattern.quote(field) + "\\b[^{}.]{0,40}\\{([\\w\\s,?'\"]{1,400})}")
                .matcher(Text.clip(text, LONGEST));
        return form.find()
                ? Stream.of(form.group(1).split(",", -1))
                        .map(key -> key.replaceAll("[\\s'\"]", ""))
                        .filter(key -> key.matches("\\w+"))
                        .toList()
                : List.of();
    }
}
