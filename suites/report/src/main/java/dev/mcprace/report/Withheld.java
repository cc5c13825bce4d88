package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What stands in place of a secret that can be given again: {@code [withheld:NAME]}, or {@code [withheld:#NAME]} for a number. */
public final class Withheld {
    static final Pattern ANY = Pattern.compile("\\[withheld(?::#?([^\\]]{1,300}))?]");

    /** A number's stands in quotes, so that the JSON around it still parses. */
    private static final Pattern IN_TEXT =
            Pattern.compile("(\\\\{0,15}\")\\[withheld:#([^\\]]+)]\\1|\\[withheld:([^\\]]+)]");

    private Withheld() {}

    static String named(String name, boolean number) {
        return name.isEmpty() ? Secrets.WITHHELD : "[withheld:" + (number ? "#" : "") + name + "]";
    }

    public static boolean isIn(String text) {
        return text.contains("[withheld") && ANY.matcher(text).find();
    }

    public static List<String> namesIn(String text) {
        return ANY.matcher(text)
                .results()
                .filter(match -> match.group(1) != null)
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }

    /** A name with no value stays. */
    public static String refilled(String text, Map<String, String> values) {
        return !isIn(text)
                ? text
                : IN_TEXT.matcher(text)
                        .replaceAll(match -> Matcher.quoteReplacement(
                                values.getOrDefault(match.group(match.group(2) == null ? 3 : 2), match.group())));
    }

    public static JsonNode refilled(JsonNode json, Map<String, String> values) {
        return Json.mapLeaves(json, (pointer, leaf) -> {
            if (!leaf.isTextual()) {
                return leaf;
            }
            JsonNode number = leaf.asText().startsWith("[withheld:#")
                    ? Json.parse(refilled('"' + leaf.asText() + '"', values))
                    : leaf;
            return number.isNumber() ? number : Json.tree(refilled(leaf.asText(), values));
        });
    }
}
