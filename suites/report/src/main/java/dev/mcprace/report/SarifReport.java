package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Caveat;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Interleaving;
import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Finding;
import dev.mcprace.wire.Envelope;
import dev.mcprace.world.TargetSpec;
import java.io.File;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SARIF 2.1.0. Code scanning wants a place for each result. Where no hook has named one, the server's own file stands in. */
final class SarifReport {
    private static final String CAUSE = "mcpraceCause/v1";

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
                                "fullDescription",
                                Json.object("text", rule.statement() + " " + rule.advice()),
                                "help",
                                Json.object("text", rule.advice()),
                                "defaultConfiguration",
                                Json.object("level", rule.severity())))
                        .toList());
        // GitHub ignores suppressions, and would keep an alert open for a known finding.
        List<ObjectNode> results = IntStream.range(0, files.size())
                .filter(i ->
                        !outcome.settings().grading().known(outcome.findings().get(i)))
                .mapToObj(i -> result(
                                outcome.findings().get(i), outcome, place(outcome, out.resolve(files.get(i))), secrets)
                        .put(
                                "ruleIndex",
                                rules.indexOf(outcome.findings().get(i).rule())))
                .toList();
        fingerprint(results);
        ObjectNode invocation = Json.object(
                "executionSuccessful",
                outcome.verdict() != Verdict.INCONCLUSIVE,
                "toolExecutionNotifications",
                Stream.concat(
                                outcome.doubts().stream().map(Caveat::text),
                                outcome.newGaps().stream().map(gap -> gap.shown() + ": " + GapReport.reason(gap)))
                        .map(text -> Json.object("level", "warning", "message", message(text)))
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

    /** GitHub tells alerts apart by this one fingerprint alone. Left out, it is that of the line, which findings may share. */
    private static void fingerprint(List<ObjectNode> results) {
        Map<String, Integer> seen = new HashMap<>();
        for (ObjectNode result : results) {
            ObjectNode prints = result.withObjectProperty("partialFingerprints");
            String cause = prints.path(CAUSE).asText();
            int nth = seen.merge(cause, 1, Integer::sum);
            prints.put(CAUSE, nth == 1 ? cause : cause + " " + nth)
                    .put(
                            "primaryLocationLineHash",
                            Long.toHexString(UUID.nameUUIDFromBytes(cause.getBytes(UTF_8))
                                            .getLeastSignificantBits()) + ":" + nth);
        }
    }

    /** In a SARIF message, brackets would start a link. */
    private static ObjectNode message(String text) {
        return Json.object(
                "text", text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]"));
    }

    private static ObjectNode result(Finding finding, CampaignResult outcome, String place, Secrets secrets) {
        Grading grading = outcome.settings().grading();
        Markup markup = new Markup(secrets);
        Optional<Interleaving> inside = Interleaving.toShow(finding.smallest().evidence());
        // The line to fix comes last.
        List<ObjectNode> lines = inside.stream()
                .flatMap(story -> Stream.concat(
                        story.moves().stream()
                                .filter(move ->
                                        story.toFix().filter(move::equals).isEmpty()),
                        story.toFix().stream()))
                .flatMap(move ->
                        SourcePaths.inRepository(move.file()).filter(uri -> new File(move.file()).isAbsolute()).stream()
                                .map(uri -> location(uri, Math.max(1, move.line()))
                                        .<ObjectNode>set("message", message(markup.plain(move.what())))))
                .toList();
        ObjectNode result = Json.object(
                "ruleId",
                finding.rule().id(),
                "level",
                grading.severity(finding),
                "message",
                message(markup.plain(new MarkerNames(finding.smallest().evidence())
                                        .named(finding.smallest().suspicion().summary())
                                + inside.map(moves -> " " + moves.sentence()).orElse("") + " Seen with: "
                                + String.join(", ", finding.tools()) + "."))
                        .put("markdown", markup.fenced(TerminalReport.describe(finding, outcome, secrets))),
                "locations",
                List.of(lines.isEmpty() ? location(place, 1) : lines.get(lines.size() - 1)),
                "partialFingerprints",
                Json.object(
                        CAUSE,
                        finding.rule().id() + " "
                                + finding.smallest().suspicion().cause()));
        if (lines.size() > 1) {
            result.set("relatedLocations", Json.tree(lines.subList(0, lines.size() - 1)));
        }
        return result;
    }

    private static ObjectNode location(String uri, int line) {
        return Json.object(
                "physicalLocation",
                Json.object("artifactLocation", Json.object("uri", uri), "region", Json.object("startLine", line)));
    }

    private static String place(CampaignResult outcome, Path findingFile) {
        TargetSpec target = outcome.settings().target();
        return Stream.concat(
                        target.command().stream()
                                .map(word -> target.cwd() == null || new File(word).isAbsolute()
                                        ? new File(word)
                                        : new File(target.cwd(), word))
                                .filter(File::isFile)
                                .map(File::getPath)
                                .sorted(Comparator.comparing(path -> path.matches(".*(node_modules|venv).*"))),
                        Stream.of(findingFile.toString()))
                .flatMap(file -> SourcePaths.inRepository(file).stream())
                .findFirst()
                .orElse(String.valueOf(findingFile.getFileName()));
    }
}
