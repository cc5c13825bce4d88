package dev.mcprace.backend;

import dev.mcprace.wire.Markers;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a text of SQL does to the tables that it names. It only guides where calls are held and which pairs are raced.
 *
 * @param form the text without its values
 */
record Statement(String form, List<String> read, List<String> written) {
    private static final Pattern VALUE = Pattern.compile("'[^']*+'|--[^\\n]*+|(?s:/\\*.*?\\*/)|\\b\\d++");
    private static final Pattern NAME = Pattern.compile("\"([^\"]*+)\"|[\\p{L}_][\\p{L}\\d_$]*+");
    private static final Pattern WRITE = Pattern.compile(
            "(?i)\\b(?:(?:insert|merge)\\s+into|(?<!for |key |do )update|delete\\s+from|truncate(?:\\s+table)?)\\s+(?:only\\s+)?([^\\s(;,]+)");

    static Statement of(String sql, Map<String, Set<String>> tables) {
        String plain = VALUE.matcher(sql).replaceAll(" ").replaceAll("\\s+", " ");
        List<String> written = WRITE.matcher(plain)
                .results()
                .flatMap(match -> named(match.group(1), tables))
                .distinct()
                .toList();
        return new Statement(
                Markers.blanked(plain),
                named(plain, tables)
                        .filter(table -> !written.contains(table))
                        .distinct()
                        .toList(),
                written);
    }

    private static Stream<String> named(String text, Map<String, Set<String>> tables) {
        return NAME.matcher(text)
                .results()
                .map(match ->
                        match.group(1) != null ? match.group(1) : match.group().toLowerCase(Locale.ROOT))
                .flatMap(name -> tables.entrySet().stream()
                        .filter(known ->
                                known.getKey().equals(name) || known.getKey().endsWith("." + name))
                        .flatMap(known -> known.getValue().stream()));
    }
}
