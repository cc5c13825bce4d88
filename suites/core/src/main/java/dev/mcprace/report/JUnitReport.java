package dev.mcprace.report;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Finding;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** JUnit XML: a case for each finding, one for each workload that ran, and an error if the run was inconclusive. */
final class JUnitReport {
    private JUnitReport() {}

    static String render(CampaignResult result, List<String> files, Secrets secrets) {
        Markup markup = new Markup(secrets);
        Grading grading = result.settings().grading();
        List<String> cases = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            Finding finding = result.findings().get(i);
            String text = markup.xml(
                    TerminalReport.describe(finding, result, secrets) + "\n  Replay: mcprace replay " + files.get(i));
            String message = markup.xml(finding.smallest().suspicion().summary());
            cases.add(testCase(
                    "mcprace.findings",
                    files.get(i).replaceAll("^findings/|\\.json$", ""),
                    grading.fails(finding)
                            ? "<failure type=\"" + finding.rule().id() + "\" message=\"" + message + "\">" + text
                                    + "</failure>"
                            : "<skipped message=\"" + grading.label(finding) + ": " + message + "\"/><system-out>"
                                    + text + "</system-out>"));
        }
        result.stats().scenariosByWorkload().keySet().stream()
                .filter(workload -> result.findings().stream()
                        .noneMatch(finding -> grading.fails(finding)
                                && finding.first().scenario().workload().equals(workload)))
                .forEach(workload -> cases.add(testCase("mcprace.workloads", markup.xml(workload), "")));
        result.untestedTools()
                .forEach((tool, why) -> cases.add(
                        testCase("mcprace.tools", markup.xml(tool), "<skipped message=\"" + markup.xml(why) + "\"/>")));
        if (result.verdict() == Verdict.INCONCLUSIVE) {
            cases.add(testCase(
                    "mcprace",
                    "verdict",
                    "<error type=\"inconclusive\" message=\"The run was inconclusive\">"
                            + markup.xml(TerminalReport.verdictOf(result, secrets)) + "</error>"));
        }
        Function<String, Long> count = element ->
                cases.stream().filter(one -> one.contains("<" + element + " ")).count();
        return String.format(
                Locale.ROOT,
                """
            <?xml version="1.0" encoding="UTF-8"?>
            <testsuites>
              <testsuite name="mcprace: %s" tests="%d" failures="%d" errors="%d" skipped="%d" time="%.3f">
            %s  </testsuite>
            </testsuites>
            """,
                markup.xml(result.server()),
                cases.size(),
                count.apply("failure"),
                count.apply("error"),
                count.apply("skipped"),
                result.millis() / 1000.0,
                String.join("", cases));
    }

    private static String testCase(String group, String name, String body) {
        return "    <testcase classname=\"" + group + "\" name=\"" + name + "\" time=\"0\">" + body + "</testcase>\n";
    }
}
