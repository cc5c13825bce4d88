package dev.mcprace.openapi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A path as it is described, such as /projects/{project}/issues/{number}. */
record Template(List<String> segments) {
    static Template of(String path) {
        return new Template(
                Stream.of(path.split("/")).filter(segment -> !segment.isEmpty()).toList());
    }

    private static boolean isVariable(String segment) {
        return segment.contains("{") && segment.contains("}");
    }

    /** Whether it ends in a variable, and so names one record. */
    boolean namesRecord() {
        return segments.size() > 1 && last().matches("\\{[^}]+}(\\.json)?");
    }

    String last() {
        return segments.isEmpty() ? "" : segments.get(segments.size() - 1);
    }

    String lastVariable() {
        return last().replaceAll(".*\\{|}.*", "");
    }

    Template parent() {
        return new Template(segments.subList(0, Math.max(0, segments.size() - 1)));
    }

    /** The last word that is no variable. */
    String noun() {
        return segments.stream()
                .filter(segment -> !isVariable(segment))
                .reduce((earlier, later) -> later)
                .orElse("")
                .replaceFirst("\\.json$", "");
    }

    /** Two paths that differ only in the names of their variables are one. */
    String form() {
        return String.join("/", segments).replaceAll("\\{[^}]*}", "{}").replaceFirst("\\.json$", "");
    }

    long fixedChars() {
        return form().replace("{}", "").length();
    }

    /** The values of its variables, by the word that each follows. Empty if the path is another. */
    Optional<Map<String, String>> match(List<String> path) {
        Map<String, String> values = new LinkedHashMap<>();
        String word = "";
        for (int i = 0; i < segments.size() && segments.size() == path.size(); i++) {
            String segment = segments.get(i);
            String given = path.get(i);
            if (!isVariable(segment)) {
                word = segment;
                if (!given.equals(segment)) {
                    return Optional.empty();
                }
                continue;
            }
            String before = segment.substring(0, segment.indexOf('{'));
            String after = segment.substring(segment.lastIndexOf('}') + 1);
            if (given.length() <= before.length() + after.length()
                    || !given.startsWith(before)
                    || !given.endsWith(after)) {
                return Optional.empty();
            }
            values.merge(
                    word,
                    given.substring(before.length(), given.length() - after.length()),
                    (one, next) -> one + "/" + next);
        }
        return Optional.of(values).filter(all -> segments.size() == path.size());
    }

    @Override
    public String toString() {
        return "/" + String.join("/", segments);
    }
}
