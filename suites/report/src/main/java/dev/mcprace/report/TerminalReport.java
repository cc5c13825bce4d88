package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Text;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Stats;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Finding;
import dev.mcprace.history.Exchange;
import dev.mcprace.learn.Learner;
import dev.mcprace.wire.Revision;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The report that people read: each finding, what was tested and what was not, and the verdict last. */
public final class TerminalReport {
    private static final int MOST_TOOL_ROWS = 40;
    private static final int MOST_REASONS = 12;

    private final CampaignResult result;
    private final Lines lines;

    private TerminalReport(CampaignResult result, Secrets secrets) {
        this.result = result;
        this.lines = new Lines(secrets::scrub);
    }

    /** Takes the file of each finding; empty if none were written */
    public static String render(CampaignResult result, List<Path> files, Secrets secrets) {
        return render(result, files, secrets, ReplayLine.PLAIN);
    }

    public static String render(CampaignResult result, List<Path> files, Secrets secrets, ReplayLine replay) {
        StringBuilder text = new StringBuilder();
        Grading grading = result.settings().grading();
        List<String> folded = new ArrayList<>();
        for (int i = 0; i < result.findings().size(); i++) {
            Finding finding = result.findings().get(i);
            if (!files.isEmpty()
                    && finding.smallest().needsNoTool()
                    && grading.severity(finding) == Severity.WARNING
                    && !grading.fails(finding)) {
                folded.add(finding.rule().id());
            } else {
                text.append('\n')
                        .append(new FindingText(finding, result.settings(), secrets)
                                .render(files.isEmpty() ? List.of() : stored(finding, files.get(i), replay)));
            }
        }
        TerminalReport end = new TerminalReport(result, secrets);
        if (!folded.isEmpty()) {
            end.lines
                    .blank()
                    .hanging(
                            0,
                            2,
                            "WARNING in the SDK or the transport code, with none of your tools: "
                                    + String.join(", ", new LinkedHashSet<>(folded)) + ". See report.html.");
        }
        end.coverage(!text.isEmpty());
        end.verdict();
        return text.append(end.lines).toString().replaceFirst("^\n+", "");
    }

    private static List<String> stored(Finding finding, Path file, ReplayLine replay) {
        List<String> lines = new ArrayList<>();
        if (ShortForm.of("", finding.smallest()).isPresent()) {
            lines.add("  Test:   " + file.toString().replaceAll("json$", "yaml"));
        }
        String command = replay.of(file);
        lines.addAll(command.length() > 70 ? List.of("  Replay:", "    " + command) : List.of("  Replay: " + command));
        return lines;
    }

    /** After findings, the table of calls would only push them off the screen. */
    private void coverage(boolean brief) {
        lines.blank()
                .hanging(
                        0,
                        2,
                        result.server() + " over " + result.transport().title() + ", in "
                                + result.revisions().stream()
                                        .map(Revision::toString)
                                        .collect(joining(", ")));
        if (!brief) {
            calls();
        }
        Map<String, List<String>> byReason = new LinkedHashMap<>();
        Map<String, String> untested = new TreeMap<>(result.untestedTools());
        if (!result.interrupted() && result.verdict() != Verdict.FAIL) {
            result.newGaps().forEach(gap -> untested.remove(gap.subject()));
        }
        untested.forEach((tool, why) ->
                byReason.computeIfAbsent(why, reason -> new ArrayList<>()).add(tool));
        byReason.entrySet().stream()
                .limit(MOST_REASONS)
                .forEach(entry ->
                        lines.hanging(2, 2, "Not tested: " + some(entry.getValue()) + " (" + entry.getKey() + ")."));
        List<String> others = byReason.values().stream()
                .skip(MOST_REASONS)
                .flatMap(List::stream)
                .toList();
        if (!others.isEmpty()) {
            lines.hanging(2, 2, "Not tested, for the reasons in report.json: " + some(others) + ".");
        }
        result.notesAndNotices().forEach(note -> lines.hanging(2, 2, note));
    }

    private void calls() {
        Stats stats = result.stats();
        lines.blank().exact(String.format(Locale.ROOT, "  %-46s %9s %9s", "Called", "calls", "accepted"));
        stats.bySubject().entrySet().stream()
                .sorted(Comparator.comparing(entry -> Exchange.isProtocol(entry.getKey())))
                .limit(MOST_TOOL_ROWS)
                .forEach(entry -> lines.exact(String.format(
                        Locale.ROOT,
                        "  %-46s %9d %9d",
                        Text.clip(entry.getKey(), 46),
                        entry.getValue().calls(),
                        entry.getValue().accepted())));
        if (stats.bySubject().size() > MOST_TOOL_ROWS) {
            lines.exact("  and " + (stats.bySubject().size() - MOST_TOOL_ROWS) + " more, in report.json");
        }
        lines.blank()
                .hanging(
                        2,
                        2,
                        "Overlap: up to " + Text.count(stats.overlap(), "request") + " in flight, and "
                                + Text.count(stats.toolOverlap(), "accepted tool call") + ".");
        lines.hanging(
                2,
                2,
                "Scenarios: "
                        + stats.scenariosByWorkload().entrySet().stream()
                                .map(entry ->
                                        (entry.getKey().equals(Learner.NAME) ? "learning the tools" : entry.getKey())
                                                + " " + entry.getValue())
                                .collect(joining(", "))
                        + ".");
    }

    static String some(List<String> names) {
        return names.stream().limit(12).collect(joining(", "))
                + (names.size() > 12 ? " and " + (names.size() - 12) + " more" : "");
    }

    /** One finding as the terminal shows it, for the other reports. */
    static String describe(Finding finding, CampaignResult result, Secrets secrets) {
        return new FindingText(finding, result.settings(), secrets)
                .render(List.of())
                .strip();
    }

    static String verdictOf(CampaignResult result, Secrets secrets) {
        TerminalReport report = new TerminalReport(result, secrets);
        report.verdict();
        return report.lines.toString().strip();
    }

    /** Its gaps and its doubts. */
    static String undone(CampaignResult result, Secrets secrets) {
        TerminalReport report = new TerminalReport(result, secrets);
        report.undone();
        return report.lines.toString().strip();
    }

    private void undone() {
        GapReport.write(result, lines);
        result.doubts().forEach(doubt -> doubt.text().lines().forEach(line -> lines.wrapped(0, line)));
    }

    private void verdict() {
        lines.blank();
        undone();
        String schedules = GapReport.schedules(result);
        if (!schedules.isEmpty()) {
            lines.wrapped(0, schedules);
        }
        // Not wrapped, so that one line of a log holds it all.
        lines.exact(verdictLine(result));
    }

    static String verdictLine(CampaignResult result) {
        Grading grading = result.settings().grading();
        List<Finding> fresh = result.findings().stream()
                .filter(finding -> !grading.known(finding))
                .toList();
        long errors = fresh.stream()
                .filter(finding -> grading.severity(finding) == Severity.ERROR)
                .count();
        return (result.interrupted() ? "INTERRUPTED" : result.verdict().name()) + ": " + Text.count(errors, "error")
                + ", "
                + Text.count(fresh.size() - errors, "warning")
                + (fresh.size() < result.findings().size()
                        ? ", " + (result.findings().size() - fresh.size()) + " known"
                        : "")
                + " in " + Text.count(result.stats().calls(), "call") + ", " + Text.seconds(result.millis()) + ", seed "
                + result.settings().seed() + GapReport.figures(result);
    }
}
