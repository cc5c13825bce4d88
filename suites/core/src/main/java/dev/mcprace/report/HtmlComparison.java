package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Text;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.SerialRuns;
import dev.mcprace.check.StateDiff;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import java.util.List;
import java.util.Map;

/** The serial outcomes beside the observed one, and a diff of each file. */
final class HtmlComparison {
    private static final int MOST_ITEMS = 6;
    private static final int MOST_DIFF_LINES = 200;

    private HtmlComparison() {}

    static String render(Evidence evidence, Markup markup) {
        Comparison comparison = evidence.comparison();
        if (comparison == null || comparison.serial().isEmpty()) {
            return "";
        }
        StateDiff diff = new StateDiff(evidence.scenario(), new SerialRuns(evidence.scenario(), comparison));
        Map<String, Observation> runs = diff.columns();
        List<String> replies = diff.differing().stream()
                .filter(item -> !Observation.isFile(item))
                .limit(MOST_ITEMS)
                .toList();
        StringBuilder html = new StringBuilder();
        if (!replies.isEmpty()) {
            html.append("<div class=\"scroll\"><table class=\"outcomes\"><tr><td></td>"
                    + runs.keySet().stream()
                            .map(order -> "<th>" + markup.xml(order) + "</th>")
                            .collect(joining()) + "</tr>\n");
            replies.forEach(item -> html.append("<tr><th>" + markup.xml(diff.name(item)) + "</th>"
                    + runs.values().stream()
                            .map(run -> "<td>"
                                    + markup.xml(Text.clip(
                                            markup.secrets()
                                                    .scrub(run.item(item).toString()),
                                            1500)) + "</td>")
                            .collect(joining())
                    + "</tr>\n"));
            html.append("</table></div>\n");
        }
        diff.differing().stream()
                .filter(Observation::isFile)
                .limit(MOST_ITEMS)
                .forEach(file -> html.append("<pre class=\"diff\"><b>" + markup.xml(diff.diffTitle(file)) + "</b>\n"
                        + diff.changes(file, 2)
                                .limit(MOST_DIFF_LINES)
                                .map(line -> "<span class=\""
                                        + (line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same")
                                        + "\">"
                                        + markup.xml(Text.clip(markup.secrets().scrub(line), 600)) + "</span>")
                                .collect(joining())
                        + "</pre>\n"));
        return html.toString();
    }
}
