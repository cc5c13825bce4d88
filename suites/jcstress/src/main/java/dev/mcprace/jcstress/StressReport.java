package dev.mcprace.jcstress;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Rule;
import dev.mcprace.report.Lines;
import dev.mcprace.report.Stored;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** The result of a jcstress run, as text and as {@code report.json}. */
record StressReport(List<Tally> tallies) {
    private List<ObjectNode> findings() {
        return tallies.stream()
                .filter(tally -> !tally.twin())
                .flatMap(tally -> tally.broken().entrySet().stream()
                        .map(outcome -> Json.object(
                                "rule",
                                outcome.getValue(),
                                "severity",
                                outcome.getValue().severity(),
                                "basis",
                                outcome.getValue().basis(),
                                "summary",
                                tally.name() + ": " + outcome.getKey() + " in "
                                        + tally.outcomes().get(outcome.getKey()) + " of " + tally.samples() + " pairs.",
                                "adapter",
                                tally.adapter(),
                                "test",
                                tally.test(),
                                "file",
                                "jcstress.log")))
                .toList();
    }

    private List<String> doubts() {
        return tallies.stream().flatMap(tally -> tally.doubt().stream()).toList();
    }

    Verdict verdict() {
        return tallies.stream()
                        .anyMatch(tally -> !tally.twin() && tally.broken().containsValue(Rule.FORBIDDEN_OUTCOME))
                ? Verdict.FAIL
                : doubts().isEmpty() ? Verdict.PASS : Verdict.INCONCLUSIVE;
    }

    JsonNode json() {
        return Json.object(
                "formatVersion",
                Stored.FORMAT_VERSION,
                "kind",
                "jcstress-report",
                "verdict",
                verdict(),
                "seed",
                0,
                "stats",
                Json.object("calls", tallies.stream().mapToLong(Tally::samples).sum()),
                "findings",
                findings(),
                "doubts",
                doubts(),
                "tests",
                tallies);
    }

    String text() {
        Lines lines = new Lines(UnaryOperator.identity());
        tallies.forEach(tally -> lines.exact(String.format(
                Locale.ROOT,
                "  %-44s %10d pairs  %s",
                tally.name(),
                tally.samples(),
                tally.samples() == 0
                        ? "NOT RUN"
                        : tally.broken().isEmpty() ? "clean" : tally.twin() ? "caught" : "BROKEN")));
        findings()
                .forEach(finding -> lines.blank()
                        .exact(finding.path("severity").asText().toUpperCase(Locale.ROOT) + " "
                                + finding.path("rule").asText())
                        .wrapped(2, finding.path("summary").asText()));
        lines.blank();
        doubts().forEach(doubt -> lines.wrapped(0, doubt));
        return lines.exact(verdict().name()).toString();
    }
}
