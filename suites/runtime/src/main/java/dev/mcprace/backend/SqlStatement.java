package dev.mcprace.backend;

import dev.mcprace.wire.Markers;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a text of SQL does to the tables that it names. It only guides where calls are held and which pairs are raced.
 *
 * @param form the text without its values
 */
public record SqlStatement(String form, List<String> read, List<String> written) {
    /** Hears of each statement before it goes on, and may take its time. */
    public interface Listener {
        void before(String sql) throws IOException;
    }

    private static final Pattern VALUE = Pattern.compile("'[^']*+'|--[^\\n]*+|(?s:/\\*.*?\\*/)|\\b\\d++");
    private static final Pattern NAME = Pattern.compile("[\"`]([^\"`]*+)[\"`]|[\\p{L}_][\\p{L}\\d_$]*+");
    private static final Pattern WRITE = Pattern.compile(
            "(?i)\\b(?:(?:insert(?:\\s+ignore)?|merge|replace)\\s+into|(?<!for |key |do )update|delete\\s+from|truncate(?:\\s+table)?)\\s+(?:only\\s+)?([^\\s(;,]+)");

    /** Tells of its reads and writes, given the tables behind each name that a statement can use. */
    public static void tell(Accesses accesses, String sql, Supplier<Map<String, Set<String>>> tables)
            throws IOException {
        if (accesses.wanted()) {
            SqlStatement statement = of(sql, tables.get());
            statement.read.forEach(accesses::read);
            for (String table : statement.written) {
                accesses.write(table, statement.form);
            }
        }
    }

    static SqlStatement of(String sql, Map<String, Set<String>> tables) {
        String plain = VALUE.matcher(sql).replaceAll(" ").replaceAll("\\s+", " ");
        List<String> written = WRITE.matcher(plain)
                .results()
                .flatMap(match -> named(match.group(1), tables))
                .distinct()
                .toList();
        return new SqlStatement(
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
                        .filter(known -> known.getKey().equalsIgnoreCase(name)
                                || known.getKey().endsWith("." + name))
                        .flatMap(known -> known.getValue().stream()));
    }
}
