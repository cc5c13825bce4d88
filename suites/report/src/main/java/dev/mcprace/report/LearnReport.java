package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Caveat;
import dev.mcprace.campaign.ToolRow;
import java.util.List;
import java.util.stream.Stream;

/** What {@code mcprace learn} prints: a working call of each tool, and for each gap how far the search came. */
public record LearnReport(CampaignResult result, Secrets secrets) {
    public JsonNode json() {
        return secrets.scrub(Json.object(
                "formatVersion",
                Stored.FORMAT_VERSION,
                "kind",
                "learned",
                "server",
                result.server(),
                "tools",
                rows().stream()
                        .map(row -> ((ObjectNode) Json.tree(row)).set("example", Json.tree(example(row))))
                        .toList(),
                "gaps",
                GapReport.json(result).path("gaps"),
                "doubts",
                result.doubts().stream().map(Caveat::text).toList(),
                "notes",
                result.notes()));
    }

    public String text() {
        Lines lines = new Lines(secrets::scrub).wrapped(0, result.server()).blank();
        for (ToolRow row : rows()) {
            List<ObjectNode> example = example(row);
            lines.hanging(
                    2,
                    10,
                    "%-10s%s%s: %s"
                            .formatted(
                                    row.status() == ToolRow.Status.DONE ? "works" : row.status(),
                                    row.tool(),
                                    row.writes() ? " (writes)" : "",
                                    example.isEmpty()
                                            ? row.reason()
                                            : Text.clip(
                                                            example.get(example.size() - 1)
                                                                    .path("arguments")
                                                                    .toString(),
                                                            200)
                                                    + after(example)));
        }
        lines.blank();
        Stream.concat(result.notes().stream(), result.doubts().stream().map(Caveat::text))
                .forEach(note -> lines.hanging(0, 2, note));
        GapReport.writeRemedies(result, lines);
        long working = rows().stream()
                .filter(row -> row.status() == ToolRow.Status.DONE)
                .count();
        return lines.wrapped(
                        0,
                        result.model() == null && result.interrupted()
                                ? "Interrupted after " + Text.seconds(result.millis())
                                        + ", before learning had ended. No model was saved."
                                : working + " of " + Text.count(rows().size(), "tool") + " work, found in "
                                        + Text.seconds(result.millis()) + ". Nothing was raced.")
                .toString();
    }

    private static String after(List<ObjectNode> example) {
        return example.size() == 1
                ? ""
                : ", after "
                        + TerminalReport.some(example.stream()
                                .limit(example.size() - 1L)
                                .map(call -> call.path("tool").asText())
                                .distinct()
                                .toList());
    }

    private List<ToolRow> rows() {
        return ToolRow.of(result, GapReport::reason);
    }

    /** Of a write, one that was seen to change something. */
    private List<ObjectNode> example(ToolRow row) {
        return Stream.ofNullable(result.model())
                .flatMap(model -> Stream.concat(model.writers().stream(), model.templates().stream()))
                .filter(template -> row.status() == ToolRow.Status.DONE
                        && template.callsTool()
                        && template.accepted()
                        && template.ordinary()
                        && template.tool().equals(row.tool()))
                .findFirst()
                .map(ExampleCalls::of)
                .orElse(List.of());
    }
}
