package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Simple statements on tables of our own, for a tool that takes SQL. Each verb counts as an action of that tool. */
final class Sql {
    private static final String OURS = "mcprace_";
    private static final Map<String, List<String>> STATEMENTS = new TreeMap<>(Map.of(
            "create",
                    List.of(
                            "CREATE TABLE IF NOT EXISTS mcprace_notes (note VARCHAR(64))",
                            "CREATE TABLE mcprace_zqbbbbbb (note VARCHAR(64))"),
            "insert", List.of("INSERT INTO mcprace_notes VALUES ('zqbbbbbb')"),
            "update", List.of("UPDATE mcprace_notes SET note = 'zqbbbbbb'"),
            "delete", List.of("DELETE FROM mcprace_notes"),
            "select", List.of("SELECT 'zqbbbbbb' AS mcprace_note", "SELECT note FROM mcprace_notes ORDER BY note")));

    /** What else a description may call a verb. */
    private static final Map<String, List<String>> KINDS = Map.of(
            "create",
            List.of("DDL"),
            "insert",
            List.of("DML"),
            "update",
            List.of("DML"),
            "delete",
            List.of("DML"),
            "select",
            List.of("DQL", "READ"));

    private static final Pattern SPEAKS_OF_SQL = Pattern.compile("\\bSQL\\b");

    private Sql() {}

    /** Empty unless it is one of ours. */
    static String verb(JsonNode argument) {
        String text = argument.isTextual() ? argument.asText() : "";
        return text.length() < 100 && text.contains(OURS)
                ? STATEMENTS.keySet().stream()
                        .filter(verb -> text.startsWith(verb.toUpperCase(Locale.ROOT) + " "))
                        .findFirst()
                        .orElse("")
                : "";
    }

    /** The field that takes the statement. */
    static Optional<String> field(Tool tool) {
        return tool.inputSchema()
                .path("properties")
                .propertyStream()
                .filter(field -> field.getValue().path("type").asText("string").equals("string")
                        && (!field.getValue().has("enum")
                                || !verb(field.getValue().at("/enum/0")).isEmpty()))
                .filter(field -> field.getKey().matches("(?i)sql(_?(query|statement))?")
                        || field.getValue().has("enum")
                        || (field.getKey().matches("(?i)query|statement")
                                && SPEAKS_OF_SQL
                                        .matcher(field.getValue()
                                                        .path("description")
                                                        .asText("") + " " + tool.description())
                                        .find()))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** The tool once for each verb that it names, or for all if it names none. */
    static List<Tool> split(Tool tool, String field, boolean writes) {
        String said = tool.description().lines().findFirst().orElse("") + " "
                + tool.inputSchema()
                        .path("properties")
                        .path(field)
                        .path("description")
                        .asText("");
        List<String> named = !writes
                ? List.of("select")
                : STATEMENTS.keySet().stream()
                        .filter(verb -> said.contains(verb.toUpperCase(Locale.ROOT))
                                || KINDS.getOrDefault(verb, List.of()).stream().anyMatch(said::contains))
                        .toList();
        return STATEMENTS.entrySet().stream()
                .filter(verb -> named.isEmpty() || named.contains(verb.getKey()))
                .map(verb -> {
                    JsonNode json = tool.requiring(List.of(field)).json();
                    json.withObject("/inputSchema/properties").set(field, Json.object("enum", verb.getValue()));
                    return new Tool(json, verb.getKey());
                })
                .toList();
    }
}
