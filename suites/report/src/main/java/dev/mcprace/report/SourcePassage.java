package dev.mcprace.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.mcprace.base.Text;
import dev.mcprace.check.Interleaving;
import dev.mcprace.check.Move;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The server's source around the lines between which a rival got in, for a terminal. Those lines are marked. */
final class SourcePassage {
    private SourcePassage() {}

    /** Empty if the source cannot be read. */
    static String of(Interleaving story, Secrets secrets) {
        List<Move> own = story.moves().stream()
                .filter(move -> !move.byRival())
                .map(Move::outer)
                .toList();
        Lines lines = new Lines(secrets::scrub);
        Stream.concat(own.stream().limit(1), own.stream().skip(Math.max(1, own.size() - 1)))
                .collect(groupingBy(Move::file, LinkedHashMap::new, mapping(Move::line, toSet())))
                .forEach((file, marked) -> quote(file, marked, secrets, lines));
        return lines.toString();
    }

    private static void quote(String file, Set<Integer> marked, Secrets secrets, Lines lines) {
        Map<Integer, String> code = new TreeMap<>();
        marked.forEach(line -> code.putAll(SourceFiles.around(file, line)));
        if (!code.isEmpty()) {
            code.putAll(SourceFiles.leadingTo(file, Collections.min(marked)));
        }
        code.values().removeIf(String::isBlank);
        int indent = code.values().stream().mapToInt(SourceFiles::indent).min().orElse(0);
        code.forEach((line, text) -> lines.exact(Text.clip(
                (marked.contains(line) ? "  > " : "    ") + new Move("", file, line).place() + "  "
                        + secrets.scrub(text.substring(indent)),
                Lines.WIDTH)));
    }
}
