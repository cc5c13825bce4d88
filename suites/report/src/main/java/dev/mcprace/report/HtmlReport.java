package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Resources;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Pairs;
import dev.mcprace.campaign.Stats;
import dev.mcprace.campaign.ToolRow;
import dev.mcprace.catalog.Actions;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.history.Exchange;
import dev.mcprace.wire.Revision;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One page that needs no network and runs no script. */
final class HtmlReport {
    private static final int MOST_GRID_TOOLS = 60;

    private HtmlReport() {}

    static String render(CampaignResult result, List<String> files, UnaryOperator<String> replay, Secrets secrets) {
        return new Markup(secrets)
                .fill(
                        "report.html.mustache",
                        Json.object(
                                "style",
                                Resources.text(HtmlReport.class, "report.css"),
                                "verdict",
                                result.verdict().toString(),
                                "verdictLabel",
                                result.verdict().name(),
                                "server",
                                result.server(),
                                "transport",
                                result.transport().title(),
                                "revisions",
                                result.revisions().stream()
                                        .map(Revision::toString)
                                        .collect(Collectors.joining(", ")),
                                "conclusion",
                                TerminalReport.verdictLine(result),
                                "undone",
                                TerminalReport.undone(result, secrets),
                                "grid",
                                grid(result),
                                "findings",
                                IntStream.range(0, files.size())
                                        .mapToObj(i ->
                                                finding(result, i, files.get(i), replay.apply(files.get(i)), secrets))
                                        .toList(),
                                "tools",
                                ToolRow.of(result, GapReport::reason).stream()
                                        .map(row -> tool(row, result))
                                        .toList(),
                                "overlap",
                                result.stats().overlap(),
                                "toolOverlap",
                                result.stats().toolOverlap(),
                                "notes",
                                result.notesAndNotices()));
    }

    private static JsonNode tool(ToolRow row, CampaignResult result) {
        Optional<Stats.Tally> tally =
                Optional.ofNullable(result.stats().bySubject().get(Actions.toolOf(row.tool())));
        boolean broken = result.findings().stream()
                .anyMatch(finding ->
                        finding.severity() == Severity.ERROR && finding.tools().contains(Actions.toolOf(row.tool())));
        String inside = switch (row.callClass()) {
            case ATOMIC, ONE_TURN -> "never yields";
            case YIELDS -> "yields";
            case THREADS -> "runs on a thread";
            case UNKNOWN -> "not seen";
        };
        return Json.object(
                "name",
                row.tool(),
                "role",
                row.writes() ? "writes" : row.status() == ToolRow.Status.WAIVED ? "" : "reads",
                "inside",
                inside,
                "calls",
                tally.map(own -> own.accepted() + " of " + own.calls()).orElse(""),
                "status",
                broken ? "error" : row.status().toString(),
                "reason",
                broken ? "" : row.reason());
    }

    static List<ObjectNode> untested(CampaignResult result) {
        return result.untestedTools().entrySet().stream()
                .map(tool -> Json.object("tool", tool.getKey(), "why", tool.getValue()))
                .toList();
    }

    /** Broken tools come first, in case not all fit. */
    private static JsonNode grid(CampaignResult result) {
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
        Set<List<String>> open = result.duties().all().stream()
                .filter(duty -> duty.kind() == Duty.Kind.PAIR
                        && duty.open(result.settings().shard()))
                .map(duty -> Pairs.pair(
                        Actions.toolOf(duty.names().get(0)),
                        Actions.toolOf(duty.names().get(1))))
                .collect(Collectors.toSet());
        List<String> tools = all.stream().limit(MOST_GRID_TOOLS).toList();
        return Json.object(
                "rows",
                tools.stream()
                        .map(tool -> Json.object(
                                "tool", Text.clip(tool, 50),
                                "number", tools.indexOf(tool) + 1,
                                "cells",
                                        tools.stream()
                                                .map(other -> Pairs.pair(tool, other))
                                                .map(pair -> cell(
                                                        String.join(" with ", pair),
                                                        cells.get(pair),
                                                        open.contains(pair),
                                                        result))
                                                .toList()))
                        .toList(),
                "omitted",
                all.size() > tools.size() ? String.valueOf(all.size() - tools.size()) : "");
    }

    private static JsonNode cell(String pair, Pairs.@Nullable Cell cell, boolean open, CampaignResult result) {
        if (cell == null) {
            return Json.object("state", "untried", "title", pair + ": not tried", "sign", "\u00b7");
        }
        if (cell.rules().isEmpty() && open) {
            return Json.object(
                    "state",
                    "untried",
                    "title",
                    pair + ": only " + Text.count(cell.clean(), "race") + ", and not yet in every way",
                    "sign",
                    "?");
        }
        if (cell.rules().isEmpty()) {
            return Json.object(
                    "state",
                    "clean",
                    "title",
                    pair + ": clean in " + Text.count(cell.clean(), "race"),
                    "sign",
                    "\u2713");
        }
        return Json.object(
                "state",
                "broken",
                "title",
                pair + ": " + cell.rules().stream().map(Rule::id).collect(Collectors.joining(", ")),
                "sign",
                "\u2717",
                "finding",
                IntStream.range(0, result.findings().size())
                                .boxed()
                                .max(Comparator.comparing((Integer i) ->
                                                result.findings().get(i).tools().containsAll(cell.tools()))
                                        .thenComparing(
                                                i -> result.findings().get(i).rule()
                                                        == cell.rules().get(0)))
                                .orElse(0)
                        + 1);
    }

    private static JsonNode finding(CampaignResult result, int index, String file, String replay, Secrets secrets) {
        Finding finding = result.findings().get(index);
        Suspicion suspicion = finding.smallest().suspicion();
        Counterexample shown = Abridged.of(finding.smallest());
        Evidence evidence = shown.evidence();
        String label = result.settings().grading().label(finding);
        Optional<JsonNode> comparison = HtmlComparison.of(evidence, secrets);
        MarkerNames names = new MarkerNames(evidence);
        ObjectNode values = Json.object(
                "number",
                index + 1,
                "label",
                label,
                "tag",
                label.toLowerCase(Locale.ROOT),
                "rule",
                finding.rule().id(),
                "basis",
                suspicion.basis().toString(),
                "reproduced",
                finding.attempts() == 0 ? "" : FindingText.reproduction(finding),
                "summary",
                suspicion.summary(),
                "serial",
                finding.serial(),
                "race",
                new HtmlRace(shown, result.settings().target().container() == null, secrets)
                        .values().stream().toList(),
                "timeline",
                HtmlTimeline.of(shown, secrets).stream().toList(),
                "comparison",
                comparison.orElse(Json.object()),
                "details",
                evidence.portable(String.join("\n", suspicion.details())),
                "sdk",
                FindingText.sdk(finding),
                "scenario",
                ShortForm.of(file.replaceAll(".*/|\\.json$", ""), finding.smallest())
                        .orElse(""),
                "statement",
                finding.rule().statement(),
                "advice",
                FindingText.hint(finding),
                "clause",
                finding.rule().clause(),
                "tools",
                String.join(", ", finding.tools()),
                "replay",
                replay);
        return ((ObjectNode) names.named(secrets.scrub(values))).put("legend", names.legend());
    }
}
