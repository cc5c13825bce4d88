package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Text;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.learn.Learner;
import dev.mcprace.model.Endpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a run would call and skip, and why. */
public final class PlanReport {
    private final Policy policy;
    private final Map<String, String> byTool = new LinkedHashMap<>();
    private int called;

    public PlanReport(Policy policy) {
        this.policy = policy;
    }

    public void add(Endpoint endpoint) {
        for (Tool tool : policy.callable(endpoint.catalog().tools())) {
            byTool.computeIfAbsent(tool.label(), label -> {
                Optional<String> obstacle = Learner.obstacle(tool, endpoint, policy);
                called += obstacle.isEmpty() ? 1 : 0;
                return (obstacle.isEmpty() ? "call  " : "skip  ") + label + ": "
                        + obstacle.orElse(policy.writes(tool) ? "may write" : "read-only");
            });
        }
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
        byTool.values().forEach(line -> lines.hanging(2, 8, line));
        lines.blank()
                .wrapped(
                        0,
                        "A run would call " + called + " of " + Text.count(byTool.size(), "tool")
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
