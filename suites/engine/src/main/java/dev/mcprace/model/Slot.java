package dev.mcprace.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The dates or numbers that say what a call takes, such as a day or a seat. No marker makes them new, so they are moved.
 *
 * @param pointers the arguments, which move together
 * @param count how many places there are
 */
public record Slot(List<String> pointers, int count) {
    private static final Pattern DATE = Pattern.compile("\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\\d|2[0-8])");

    public static boolean isDate(JsonNode value) {
        return value.isTextual() && DATE.matcher(value.asText()).lookingAt();
    }

    /** A date goes by weeks, since its weekday may matter. */
    public ObjectNode moved(ObjectNode params, int places) {
        return (ObjectNode) Json.mapLeaves(params, (pointer, own) -> {
            if (!pointers.contains(pointer)) {
                return own;
            }
            Matcher date = DATE.matcher(own.asText());
            return date.lookingAt()
                    ? Json.tree(LocalDate.parse(date.group()).plusWeeks(places)
                            + own.asText().substring(date.end()))
                    : own.isInt() ? Json.tree(own.asInt() + places) : own;
        });
    }
}
