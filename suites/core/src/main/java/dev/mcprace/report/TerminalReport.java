package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Stats;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Interleaving;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.history.Exchange;
import dev.mcprace.wire.Revision;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The report that people read: what was tested and what was not, each finding, and the verdict last. */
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
        TerminalReport report = new TerminalReport(result, secrets);
        report.coverage();
        for (int i = 0; i < result.findings().size(); i++) {
            report.finding(result.findings().get(i), files.stream().skip(i).findFirst());
        }
        report.verdict();
        return report.lines.toString();
    }

    private void coverage() {
        Stats stats = result.stats();
        lines.hanging(
                0,
                2,
                result.server() + " over " + result.transport().title() + ", in "
                        + result.revisions().stream().map(Revision::toString).collect(joining(", ")));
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
                        "Overlap: up to " + stats.overlap() + " requests in flight, and " + stats.toolOverlap()
                                + " accepted tool calls.");
        lines.hanging(
                2,
                2,
                "Scenarios: "
                        + stats.scenariosByWorkload().entrySet().stream()
                                .map(entry -> entry.getKey() + " " + entry.getValue())
                                .collect(joining(", "))
                        + ".");
        if (result.duties().totals(result.settings().shard()).pairsDue() > 0) {
            lines.hanging(
                    2,
                    2,
                    "A pair counts as raced after " + Duty.PAIR_TRIES
                            + " judged tries, which catch 97% of the races that show every other time.");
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

    static String some(List<String> names) {
        return names.stream().limit(12).collect(joining(", "))
                + (names.size() > 12 ? " and " + (names.size() - 12) + " more" : "");
    }

    /** One finding as the terminal shows it, for the other reports. */
    static String describe(Finding finding, CampaignResult result, Secrets secrets) {
        TerminalReport report = new TerminalReport(result, secrets);
        report.finding(finding, Optional.empty());
        return report.lines.toString().strip();
    }

    static String verdictOf(CampaignResult result, Secrets secrets) {
        TerminalReport report = new TerminalReport(result, secrets);
        report.verdict();
        return report.lines.toString().strip();
    }

    private void finding(Finding finding, Optional<Path> file) {
        Rule rule = finding.rule();
        Counterexample smallest = finding.smallest();
        int from = finding.first().scenario().calls().size();
        String title = result.settings().grading().label(finding) + " " + rule.id() + " ("
                + smallest.suspicion().basis() + ")";
        String count = (finding.attempts() == 0
                        ? "seen in the search"
                        : "reproduced " + finding.reproduced() + " of " + finding.attempts())
                + (from > smallest.scenario().calls().size() ? ", shrunk from " + from + " calls" : "");
        lines.blank();
        if (title.length() + count.length() + 3 <= Lines.WIDTH) {
            lines.exact(title + "   " + count);
        } else {
            lines.exact(title).exact("  " + count);
        }
        Timeline.draw(smallest, lines.blank());
        lines.blank().wrapped(2, smallest.suspicion().summary());
        Optional<Interleaving> inside = Interleaving.of(smallest.evidence());
        inside.ifPresent(moves -> lines.wrapped(2, moves.sentence()));
        smallest.suspicion()
                .details()
                .forEach(detail -> lines.hanging(
                        2, detail.startsWith(" ") ? 4 : 0, smallest.evidence().portable(detail)));
        if (finding.serial()) {
            lines.wrapped(2, "This is no race: it also happens one call at a time.");
        }
        if (!rule.clause().isEmpty()) {
            lines.wrapped(
                    2, "Spec: " + rule.clause() + ", " + smallest.scenario().revision() + ".");
        }
        boolean causeKnown = finding.serial()
                || smallest.suspicion().details().stream().anyMatch(detail -> detail.startsWith("Likely"));
        if (!causeKnown || !rule.advice().startsWith("Likely")) {
            lines.wrapped(2, rule.advice());
        }
        if (!finding.variants().isEmpty()) {
            lines.wrapped(
                    2,
                    "Also seen with " + Text.count(finding.variants().size(), "other set") + " of calls, among "
                            + some(finding.tools()) + ".");
        }
        inside.flatMap(Interleaving::toFix)
                .ifPresent(move -> lines.exact(
                        "  Source: " + SourcePaths.relative(move.file()).orElse(move.file()) + ":" + move.line()));
        Snapshot left = smallest.evidence().files();
        file.filter(path -> left != null && !left.files().isEmpty())
                .ifPresent(path -> lines.exact("  Files:  " + path.toString().replaceAll("json$", "files")));
        file.ifPresent(path -> lines.exact("  Replay: mcprace replay " + Lines.quoted(path.toString())));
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
