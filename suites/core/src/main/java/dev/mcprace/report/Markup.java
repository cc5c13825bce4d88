package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;

/** Keeps a server's text from becoming markup, and its secrets from being shown. */
record Markup(Secrets secrets) {
    /** With control characters made visible, line by line. */
    String plain(String text) {
        return secrets.scrub(text)
                .lines()
                .map(Lines::inert)
                .collect(joining("\n"))
                .replaceAll("[\\x{FFFE}\\x{FFFF}\\p{Cs}]", "\uFFFD");
    }

    /** For the text and the attributes of HTML and XML. */
    String xml(String text) {
        return plain(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }

    /** A Markdown code span, which links, mentions and HTML cannot leave, and which may stand in a table. */
    String code(String text) {
        return "`" + plain(text.replace('\n', ' ')).replace('`', '\'').replace("|", "\u00a6") + "`";
    }

    /** A Markdown block whose fence is longer than any inside it. */
    String fenced(String text) {
        String fence = "`"
                .repeat(Math.max(
                                2,
                                Pattern.compile("`+")
                                        .matcher(text)
                                        .results()
                                        .mapToInt(run -> run.group().length())
                                        .max()
                                        .orElse(0))
                        + 1);
        return fence + "text\n" + plain(text) + "\n" + fence + "\n";
    }
}
