package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.check.Evidence;
import dev.mcprace.confirm.Finding;
import dev.mcprace.history.Event;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.Frame;
import dev.mcprace.world.TargetSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A summary for a job page, and each finding as a bug report for someone who does not have mcprace. */
final class MarkdownReport {
    private static final int MOST_FRAMES = 40;
    private static final int MOST_FINDINGS = 20;

    private MarkdownReport() {}

    static String summary(CampaignResult result, Secrets secrets) {
        Markup markup = new Markup(secrets);
        StringBuilder text = new StringBuilder("## mcprace: " + result.verdict() + "\n\n"
                + markup.code(result.server()) + " over " + result.transport().title() + "\n\n"
                + markup.fenced(TerminalReport.verdictOf(result, secrets)));
        if (!result.findings().isEmpty()) {
            text.append("\n| Level | Rule | Tools |\n|---|---|---|\n");
        }
        result.findings()
                .forEach(finding -> text.append("| "
                        + result.settings().grading().label(finding).toLowerCase(Locale.ROOT) + " | `"
                        + finding.rule().id() + "` | "
                        + finding.tools().stream().limit(12).map(markup::code).collect(joining(", ")) + " |\n"));
        result.findings().stream()
                .limit(MOST_FINDINGS)
                .forEach(finding -> text.append(
                        folded(finding.rule().id(), markup.fenced(TerminalReport.describe(finding, result, secrets)))));
        List<String> gaps = Stream.concat(
                        result.untestedTools().entrySet().stream()
                                .limit(100)
                                .map(tool -> "Not tested: " + tool.getKey() + " (" + tool.getValue() + ")."),
                        result.notesAndNotices().stream())
                .toList();
        return text
                + (gaps.isEmpty()
                        ? ""
                        : folded("Notes, and what was not tested", markup.fenced(String.join("\n", gaps))));
    }

    private static String folded(String title, String body) {
        return "\n<details><summary>" + title + "</summary>\n\n" + body + "\n</details>\n";
    }

    static String bugReport(Finding finding, CampaignResult result, Secrets secrets) {
        Markup markup = new Markup(secrets);
        Evidence evidence = Abridged.of(finding.smallest().evidence());
        TargetSpec target = secrets.withhold(result.settings().target());
        String launch = Stream.of(
                        target.env().entrySet().stream()
                                .map(variable -> variable.getKey() + "=" + Lines.quoted(variable.getValue())),
                        Stream.ofNullable(target.container())
                                .map(container ->
                                        "container " + Objects.toString(container.image(), container.dockerfile())),
                        target.command().stream().map(Lines::quoted),
                        Stream.ofNullable(target.url()).map(url -> "at " + url))
                .flatMap(words -> words)
                .collect(joining(" "));
        return "# " + finding.rule().id() + " in " + markup.code(result.server()) + "\n\n**Expected:** "
                + finding.rule().statement() + "\n\n"
                + "**Tested:** MCP " + evidence.scenario().revision() + " over "
                + result.transport().title() + ". `{dir}` is a new, empty folder.\n\n" + markup.fenced(launch)
                + "\n**Seen:** each bar runs from a request to its reply, so bars above each other overlap. Words such as `apple` stand for the unique test values in the frames below.\n\n"
                + markup.fenced(TerminalReport.describe(finding, result, secrets))
                + "\n**To reproduce:** send these frames after the handshake. `>` goes to the " + evidence.peer()
                + " and `<` comes from it; each line has its time and its connection.\n\n"
                + markup.fenced(frames(evidence, secrets)) + "\n" + new MarkerNames(evidence).legend() + "\n"
                + "\nFound by mcprace " + Envelope.VERSION + ".\n";
    }

    private static String frames(Evidence evidence, Secrets secrets) {
        Ledger ledger = evidence.ledger();
        Set<JsonNode> routine = ledger.exchanges().stream()
                .filter(exchange ->
                        exchange.call().matches("~(hello|probe|connect|warm-up|fence).*") && exchange.accepted())
                .flatMap(exchange -> Stream.of(
                        exchange.request().json(),
                        exchange.reply().orElseThrow().json()))
                .collect(Collectors.toSet());
        boolean client = evidence.scenario().testsClient();
        List<String> lines = new ArrayList<>();
        long[] start = {-1};
        int count = 0;
        for (Event event : evidence.history().events()) {
            Frame frame = event instanceof Event.Sent sent
                    ? sent.frame()
                    : event instanceof Event.Received received ? received.frame() : Frame.of("");
            int connection = event instanceof Event.Sent sent
                    ? sent.connection()
                    : event instanceof Event.Received received ? received.connection() : 0;
            if (!frame.text().isBlank()
                    && !routine.contains(frame.json())
                    && !frame.text().contains("notifications/initialized")
                    && !(client && connection == Call.CALLERS)
                    && ++count <= MOST_FRAMES) {
                start[0] = start[0] < 0 ? event.at() : start[0];
                lines.add(String.format(
                        Locale.ROOT,
                        "%8.2f ms #%d %s %s",
                        (event.at() - start[0]) / 1e6,
                        client ? 1 : connection + 1,
                        event instanceof Event.Sent ? ">" : "<",
                        Text.clip(evidence.portable(secrets.scrub(frame.text())), 1200)));
            }
        }
        return String.join("\n", lines) + (count > MOST_FRAMES ? "\nand " + (count - MOST_FRAMES) + " more" : "");
    }
}
