package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Resources;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Finding;
import dev.mcprace.campaign.Pairs;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.history.Exchange;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One page that needs no network and runs no script. */
final class HtmlReport {
    private static final int MOST_GRID_TOOLS = 60;

    private final CampaignResult result;
    private final Markup markup;
    private final StringBuilder html = new StringBuilder();

    private HtmlReport(CampaignResult result, Secrets secrets) {
        this.result = result;
        this.markup = new Markup(secrets);
    }

    static String render(CampaignResult result, List<String> files, Secrets secrets) {
        HtmlReport page = new HtmlReport(result, secrets);
        page.head();
        page.grid();
        IntStream.range(0, files.size())
                .forEach(i -> page.finding(result.findings().get(i), i + 1, files.get(i)));
        page.coverage();
        return page.html + "</body></html>\n";
    }

    private void head() {
        html.append(
                        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">")
                .append(
                        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">")
                .append("<title>mcprace: " + result.verdict() + "</title><style>\n"
                        + Resources.text(HtmlReport.class, "report.css") + "</style></head><body>\n")
                .append("<h1><span class=\"tag " + result.verdict() + "\">"
                        + result.verdict().name() + "</span> " + markup.xml(result.server()) + "</h1>\n")
                .append("<p class=\"quiet\">" + result.transport().title() + ", "
                        + result.revisions().stream().map(Revision::toString).collect(joining(", ")) + ". "
                        + markup.xml(TerminalReport.verdictOf(result, markup.secrets()))
                        + "</p>\n<ul class=\"index\">");
        for (int i = 0; i < result.findings().size(); i++) {
            Finding finding = result.findings().get(i);
            html.append("<li>" + tag(finding) + " <a href=\"#finding-" + (i + 1) + "\">"
                    + finding.rule().id() + "</a> "
                    + markup.xml(finding.smallest().suspicion().summary()) + "</li>\n");
        }
        html.append("</ul>\n");
    }

    private String tag(Finding finding) {
        String label = result.settings().grading().label(finding);
        return "<span class=\"tag " + label.toLowerCase(Locale.ROOT) + "\">" + label + "</span>";
    }

    private void grid() {
        Map<List<String>, Pairs.Cell> cells =
                result.pairs().cells(result).stream().collect(Collectors.toMap(Pairs.Cell::tools, cell -> cell));
        List<String> all = Stream.of(
                        cells.values().stream()
                                .filter(cell -> !cell.rules().isEmpty())
                                .flatMap(cell -> cell.tools().stream())
                                .sorted(),
                        cells.keySet().stream().flatMap(List::stream).sorted(),
                        result.stats().bySubject().keySet().stream().filter(subject -> !Exchange.isProtocol(subject)),
                        result.untestedTools().keySet().stream())
                .flatMap(tools -> tools)
                .distinct()
                .toList();
        List<String> tools = all.stream().limit(MOST_GRID_TOOLS).toList();
        html.append(
                "<section><h2>Can these run in parallel?</h2><div class=\"scroll\"><table class=\"grid\"><tr><td></td>");
        IntStream.rangeClosed(1, tools.size()).forEach(number -> html.append("<th scope=\"col\">" + number + "</th>"));
        for (int row = 0; row < tools.size(); row++) {
            html.append("</tr>\n<tr><th scope=\"row\">" + markup.xml(Text.clip(tools.get(row), 50)) + " <b>" + (row + 1)
                    + "</b></th>");
            for (String other : tools) {
                List<String> pair = Pairs.pair(tools.get(row), other);
                html.append(cell(markup.xml(String.join(" with ", pair)), cells.get(pair)));
            }
        }
        html.append(
                        "</tr></table></div><p class=\"quiet\"><span class=\"key clean\">&#10003;</span> raced and clean <span class=\"key broken\">&#10007;</span> raced and broken <span class=\"key untried\">&middot;</span> not tried. ")
                .append("A pair with a writer counts as raced only when its state was checked too."
                        + (all.size() > tools.size()
                                ? " " + (all.size() - tools.size()) + " more tools are in report.json."
                                : "")
                        + "</p></section>\n");
    }

    private String cell(String title, Pairs.@Nullable Cell cell) {
        if (cell == null) {
            return "<td class=\"untried\" title=\"" + title + ": not tried\">&middot;</td>";
        }
        if (cell.rules().isEmpty()) {
            return "<td class=\"clean\" title=\"" + title + ": clean in " + Text.count(cell.clean(), "race")
                    + "\">&#10003;</td>";
        }
        int finding = result.findings().stream()
                        .map(Finding::rule)
                        .toList()
                        .indexOf(cell.rules().get(0))
                + 1;
        return "<td class=\"broken\" title=\"" + title + ": "
                + cell.rules().stream().map(Rule::id).collect(joining(", ")) + "\"><a href=\"#finding-" + finding
                + "\">&#10007;</a></td>";
    }

    private void finding(Finding finding, int number, String file) {
        Rule rule = finding.rule();
        Suspicion suspicion = finding.smallest().suspicion();
        Evidence evidence = finding.smallest().evidence();
        html.append("<section id=\"finding-" + number + "\"><h2>" + tag(finding) + " " + rule.id() + " <small>"
                        + rule.basis()
                        + (finding.attempts() == 0
                                ? ""
                                : ", reproduced " + finding.reproduced() + " of " + finding.attempts())
                        + "</small></h2>\n")
                .append("<p>" + markup.xml(suspicion.summary())
                        + (finding.serial() ? " It also happens one call at a time." : "") + "</p>\n")
                .append(HtmlTimeline.render(finding.smallest(), "calls-" + number, markup));
        String comparison = HtmlComparison.render(evidence, markup);
        html.append(
                        comparison.isEmpty() && !suspicion.details().isEmpty()
                                ? "<pre>" + markup.xml(evidence.portable(String.join("\n", suspicion.details())))
                                        + "</pre>"
                                : comparison)
                .append("<p>"
                        + markup.xml(rule.statement() + " " + rule.advice()
                                + (rule.clause().isEmpty() ? "" : " Spec: " + rule.clause() + "."))
                        + "</p>\n")
                .append("<p class=\"quiet\">Seen with " + markup.xml(String.join(", ", finding.tools()))
                        + ". Replay: <code>mcprace replay " + file + "</code></p></section>\n");
    }

    private void coverage() {
        html.append(
                "<section><h2>What was tested</h2><table><tr><th>Called</th><th>Calls</th><th>Accepted</th></tr>\n");
        result.stats()
                .bySubject()
                .forEach((subject, tally) -> html.append("<tr><td>" + markup.xml(subject) + "</td><td>" + tally.calls()
                        + "</td><td>" + tally.accepted() + "</td></tr>\n"));
        html.append("</table><ul><li>Up to " + result.stats().overlap() + " requests were in flight, and "
                + result.stats().toolOverlap() + " accepted tool calls.</li>");
        result.untestedTools()
                .forEach((tool, why) ->
                        html.append("<li>Not tested: " + markup.xml(tool + " (" + why + ").") + "</li>\n"));
        result.notesAndNotices().forEach(note -> html.append("<li>" + markup.xml(note) + "</li>\n"));
        html.append("</ul></section>\n");
    }
}
