package dev.mcprace.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Interleaving;
import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Finding;
import dev.mcprace.wire.Envelope;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SARIF 2.1.0. Code scanning wants a place for each result. Where no hook has named one, the server's own file stands in. */
final class SarifReport {
    private SarifReport() {}

    static String render(CampaignResult outcome, List<String> files, Path out, Secrets secrets) {
        List<Rule> rules =
                outcome.findings().stream().map(Finding::rule).distinct().toList();
        ObjectNode driver = Json.object(
                "name",
                "mcprace",
                "version",
                Envelope.VERSION,
                "rules",
                rules.stream()
                        .map(rule -> Json.object(
                                "id",
                                rule.id(),
                                "shortDescription",
                                Json.object("text", rule.statement()),
                                "help",
                                Json.object("text", rule.advice()),
                                "defaultConfiguration",
                                Json.object("level", rule.severity())))
                        .toList());
        List<ObjectNode> results = IntStream.range(0, files.size())
                .mapToObj(i -> result(
                                outcome.findings().get(i), outcome, place(outcome, out.resolve(files.get(i))), secrets)
                        .put(
                                "ruleIndex",
                                rules.indexOf(outcome.findings().get(i).rule())))
                .toList();
        ObjectNode invocation = Json.object(
                "executionSuccessful",
                outcome.verdict() != Verdict.INCONCLUSIVE,
                "toolExecutionNotifications",
                outcome.doubts().stream()
                        .map(doubt -> Json.object("level", "warning", "message", message(doubt.text())))
                        .toList());
        return Json.pretty(secrets.scrub(Json.object(
                "$schema",
                "https://json.schemastore.org/sarif-2.1.0.json",
                "version",
                "2.1.0",
                "runs",
                List.of(Json.object(
                        "tool",
                        Json.object("driver", driver),
                        "invocations",
                        List.of(invocation),
                        "results",
                        results)))));
    }

    /** In a SARIF message, brackets would start a link. */
    private static ObjectNode message(String text) {
        return Json.object(
                "text", text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]"));
    }

    private static ObjectNode result(Finding finding, CampaignResult outcome, String place, Secrets secrets) {
        Grading grading = outcome.settings().grading();
        Markup markup = new Markup(secrets);
        Optional<Interleaving> inside = Interleaving.of(finding.smallest().evidence());
        List<ObjectNode> lines = inside.stream()
                .flatMap(moves -> moves.moves().stream())
                .flatMap(move -> SourcePaths.relative(move.file()).stream()
                        .map(file -> location(uri(file), Math.max(1, move.line()))
                                .<ObjectNode>set("message", message(markup.plain(move.what())))))
                .toList();
        ObjectNode result = Json.object(
                "ruleId",
                finding.rule().id(),
                "level",
                grading.severity(finding),
                "message",
                message(markup.plain(new MarkerNames(finding.smallest().evidence()).named(finding.smallest().suspicion().summary())
                                + inside.map(moves -> " " + moves.sentence()).orElse("") + " Seen with: "
                                + String.join(", ", finding.tools()) + "."))
                        .put("markdown", markup.fenced(TerminalReport.describe(finding, outcome, secrets))),
                "locations",
                List.of(lines.isEmpty() ? location(place, 1) : lines.get(lines.size() - 1)),
                "partialFingerprints",
                Json.object(
                        "mcpraceCause/v1",
                        finding.rule().id() + " "
                                + finding.smallest().suspicion().cause() + (grading.known(finding) ? " known" : "")));
        if (lines.size() > 1) {
            result.set("relatedLocations", Json.tree(lines.subList(0, lines.size() - 1)));
        }
        return grading.known(finding)
                ? result.set(
                        "suppressions", Json.array(Json.object("kind", "external", "justification", "In the baseline")))
                : result;
    }

    private static ObjectNode location(String uri, int line) {
        return Json.object(
                "physicalLocation",
                Json.object("artifactLocation", Json.object("uri", uri), "region", Json.object("startLine", line)));
    }

    private static String uri(String relative) {
        return new File("")
                .getAbsoluteFile()
                .toURI()
                .relativize(new File(relative).getAbsoluteFile().toURI())
                .toASCIIString();
    }

    private static String place(CampaignResult outcome, Path findingFile) {
        URI here = Path.of("").toAbsolutePath().toUri();
        return Stream.concat(
                        outcome.settings().target().command().stream()
                                .map(File::new)
                                .filter(File::isFile)
                                .map(file -> here.relativize(file.toPath()
                                        .toAbsolutePath()
                                        .normalize()
                                        .toUri()))
                                .filter(uri -> !uri.isAbsolute()),
                        Stream.of(here.relativize(
                                findingFile.toAbsolutePath().normalize().toUri())))
                .findFirst()
                .orElseThrow()
                .toASCIIString();
    }
}
