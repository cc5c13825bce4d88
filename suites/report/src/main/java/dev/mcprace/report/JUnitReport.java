package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.confirm.Finding;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** JUnit XML: a case for each finding, one for each workload that ran, and an error if the run was inconclusive. */
final class JUnitReport {
    private JUnitReport() {}

    static String render(CampaignResult result, List<String> files, UnaryOperator<String> replay, Secrets secrets) {
        Grading grading = result.settings().grading();
        List<Finding> failing =
                result.findings().stream().filter(grading::fails).toList();
        List<String> workloads = result.stats().scenariosByWorkload().keySet().stream()
                .filter(workload -> failing.stream()
                        .noneMatch(
                                finding -> finding.first().scenario().workload().equals(workload)))
                .toList();
        int errors = result.verdict() == Verdict.INCONCLUSIVE ? 1 : 0;
        int skipped = files.size() - failing.size() + result.untestedTools().size();
        return new Markup(secrets)
                .fill(
                        "junit.xml.mustache",
                        Json.object(
                                "server",
                                result.server(),
                                "tests",
                                failing.size() + workloads.size() + errors + skipped,
                                "failures",
                                failing.size(),
                                "errors",
                                errors,
                                "skipped",
                                skipped,
                                "seconds",
                                String.format(Locale.ROOT, "%.3f", result.millis() / 1000.0),
                                "findings",
                                IntStream.range(0, files.size())
                                        .mapToObj(i -> finding(
                                                result.findings().get(i),
                                                files.get(i),
                                                replay.apply(files.get(i)),
                                                result,
                                                secrets))
                                        .toList(),
                                "workloads",
                                workloads,
                                "untested",
                                HtmlReport.untested(result),
                                "inconclusive",
                                errors == 0 ? "" : TerminalReport.verdictOf(result, secrets)));
    }

    private static JsonNode finding(
            Finding finding, String file, String replay, CampaignResult result, Secrets secrets) {
        return Json.object(
                "name", file.replaceAll("^findings/|\\.json$", ""),
                "fails", result.settings().grading().fails(finding),
                "label", result.settings().grading().label(finding),
                "rule", finding.rule().id(),
                "summary",
                        new MarkerNames(finding.smallest().evidence())
                                .named(finding.smallest().suspicion().summary()),
                "text", TerminalReport.describe(finding, result, secrets) + "\n  Replay: " + replay);
    }
}
