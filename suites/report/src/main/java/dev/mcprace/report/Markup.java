package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.mustachejava.DefaultMustacheFactory;
import dev.mcprace.base.Json;
import dev.mcprace.base.Resources;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.Writer;
import java.util.Map;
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

    /** Fills a Mustache template of HTML or XML. An empty text counts as absent. */
    String fill(String template, ObjectNode values) {
        DefaultMustacheFactory factory = new DefaultMustacheFactory() {
            @Override
            public void encode(String value, Writer writer) {
                super.encode(plain(value), writer);
            }
        };
        return factory.compile(new StringReader(Resources.text(Markup.class, template)), template)
                .execute(new StringWriter(), Json.MAPPER.convertValue(values, Map.class))
                .toString();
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
