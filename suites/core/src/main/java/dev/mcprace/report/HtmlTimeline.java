package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Text;
import dev.mcprace.campaign.Counterexample;
import dev.mcprace.check.Evidence;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A lane for each connection, and a bar for each call. Clicking a bar checks a radio button, which shows its frames. */
final class HtmlTimeline {
    private static final int MOST_CALLS = 80;
    private static final int LONGEST_FRAME = 6000;

    private HtmlTimeline() {}

    static String render(Counterexample counterexample, String group, Markup markup) {
        Evidence evidence = counterexample.evidence();
        List<String> suspects = counterexample.suspicion().calls();
        List<Exchange> calls = Timeline.shown(counterexample, MOST_CALLS);
        List<Long> moments = Timeline.moments(calls);
        StringBuilder html = new StringBuilder("<div class=\"timeline\">");
        StringBuilder frames = new StringBuilder();
        calls.stream()
                .collect(Collectors.groupingBy(Exchange::connection, TreeMap::new, Collectors.toList()))
                .forEach((connection, own) -> {
                    html.append("<div class=\"lane\"><span>" + laneName(evidence, connection) + "</span><div>");
                    for (Exchange call : own) {
                        String id = group + "-" + calls.indexOf(call);
                        int from = moments.indexOf(call.sentAt());
                        String name = markup.xml(evidence.scenario().nameOf(call.call()) + " " + call.subject());
                        html.append(String.format(
                                Locale.ROOT,
                                "<label for=\"%s\" class=\"bar%s%s\" style=\"margin-left:%.1f%%;width:%.1f%%\" title=\"%s\">%s</label>%n",
                                id,
                                suspects.contains(call.call()) ? " suspect" : "",
                                call.reply().isEmpty() ? " unanswered" : "",
                                100.0 * from / Math.max(1, moments.size() - 1),
                                100.0
                                        * Math.max(1, moments.indexOf(call.endedAt()) - from)
                                        / Math.max(1, moments.size() - 1),
                                name,
                                name));
                        frames.append("<input type=\"radio\" name=\"" + group + "\" id=\"" + id + "\" aria-label=\""
                                + name + "\"><pre class=\"frames\">" + name
                                + (call.reply().isEmpty()
                                        ? ""
                                        : String.format(
                                                Locale.ROOT, ", %.2f ms", (call.endedAt() - call.sentAt()) / 1e6))
                                + "\n&gt; " + frame(call.request().json().toString(), evidence, markup) + "\n&lt; "
                                + frame(
                                        call.reply()
                                                .map(reply -> reply.json().toString())
                                                .orElse(call.outcome()),
                                        evidence,
                                        markup)
                                + "</pre>\n");
                    }
                    html.append("</div></div>");
                });
        String actions = evidence.history().events().stream()
                .flatMap(event -> Timeline.action(event, evidence).stream())
                .limit(12)
                .collect(joining("; "));
        return calls.isEmpty()
                ? ""
                : html + "</div><p class=\"quiet\">"
                        + (actions.isEmpty() ? "" : "Meanwhile: " + markup.xml(actions) + ". ")
                        + "Bars show order, not duration. Click one for its frames.</p>\n" + frames;
    }

    private static String laneName(Evidence evidence, int connection) {
        if (evidence.scenario().has(Need.CLIENT)) {
            return connection == Call.WIRE ? "server" : "callers";
        }
        return connection == Call.OPERATIONS ? "operations" : "client " + (connection + 1);
    }

    private static String frame(String text, Evidence evidence, Markup markup) {
        return markup.xml(Text.clip(evidence.portable(markup.secrets().scrub(text)), LONGEST_FRAME));
    }
}
