package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.learn.Obstacles;
import dev.mcprace.model.Endpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a run would call and skip, and why. */
public final class PlanReport {
    private final Policy policy;
    private final Map<String, Row> byTool = new LinkedHashMap<>();

    /** The reason why it is not called is empty if it is. */
    private record Row(Tool tool, boolean writes, String reason) {
        @Override
        public String toString() {
            return (reason.isEmpty() ? "call  " : "skip  ") + tool.label() + ": "
                    + (!reason.isEmpty() ? reason : writes ? "may write" : "read-only");
        }
    }

    public PlanReport(Policy policy) {
        this.policy = policy;
    }

    public void add(Endpoint endpoint) {
        for (Tool tool : policy.callable(endpoint.catalog().tools())) {
            byTool.computeIfAbsent(
                    tool.label(),
                    label -> new Row(
                            tool,
                            policy.writes(tool),
                            Obstacles.of(tool, endpoint, policy).orElse("")));
        }
    }

    public JsonNode json(List<Endpoint> endpoints, Secrets secrets) {
        return secrets.scrub(Json.object(
                "formatVersion",
                Stored.FORMAT_VERSION,
                "kind",
                "plan",
                "server",
                endpoints.get(0).catalog().serverName(),
                "transport",
                endpoints.get(0).transport(),
                "revisions",
                endpoints.stream().map(Endpoint::revision).toList(),
                "tools",
                byTool.values().stream()
                        .map(row -> Json.object(
                                "tool",
                                row.tool.label(),
                                "writes",
                                row.writes,
                                "called",
                                row.reason.isEmpty(),
                                "reason",
                                row.reason,
                                "description",
                                row.tool.description(),
                                "inputSchema",
                                row.tool.inputSchema().isObject() ? row.tool.inputSchema() : Json.object()))
                        .toList()));
    }

    public String render(List<Endpoint> endpoints, Secrets secrets) {
        Lines lines = new Lines(secrets::scrub);
        Endpoint first = endpoints.get(0);
        Catalog catalog = first.catalog();
        lines.hanging(
                        0,
                        2,
                        catalog.serverName() + " over " + first.transport().title() + ", in "
                                + endpoints.stream()
                                        .map(endpoint -> endpoint.revision().toString())
                                        .collect(joining(", ")))
                .blank();
        byTool.values().forEach(row -> lines.hanging(2, 8, row.toString()));
        lines.blank()
                .wrapped(
                        0,
                        "A run would call "
                                + byTool.values().stream()
                                        .filter(row -> row.reason.isEmpty())
                                        .count() + " of " + Text.count(byTool.size(), "tool")
                                + ", and use the server's lists, "
                                + Text.count(
                                        catalog.resources().stream()
                                                .filter(resource -> Policy.mayRead(
                                                        resource.path("uri").asText()))
                                                .count(),
                                        "resource")
                                + " and "
                                + Text.count(catalog.prompts().size(), "prompt")
                                + ". No tool was called for this plan.");
        return lines.toString();
    }
}
